// Gx's linear buffers, and the copies that convert.

function TGxBuffer<T>.Memory: IGxMemory;
begin
  RequireAssigned(Pointer(FMemory));
  Result := FMemory;
end;

class function TGxBuffer<T>.Allocate(const Gpu: IGxContext; Length: Int64): TGxBuffer<T>;
begin
  Result.FMemory := AllocateMemory(Gpu, TypeInfo(T), Length);
end;

class function TGxBuffer<T>.Upload(const Gpu: IGxContext; const Values: array of T): TGxBuffer<T>;
var
  Filled: IGxMemory;
begin
  Filled := AllocateMemory(Gpu, TypeInfo(T), Length(Values));
  UploadBuffer(Filled.Buffer, @Values, Length(Values));
  Result.FMemory := Filled;
end;

class function TGxBuffer<T>.UploadDense(const Gpu: IGxContext;
  const Rows: array of TArray<T>): TGxBuffer<T>;
var
  Joined: TArray<T>;
  Width, Y: NativeInt;
begin
  Width := 0;
  if Length(Rows) > 0 then
    Width := Length(Rows[0]);
  Joined := nil;
  SetLength(Joined, Width * Length(Rows));
  PlainTypeOf(TypeInfo(T)); // Its bytes must be all there is to it.
  for Y := 0 to High(Rows) do
  begin
    RequireSameLength(Width, Length(Rows[Y]));
    if Width > 0 then
      Move(Rows[Y][0], Joined[Y * Width], Width * SizeOf(T));
  end;
  Result := Upload(Gpu, Joined);
end;

class function TGxBuffer<T>.UploadDense3D(const Gpu: IGxContext;
  const Slices: array of TArray<TArray<T>>): TGxBuffer<T>;
var
  Rows: TArray<TArray<T>>;
  Height, Y, Z: NativeInt;
begin
  Height := 0;
  if Length(Slices) > 0 then
    Height := Length(Slices[0]);
  Rows := nil;
  SetLength(Rows, Height * Length(Slices));
  for Z := 0 to High(Slices) do
  begin
    RequireSameLength(Height, Length(Slices[Z]));
    for Y := 0 to Height - 1 do
      Rows[Z * Height + Y] := Slices[Z][Y];
  end;
  Result := UploadDense(Gpu, Rows);
end;

class function TGxBuffer<T>.Borrow(const Gpu: IGxContext; Start: UInt64;
  Length: Int64): TGxBuffer<T>;
begin
  Result.FMemory := BorrowMemory(Gpu, TypeInfo(T), Start, Length);
end;

class function TGxBuffer<T>.OfSymbol(const Module: IGxModule; const Name: string): TGxBuffer<T>;
begin
  Result.FMemory := SymbolMemory(Module, TypeInfo(T), Name);
end;

class function TGxBuffer<T>.Map(const Resource: IGxGLResource): TGxBuffer<T>;
begin
  Result.FMemory := MapGLBuffer(Resource, TypeInfo(T));
end;

class operator TGxBuffer<T>.Implicit(const Buffer: TGxBuffer<T>): TGxArg;
begin
  RequireAssigned(Pointer(Buffer.FMemory));
  Result.SetSource(Buffer.FMemory);
end;

function TGxBuffer<T>.Count: Int64;
begin
  Result := Memory.Count;
end;

function TGxBuffer<T>.Address: UInt64;
begin
  Result := Memory.Buffer.address;
end;

function TGxBuffer<T>.Slice(Start, Length: Int64): TGxBuffer<T>;
begin
  Result.FMemory := Memory.Slice(Start, Length);
end;

function TGxBuffer<T>.AsRegion(Width, Height, Depth: Int64): TGxRegion<T>;
begin
  Result.FBox := TGxBox.OfPacked(Memory, Dim3(Width, Height, Depth));
end;

function TGxBuffer<T>.CreateTexture(const Sampler: TGxSampler): IGxTexture;
begin
  Result := TextureOfMemory(Memory, Count, 0, 0, Sampler);
end;

function TGxBuffer<T>.ToArray: TArray<T>;
begin
  Result := nil;
  SetLength(Result, Count);
  DownloadBuffer(Pointer(Result), Count, Memory.Buffer);
end;

procedure TGxBuffer<T>.CopyFrom(const Values: array of T);
begin
  UploadBuffer(Memory.Buffer, @Values, Length(Values));
end;

procedure TGxBuffer<T>.CopyTo(var Values: array of T);
begin
  DownloadBuffer(@Values, Length(Values), Memory.Buffer);
end;

procedure TGxBuffer<T>.CopyFrom(const Source: TGxBuffer<T>; const Stream: IGxStream);
begin
  CopyBuffer(Memory.Buffer, Source.Memory.Buffer, Stream);
end;

procedure TGxBuffer<T>.Fill(Value: T; const Stream: IGxStream);
begin
  FillBuffer(Memory.Buffer, @Value, Stream);
end;

procedure TGxBuffer<T>.CopyFromPointer(Source: Pointer; Length: Int64; const Stream: IGxStream);
begin
  UploadBuffer(Memory.Buffer, Source, Length, Stream);
end;

