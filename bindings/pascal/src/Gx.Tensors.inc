// Gx's buffers and regions as DLPack tensors.

class function TGxBuffer<T>.FromDLPack(const Gpu: IGxContext; Managed, NativeStream: Pointer;
  Versioned: Boolean): TGxBuffer<T>;
var
  Whole: IGxMemory;
begin
  Whole := ImportTensor(Gpu, TypeInfo(T), Managed, NativeStream, Versioned);
  Result.FMemory := Whole.Slice(0, Whole.Count);
end;

function TGxBuffer<T>.ToDLPack(NativeStream: Pointer; Versioned: Boolean): Pointer;
begin
  Result := ExportTensor(Memory.Buffer, NativeStream, Versioned);
end;

class function TGxRegion<T>.FromDLPack(const Gpu: IGxContext; Managed, NativeStream: Pointer;
  Versioned: Boolean): TGxRegion<T>;
begin
  Result.FBox := TGxBox.OfRows(ImportTensor(Gpu, TypeInfo(T), Managed, NativeStream, Versioned));
end;

function TGxRegion<T>.ToDLPack(NativeStream: Pointer; Versioned: Boolean): Pointer;
begin
  Result := ExportTensor(FBox.Buffer, NativeStream, Versioned);
end;
