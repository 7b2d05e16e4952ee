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
    FBuffer: gx_buffer;
  public
    class function OfRows(const Memory: IGxMemory): TGxBox; static;
    class function OfPacked(const Memory: IGxMemory; const Extent: TGxDim3): TGxBox; static;
    class function OfArray(const Context: IGxContext; const Texels: IGxObject; Element: gx_type;
      const Extent: TGxDim3): TGxBox; static;
    // It refuses a box that was never assigned, or whose memory was released.
    function Buffer: gx_buffer;
    // What keeps the elements alive.
    function Holder: IInterface;
    function Size: TGxDim3;
    function Count: Int64;
    function Part(const Origin, Extent: TGxDim3): TGxBox;
    // Stride is the elements from one host row to the next, or 0 if the rows are packed.
    procedure Upload(Source: Pointer; Length, Stride: Int64);
    procedure Download(Target: Pointer; Length, Stride: Int64);
  end;

implementation

uses
  Gx.Errors, Gx.Handles;

function Reshaped(const Flat: gx_buffer; const Size: TGxDim3; Stride: Int64): gx_buffer;
begin
  Result := Flat;
  Check(gx_buffer_reshape(@Flat, ToSize(Size.X), ToSize(Size.Y), ToSize(Size.Z), ToSize(Stride),
    @Result));
end;

class function TGxBox.OfRows(const Memory: IGxMemory): TGxBox;
begin
  Result := Default(TGxBox);
  Result.FContext := Memory.Context;
  Result.FMemory := Memory;
  Result.FBuffer := Memory.Buffer;
end;

class function TGxBox.OfPacked(const Memory: IGxMemory; const Extent: TGxDim3): TGxBox;
begin
  Result := OfRows(Memory);
  Result.FBuffer := Reshaped(Memory.Buffer, Extent, 0);
end;

class function TGxBox.OfArray(const Context: IGxContext; const Texels: IGxObject; Element: gx_type;
  const Extent: TGxDim3): TGxBox;
begin
  Result := Default(TGxBox);
  Result.FContext := Context;
  Result.FArray := Texels;
  Result.FBuffer := Reshaped(HostBuffer(Element, nil, Extent.X * Extent.Y * Extent.Z), Extent, 0);
  Result.FBuffer.context := Context.Handle;
  Result.FBuffer.&array := Texels.Handle;
end;

function TGxBox.Buffer: gx_buffer;
begin
  RequireAssigned(Pointer(FContext));
  if FMemory <> nil then
    FMemory.Buffer
  else if FArray.Handle = nil then
    Refuse(GX_ERROR_HANDLE, 'A texel array was used after its Release.', []);
  Result := FBuffer;
end;

function TGxBox.Holder: IInterface;
begin
  if FMemory <> nil then
    Exit(FMemory);
  Result := FArray;
end;

function TGxBox.Size: TGxDim3;
begin
  RequireAssigned(Pointer(FContext));
  Result := Dim3(FBuffer.shape[0], FBuffer.shape[1], FBuffer.shape[2]);
end;

function TGxBox.Count: Int64;
begin
  Result := Buffer.length;
end;

function TGxBox.Part(const Origin, Extent: TGxDim3): TGxBox;
var
  Whole: gx_buffer;
  Box: gx_box;
begin
  Whole := Buffer;
  Box.origin[0] := ToSize(Origin.X);
  Box.origin[1] := ToSize(Origin.Y);
  Box.origin[2] := ToSize(Origin.Z);
  Box.shape[0] := ToSize(Extent.X);
  Box.shape[1] := ToSize(Extent.Y);
  Box.shape[2] := ToSize(Extent.Z);
  Check(gx_buffer_region(@Whole, @Box, @Whole));
  Result := Self;
  Result.FBuffer := Whole;
end;

procedure TGxBox.Upload(Source: Pointer; Length, Stride: Int64);
begin
  CopyBuffer(Buffer, Reshaped(HostBuffer(FBuffer.&type, Source, Length), Size, Stride));
end;

procedure TGxBox.Download(Target: Pointer; Length, Stride: Int64);
begin
  CopyBuffer(Reshaped(HostBuffer(FBuffer.&type, Target, Length), Size, Stride), Buffer);
end;

end.