procedure TGxBuffer<T>.CopyToPointer(Target: Pointer; Length: Int64; const Stream: IGxStream);
begin
  DownloadBuffer(Target, Length, Memory.Buffer, Stream);
end;

procedure TGxBuffer<T>.Release;
begin
  if FMemory <> nil then
    FMemory.Release;
end;

class function TGxHostBuffer<T>.Allocate(const Gpu: IGxContext; Length: Int64;
  Kind: TGxHostKind): TGxHostBuffer<T>;
begin
  Result.FMemory := AllocateHostMemory(Gpu, TypeInfo(T), Length, Kind);
end;

class function TGxHostBuffer<T>.Pin(const Gpu: IGxContext;
  const Values: TArray<T>): TGxHostBuffer<T>;
var
  Kept: IGxArgument;
begin
  Kept := TGxCopy.Create(@Values, TypeInfo(TArray<T>), SizeOf(Pointer));
  Result.FMemory := RegisterHostMemory(Gpu, TypeInfo(T), Pointer(Values), Length(Values), Kept);
end;

class function TGxHostBuffer<T>.PinPointer(const Gpu: IGxContext; Start: Pointer;
  Length: Int64): TGxHostBuffer<T>;
begin
  Result.FMemory := RegisterHostMemory(Gpu, TypeInfo(T), Start, Length, nil);
end;

class operator TGxHostBuffer<T>.Implicit(const Host: TGxHostBuffer<T>): TGxArg;
begin
  RequireAssigned(Pointer(Host.FMemory));
  Result.SetSource(Host.FMemory);
end;

function TGxHostBuffer<T>.Count: Int64;
begin
  RequireAssigned(Pointer(FMemory));
  Result := FMemory.Count;
end;

function TGxHostBuffer<T>.Data: PElement;
begin
  RequireAssigned(Pointer(FMemory));
  Result := FMemory.Buffer.host;
end;

function TGxHostBuffer<T>.AddressOf(Index: Int64): PElement;
begin
  RequireIndex(Index, Count);
  Result := Data;
  Inc(Result, Index);
end;

function TGxHostBuffer<T>.GetItem(Index: Int64): T;
begin
  Result := AddressOf(Index)^;
end;

procedure TGxHostBuffer<T>.SetItem(Index: Int64; Value: T);
begin
  AddressOf(Index)^ := Value;
end;

function TGxHostBuffer<T>.Buffer: TGxBuffer<T>;
begin
  Result.FMemory := FMemory;
end;

procedure TGxHostBuffer<T>.Release;
begin
  Buffer.Release;
end;

class function TGxView<TFrom, TTo>.OfBuffer(const Source: TGxBuffer<TFrom>): TGxBuffer<TTo>;
begin
  Result.FMemory := Source.Memory.ViewAs(TypeInfo(TTo));
end;

class function TGxConvert<THost, TDevice>.Upload(const Gpu: IGxContext;
  const Values: array of THost; Scale, Offset: Double): TGxBuffer<TDevice>;
var
  Filled: IGxMemory;
begin
  Filled := AllocateMemory(Gpu, TypeInfo(TDevice), Length(Values));
  ConvertBuffer(Filled.Buffer, HostBuffer(TypeInfo(THost), @Values, Length(Values)), Scale, Offset);
  Result.FMemory := Filled;
end;

class function TGxConvert<THost, TDevice>.Download(const Source: TGxBuffer<TDevice>;
  Scale, Offset: Double): TArray<THost>;
begin
  Result := nil;
  SetLength(Result, Source.Count);
  ToHost(Source, Pointer(Result), Length(Result), Scale, Offset);
end;

class procedure TGxConvert<THost, TDevice>.ToDevice(const Target: TGxBuffer<TDevice>;
  Source: Pointer; Length: Int64; Scale, Offset: Double);
begin
  ConvertBuffer(Target.Memory.Buffer, HostBuffer(TypeInfo(THost), Source, Length), Scale, Offset);
end;

class procedure TGxConvert<THost, TDevice>.ToRegion(const Target: TGxRegion<TDevice>;
  Source: Pointer; Pitch: Int64; Scale, Offset: Double; const Stream: IGxStream);
var
  Rows: TGxBox;
begin
  Rows := Target.FBox;
  ConvertBuffer(Rows.Buffer, HostRows(TypeInfo(THost), Source, Pitch, Rows.Buffer), Scale, Offset,
    Stream);
end;

class procedure TGxConvert<THost, TDevice>.FromRegion(const Source: TGxRegion<TDevice>;
  Target: Pointer; Pitch: Int64; Scale, Offset: Double; const Stream: IGxStream);
var
  Rows: TGxBox;
begin
  Rows := Source.FBox;
  ConvertBuffer(HostRows(TypeInfo(THost), Target, Pitch, Rows.Buffer), Rows.Buffer, Scale, Offset,
    Stream);
end;

class procedure TGxConvert<THost, TDevice>.ToHost(const Source: TGxBuffer<TDevice>;
  Target: Pointer; Length: Int64; Scale, Offset: Double);
begin
  ConvertBuffer(HostBuffer(TypeInfo(THost), Target, Length), Source.Memory.Buffer, Scale, Offset);
end;
