// CUDA arrays, textures and surfaces.
unit Gx.Textures;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}TypInfo{$ELSE}System.TypInfo{$ENDIF},
  Gx.Types, Gx.Api, Gx.Handles, Gx.Memory, Gx.Regions;

type
  // An array's shape, without its texels' type. A Y or Z of 0 leaves that dimension out.
  TArrayShape = record
    Size: TGxDim3;
    Flags, Levels: UInt32;
  end;

function PlainShape(Width, Height, Depth: Int64; Levels: Integer): TArrayShape;
function LayeredShape(Width, Height, Layers: Int64; Levels: Integer): TArrayShape;
function CubeShape(Side: Int64; Layers, Levels: Integer): TArrayShape;
function AllocateTexels(const Context: IGxContext; Info: PTypeInfo; const Wanted: TArrayShape;
  out Box: TGxBox): IGxOwner;
function CountLevels(const Texels: IGxObject): Integer;
function LevelOfArray(const Context: IGxContext; const Texels: IGxObject; Info: PTypeInfo;
  Level: Integer; out Box: TGxBox): IGxOwner;
function MapGLTexture(const Resource: IGxGLResource; Info: PTypeInfo; out Box: TGxBox): IGxOwner;
function TextureOfArray(const Texels: IGxObject; const Sampler: TGxSampler): IGxTexture;
function TextureOfMemory(const Memory: IGxMemory; Width, Height, Pitch: Int64;
  const Sampler: TGxSampler): IGxTexture;
function SurfaceOfArray(const Texels: IGxObject): IGxSurface;

implementation

uses
  {$IFDEF FPC}Math{$ELSE}System.Math{$ENDIF},
  Gx.Raw, Gx.Errors, Gx.HostTypes;

type
  TGxTexture = class(TGxHandleArgument, IGxTexture)
    function NativeHandle: UInt64;
  end;

  TGxSurface = class(TGxHandleArgument, IGxSurface)
    function NativeHandle: UInt64;
  end;

function TGxTexture.NativeHandle: UInt64;
begin
  Check(gx_texture_get_native(FHandle, Result));
end;

function TGxSurface.NativeHandle: UInt64;
begin
  Check(gx_surface_get_native(FHandle, Result));
end;

function BoxOf(const Context: IGxContext; const Texels: IGxObject; Element: THostType): TGxBox;
var
  Wanted, Shape: gx_texel_shape;
begin
  Wanted := Element.TexelShape(0, 0, 0);
  Shape := Wanted;
  Check(gx_array_get_shape(Texels.Handle, @Shape));
  if (Shape.&type <> Wanted.&type) or (Shape.channels <> Wanted.channels) then
    Refuse(GX_ERROR_MISMATCH, 'The texture has %d channels of %s, which %s does not match.',
      [Shape.channels, GetEnumName(TypeInfo(TGxNumber), Shape.&type), Element.Name]);
  Result := TGxBox.OfArray(Context, Texels, Element.Id,
    Dim3(Shape.width, Max(Int64(Shape.height), 1), Max(Int64(Shape.depth), 1)));
end;

function PlainShape(Width, Height, Depth: Int64; Levels: Integer): TArrayShape;
begin
  Result.Size := Dim3(Width, Height, Depth);
  Result.Flags := 0;
  Result.Levels := ToUInt32(Levels);
end;

function LayeredShape(Width, Height, Layers: Int64; Levels: Integer): TArrayShape;
begin
  Result := PlainShape(Width, Height, Layers, Levels);
  Result.Flags := GX_ARRAY_LAYERED;
end;

function CubeShape(Side: Int64; Layers, Levels: Integer): TArrayShape;
begin
  if Layers = 0 then
    Result := PlainShape(Side, Side, 6, Levels)
  else
    Result := LayeredShape(Side, Side, 6 * Int64(Layers), Levels);
  Result.Flags := Result.Flags or GX_ARRAY_CUBE;
end;

function AllocateTexels(const Context: IGxContext; Info: PTypeInfo; const Wanted: TArrayShape;
  out Box: TGxBox): IGxOwner;
var
  Shape: gx_texel_shape;
  Texels: gx_array;
