// Gx's regions, pitched buffers and texel arrays.

function TGxRegion<T>.Size: TGxDim3;
begin
  Result := FBox.Size;
end;

function TGxRegion<T>.Part(X, Y, Width, Height: Int64): TGxRegion<T>;
begin
  Result := Part(Dim3(X, Y, 0), Dim3(Width, Height, Size.Z));
end;

function TGxRegion<T>.Part(const Origin, Extent: TGxDim3): TGxRegion<T>;
begin
  Result.FBox := FBox.Part(Origin, Extent);
end;

procedure TGxRegion<T>.CopyFrom(const Values: array of T; Stride: Int64);
begin
  FBox.Upload(@Values, Length(Values), Stride);
end;

procedure TGxRegion<T>.CopyTo(var Values: array of T; Stride: Int64);
begin
  FBox.Download(@Values, Length(Values), Stride);
end;

procedure TGxRegion<T>.CopyFrom(const Source: TGxRegion<T>; const Stream: IGxStream);
begin
  CopyBuffer(FBox.Buffer, Source.FBox.Buffer, Stream);
end;

procedure TGxRegion<T>.Fill(Value: T; const Stream: IGxStream);
begin
  FillBuffer(FBox.Buffer, @Value, Stream);
end;

function TGxRegion<T>.ToArray: TArray<T>;
begin
  Result := nil;
  SetLength(Result, FBox.Count);
  FBox.Download(Pointer(Result), Length(Result), 0);
end;

class function TGxPitchedBuffer<T>.Allocate(const Gpu: IGxContext;
  Width, Height, Depth: Int64): TGxPitchedBuffer<T>;
var
  Rows: IGxMemory;
begin
  Rows := AllocateRows(Gpu, TypeInfo(T), Dim3(Width, Height, Depth));
  Result.FRegion.FBox := TGxBox.OfRows(Rows);
  Result.FMemory := Rows;
  Result.FPitch := Rows.Buffer.row_pitch;
end;

class operator TGxPitchedBuffer<T>.Implicit(const Buffer: TGxPitchedBuffer<T>): TGxArg;
begin
  RequireAssigned(Pointer(Buffer.FMemory));
  Result.SetSource(Buffer.FMemory);
end;

function TGxPitchedBuffer<T>.Address: UInt64;
begin
  RequireAssigned(Pointer(FMemory));
  Result := FMemory.Buffer.address;
end;

function TGxPitchedBuffer<T>.CreateTexture(const Sampler: TGxSampler): IGxTexture;
var
  Size: TGxDim3;
begin
  Size := FRegion.Size;
  Result := TextureOfMemory(FMemory, Size.X, Size.Y * Size.Z, FPitch, Sampler);
end;

procedure TGxPitchedBuffer<T>.Release;
begin
  if FMemory <> nil then
    FMemory.Release;
end;

class function TGxTexelArray<T>.Allocate(const Gpu: IGxContext;
  Width, Height, Depth: Int64): TGxTexelArray<T>;
begin
  Result := AllocateMipmapped(Gpu, Width, Height, Depth, 1);
end;

class function TGxTexelArray<T>.AllocateMipmapped(const Gpu: IGxContext;
  Width, Height, Depth: Int64; LevelCount: Integer): TGxTexelArray<T>;
begin
  Result.FTexels := AllocateTexels(Gpu, TypeInfo(T), PlainShape(Width, Height, Depth, LevelCount),
    Result.FRegion.FBox);
  Result.FContext := Gpu;
end;

class function TGxTexelArray<T>.AllocateLayered(const Gpu: IGxContext;
  Width, Height, Layers: Int64; LevelCount: Integer): TGxTexelArray<T>;
begin
  Result.FTexels := AllocateTexels(Gpu, TypeInfo(T),
    LayeredShape(Width, Height, Layers, LevelCount), Result.FRegion.FBox);
  Result.FContext := Gpu;
end;

class function TGxTexelArray<T>.AllocateCube(const Gpu: IGxContext; Side: Int64;
  Layers, LevelCount: Integer): TGxTexelArray<T>;
begin
  Result.FTexels := AllocateTexels(Gpu, TypeInfo(T), CubeShape(Side, Layers, LevelCount),
    Result.FRegion.FBox);
  Result.FContext := Gpu;
end;

class function TGxTexelArray<T>.Map(const Resource: IGxGLResource): TGxTexelArray<T>;
begin
  Result.FTexels := MapGLTexture(Resource, TypeInfo(T), Result.FRegion.FBox);
  Result.FContext := Resource.Context;
end;

function TGxTexelArray<T>.Levels: Integer;
begin
  Result := CountLevels(FTexels);
end;

function TGxTexelArray<T>.Level(Index: Integer): TGxTexelArray<T>;
begin
  Result.FTexels := LevelOfArray(FContext, FTexels, TypeInfo(T), Index, Result.FRegion.FBox);
  Result.FContext := FContext;
end;

function TGxTexelArray<T>.CreateTexture(const Sampler: TGxSampler): IGxTexture;
begin
  Result := TextureOfArray(FTexels, Sampler);
end;

function TGxTexelArray<T>.CreateSurface: IGxSurface;
begin
  Result := SurfaceOfArray(FTexels);
end;

procedure TGxTexelArray<T>.Release;
begin
  if FTexels <> nil then
    Check(FTexels.Close);
end;
