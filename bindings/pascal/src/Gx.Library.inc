// The routines of Gx that belong to no object.

function GxGrid(Width, Height, Depth: Int64): TGxGrid;
begin
  Result := CoveringGrid(Dim3(Width, Height, Depth));
end;

function GxBlocks(const Blocks, Threads: TGxDim3): TGxGrid;
begin
  Result := ExactGrid(Blocks, Threads);
end;

function GxDim(X, Y, Z: Int64): TGxDim3;
begin
  Result := Dim3(X, Y, Z);
end;

class function TGx.Open(const Device: string): IGxContext;
begin
  Result := OpenContext(Device);
end;

class function TGx.Devices: TArray<TGxDeviceInfo>;
begin
  Result := ListDevices;
end;

class function TGx.Installation: TGxInstallation;
begin
  Result := FindInstallation;
end;

class function TGx.Version: string;
begin
  GxLoad;
  Result := FromUtf8(gx_version());
end;

class function TGx.BuildProgram(const Path: string; const Architectures: array of UInt32;
  const Options: TGxCompileOptions): IGxProgram;
begin
  Result := BuildProgramFile(Path, Architectures, Options);
end;

class function TGx.OpenProgram(const Path: string): IGxProgram;
begin
  Result := OpenProgramFile(Path);
end;

class procedure TGx.SetWarningHandler(const Handler: TGxWarningEvent);
begin
  SendWarningsTo(Handler);
end;

class procedure TGx.CancelNotifications(Target: TObject);
begin
  CancelNotificationsOf(Target);
end;

class procedure TGx.SetLibraryFolder(const Folder: string);
begin
  TGxLibrary.LookFirstIn(UnicodeString(Folder));
end;

class procedure TGx.SetCopyThreads(Count: Integer);
begin
  GxLoad;
  Check(gx_set_copy_threads(ToUInt32(Count)));
end;

class procedure TGx.PushRange(const Name: string);
begin
  GxLoad;
  Check(gx_range_push(PAnsiChar(ToUtf8(Name))));
end;

class procedure TGx.PopRange;
begin
  GxLoad;
  Check(gx_range_pop());
end;

class function TGx.HandleCount: Int64;
begin
  GxLoad;
  Check(gx_count_handles(UInt64(Result)));
end;

class function TGx.Counters(const Device: string): TGxCounters;
begin
  Result := ReadCounters(Device);
end;
