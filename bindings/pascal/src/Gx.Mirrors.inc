// Gx's typed mirror.

class function TGxMirror<T>.Upload(const Kernel: IGxKernel; Parameter: Integer;
  Value: T): TGxMirror<T>;
begin
  Result.FMirror := NewMirror(Kernel, Parameter, VariableAt(@Value, TypeInfo(T)));
end;

class operator TGxMirror<T>.Implicit(const Mirror: TGxMirror<T>): TGxArg;
begin
  RequireAssigned(Pointer(Mirror.FMirror));
  Result.SetSource(Mirror.FMirror);
end;

procedure TGxMirror<T>.Push(Value: T);
begin
  RequireAssigned(Pointer(FMirror));
  FMirror.Push(VariableAt(@Value, TypeInfo(T)));
end;

procedure TGxMirror<T>.Pull(var Value: T);
begin
  RequireAssigned(Pointer(FMirror));
  FMirror.Pull(VariableAt(@Value, TypeInfo(T)));
end;

procedure TGxMirror<T>.PushField(const Field: string; Value: T);
begin
  RequireAssigned(Pointer(FMirror));
  FMirror.PushField(Field, VariableAt(@Value, TypeInfo(T)));
end;

procedure TGxMirror<T>.PullField(const Field: string; var Value: T);
begin
  RequireAssigned(Pointer(FMirror));
  FMirror.PullField(Field, VariableAt(@Value, TypeInfo(T)));
end;

procedure TGxMirror<T>.Release;
begin
  if FMirror <> nil then
    Check(FMirror.Close);
end;