begin
  Shape := PlainTypeOf(Info).TexelShape(Wanted.Size.X, Wanted.Size.Y, Wanted.Size.Z);
  Shape.flags := Wanted.Flags;
  Shape.levels := Wanted.Levels;
  Check(gx_array_create(HandleOf(Context), @Shape, Texels));
  Result := TGxOwner.Create(Texels, @gx_array_release);
  Box := BoxOf(Context, Result, PlainTypeOf(Info));
end;

function CountLevels(const Texels: IGxObject): Integer;
var
  Shape: gx_texel_shape;
begin
  RequireAssigned(Pointer(Texels));
  Shape := Default(gx_texel_shape);
  Shape.struct_size := SizeOf(Shape);
  Check(gx_array_get_shape(Texels.Handle, @Shape));
  Result := Shape.levels;
end;

function LevelOfArray(const Context: IGxContext; const Texels: IGxObject; Info: PTypeInfo;
  Level: Integer; out Box: TGxBox): IGxOwner;
var
  Found: gx_array;
  Owner: IGxOwner;
begin
  RequireAssigned(Pointer(Texels));
  Check(gx_array_get_level(Texels.Handle, ToUInt32(Level), Found));
  Owner := TGxOwner.Create(Found, @gx_array_release);
  Box := BoxOf(Context, Owner, PlainTypeOf(Info));
  Result := Owner;
end;

function MapGLTexture(const Resource: IGxGLResource; Info: PTypeInfo; out Box: TGxBox): IGxOwner;
var
  Element: THostType;
  Texels: gx_array;
  Mapped: IGxOwner;
begin
  Element := PlainTypeOf(Info);
  Check(gx_gl_map_texture(HandleOf(Resource), Texels));
  Mapped := TGxOwner.Create(Resource.Handle, @gx_gl_unmap, Resource);
  Mapped := TGxOwner.Create(Texels, @gx_array_release, Mapped);
  Box := BoxOf(Resource.Context, Mapped, Element);
  Result := Mapped;
end;

function RawSampler(const Sampler: TGxSampler): gx_sampler;
var
  I: Integer;
begin
  Result.struct_size := SizeOf(Result);
  Result.flags := IfThen(Sampler.LinearFilter, GX_TEXTURE_LINEAR_FILTER) or
    IfThen(Sampler.NormalizedCoordinates, GX_TEXTURE_NORMALIZED_COORDINATES) or
    IfThen(Sampler.NormalizedRead, GX_TEXTURE_NORMALIZED_READ) or
    IfThen(Sampler.BlendLevels, GX_TEXTURE_BLEND_LEVELS);
  for I := 0 to High(Sampler.AddressModes) do
    Result.address_modes[I] := Ord(Sampler.AddressModes[I]);
  Move(Sampler.BorderColor, Result.border_color, SizeOf(Result.border_color));
  Result.level_bias := Sampler.LevelBias;
  Result.min_level := Sampler.MinLevel;
  Result.max_level := Sampler.MaxLevel;
end;

function TextureOfArray(const Texels: IGxObject; const Sampler: TGxSampler): IGxTexture;
var
  Raw: gx_sampler;
  Texture: gx_texture;
begin
  RequireAssigned(Pointer(Texels));
  Raw := RawSampler(Sampler);
  Check(gx_texture_create(Texels.Handle, @Raw, Texture));
  Result := TGxTexture.Create(Texture, @gx_texture_release);
end;

function TextureOfMemory(const Memory: IGxMemory; Width, Height, Pitch: Int64;
  const Sampler: TGxSampler): IGxTexture;
var
  Shape: gx_texel_shape;
  Raw: gx_sampler;
  Texture: gx_texture;
begin
  Shape := Memory.Element.TexelShape(Width, Height, 0);
  Raw := RawSampler(Sampler);
  Check(
    gx_texture_create_over(Memory.Context.Handle, Memory.Buffer.address, Pitch, @Shape, @Raw,
      Texture));
  Result := TGxTexture.Create(Texture, @gx_texture_release);
end;

function SurfaceOfArray(const Texels: IGxObject): IGxSurface;
var
  Surface: gx_surface;
begin
  RequireAssigned(Pointer(Texels));
  Check(gx_surface_create(Texels.Handle, Surface));
  Result := TGxSurface.Create(Surface, @gx_surface_release);
end;

end.
