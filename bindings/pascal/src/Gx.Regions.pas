// Boxes of elements in linear memory or in a CUDA array, and the copies between them.
unit Gx.Regions;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Types, Gx.Api, Gx.Memory;

type
  // TGxRegion without its element type.
  TGxBox = record
  private
    FContext: IGxContext;
    // One of these two holds the elements.
    FMemory: IGxMemory;
    FArray: IGxObject;
    FElementSize: Int64;
    FPitch, FRowsPerSlice: Int64;
    FOrigin, FSize: TGxDim3;
    function Place: gx_place;
    function HostPlace(Data: Pointer; Length, Stride: Int64): gx_place;
    procedure Copy(const Target, Source: gx_place; const Stream: IGxStream);
  public
    // Pitch is in bytes.
    class function OfMemory(const Memory: IGxMemory; const Extent: TGxDim3;
      Pitch: Int64): TGxBox; static;
    class function OfPacked(const Memory: IGxMemory; const Extent: TGxDim3): TGxBox; static;
    class function OfArray(const Context: IGxContext; const Texels: IGxObject; ElementSize: Int64;
      const Extent: TGxDim3): TGxBox; static;
    function Size: TGxDim3;
    function Count: Int64;
    function Part(const Origin, Extent: TGxDim3): TGxBox;
    // Stride is the elements from one host row to the next, or 0 if the rows are packed.
    procedure Upload(Source: Pointer; Length, Stride: Int64);
    procedure Download(Target: Pointer; Length, Stride: Int64);
    procedure CopyFrom(const Source: TGxBox; const Stream: IGxStream);
  end;

implementation

uses
  SysUtils, Gx.Errors, Gx.Handles;

function CountOf(const Size: TGxDim3): Int64;
begin
  Result := MultiplySizes(MultiplySizes(Size.X, Size.Y), Size.Z);
end;

function SizeText(const Size: TGxDim3): string;
begin
  Result := Format('%d x %d x %d', [Size.X, Size.Y, Size.Z]);
end;

function Fits(Start, Length, Limit: Int64): Boolean;
begin
  Result := (Start >= 0) and (Length >= 0) and (Length <= Limit - Start);
end;

function BlankPlace: gx_place;
begin
  Result := Default(gx_place);
  Result.struct_size := SizeOf(Result);
end;

class function TGxBox.OfArray(const Context: IGxContext; const Texels: IGxObject;
  ElementSize: Int64; const Extent: TGxDim3): TGxBox;
begin
  MultiplySizes(CountOf(Extent), ElementSize); // Later arithmetic can then not overflow.
  Result := Default(TGxBox);
  Result.FContext := Context;
  Result.FArray := Texels;
  Result.FElementSize := ElementSize;
  Result.FSize := Extent;
end;

class function TGxBox.OfMemory(const Memory: IGxMemory; const Extent: TGxDim3;
  Pitch: Int64): TGxBox;
begin
  Result := OfArray(Memory.Context, nil, Memory.Element.Size, Extent);
  Result.FMemory := Memory;
  Result.FPitch := Pitch;
  Result.FRowsPerSlice := Extent.Y;
end;

class function TGxBox.OfPacked(const Memory: IGxMemory; const Extent: TGxDim3): TGxBox;
begin
  if CountOf(Extent) <> Memory.Count then
    Refuse(GX_ERROR_ARGUMENT, 'A buffer of %d elements is not %s. Take a slice of it first.',
      [Memory.Count, SizeText(Extent)]);
  Result := OfMemory(Memory, Extent, MultiplySizes(Extent.X, Memory.Element.Size));
end;

function TGxBox.Size: TGxDim3;
begin
  RequireAssigned(Pointer(FContext));
  Result := FSize;
end;

function TGxBox.Count: Int64;
begin
  Result := CountOf(Size);
end;

function TGxBox.Part(const Origin, Extent: TGxDim3): TGxBox;
begin
  if not (Fits(Origin.X, Extent.X, Size.X) and Fits(Origin.Y, Extent.Y, Size.Y) and
    Fits(Origin.Z, Extent.Z, Size.Z)) then
    Refuse(GX_ERROR_ARGUMENT, 'A part of %s at (%d, %d, %d) does not fit in %s.',
      [SizeText(Extent), Origin.X, Origin.Y, Origin.Z, SizeText(Size)]);
  Result := Self;
  Result.FOrigin := Dim3(FOrigin.X + Origin.X, FOrigin.Y + Origin.Y, FOrigin.Z + Origin.Z);
  Result.FSize := Extent;
end;

function TGxBox.Place: gx_place;
begin
  Result := BlankPlace;
  Result.origin[0] := FOrigin.X * FElementSize;
  Result.origin[1] := FOrigin.Y;
  Result.origin[2] := FOrigin.Z;
  Result.row_pitch := FPitch;
  Result.rows_per_slice := FRowsPerSlice;
  if FArray <> nil then
    Result.&array := FArray.Handle
  else if FMemory.Host <> nil then
    Result.host := FMemory.Host
  else
    Result.address := FMemory.Address;
end;

// The last row may end with its own elements, or with a whole stride.
function TGxBox.HostPlace(Data: Pointer; Length, Stride: Int64): gx_place;
var
  Whole: Int64;
begin
  if Stride = 0 then
    Stride := Size.X;
  if Stride < Size.X then
    Refuse(GX_ERROR_ARGUMENT, 'Rows of %d elements cannot be %d apart.', [Size.X, Stride]);
  Whole := CountOf(Dim3(Stride, Size.Y, Size.Z));
  if (Length > Whole) or (Length < Whole - (Stride - Size.X)) then
    Refuse(GX_ERROR_ARGUMENT,
      'A copy of %s elements, in rows %d apart, needs an array of %d, but this one has %d.',
      [SizeText(Size), Stride, Whole, Length]);
  Result := BlankPlace;
  Result.host := Data;
  Result.row_pitch := MultiplySizes(Stride, FElementSize);
end;

procedure TGxBox.Copy(const Target, Source: gx_place; const Stream: IGxStream);
var
  RowBytes: Int64;
begin
  RowBytes := FSize.X * FElementSize;
  if Count = 0 then
    Exit;
  if Stream = nil then
    Check(gx_copy_region(FContext.Handle, @Target, @Source, RowBytes, FSize.Y, FSize.Z))
  else
    Check(gx_copy_region_async(Stream.Handle, @Target, @Source, RowBytes, FSize.Y, FSize.Z));
end;

procedure TGxBox.Upload(Source: Pointer; Length, Stride: Int64);
var
  Host: gx_place;
begin
  Host := HostPlace(Source, Length, Stride);
  Copy(Place, Host, nil);
end;

procedure TGxBox.Download(Target: Pointer; Length, Stride: Int64);
var
  Host: gx_place;
begin
  Host := HostPlace(Target, Length, Stride);
  Copy(Host, Place, nil);
end;

procedure TGxBox.CopyFrom(const Source: TGxBox; const Stream: IGxStream);
begin
  if (Source.Size.X <> Size.X) or (Source.Size.Y <> Size.Y) or (Source.Size.Z <> Size.Z) then
    Refuse(GX_ERROR_ARGUMENT, 'Cannot copy %s elements into %s. Give both the same size.',
      [SizeText(Source.Size), SizeText(Size)]);
  Copy(Place, Source.Place, Stream);
end;

end.
