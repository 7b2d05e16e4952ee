// Linear memory without its element type, so that the generic buffers stay thin.
unit Gx.Memory;

{$I Gx.Settings.inc}

interface

uses
  TypInfo, Gx.Raw, Gx.Types, Gx.Api, Gx.HostTypes, Gx.Values;

type
  // Counts are in elements. With a stream, a copy is only queued.
  IGxMemory = interface(IGxArgument)
    function Context: IGxContext;
    function Element: THostType;
    function Count: Int64;
    // Both refuse memory that was released. Host is nil for device memory.
    function Address: UInt64;
    function Host: Pointer;
    function Slice(Start, Length: Int64): IGxMemory;
    procedure Upload(Source: Pointer; Length: Int64; const Stream: IGxStream);
    procedure Download(Target: Pointer; Length: Int64; const Stream: IGxStream);
    procedure CopyFrom(const Source: IGxMemory; const Stream: IGxStream);
    procedure Fill(Value: Pointer; const Stream: IGxStream);
    procedure ConvertFrom(Source: Pointer; Length: Int64; Info: PTypeInfo; Scale, Offset: Double);
    procedure ConvertTo(Target: Pointer; Length: Int64; Info: PTypeInfo; Scale, Offset: Double);
    procedure Release;
  end;

function AllocateMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64): IGxMemory;
function AllocateRows(const Context: IGxContext; Info: PTypeInfo; Width, Rows: Int64;
  out Pitch: UInt64): IGxMemory;
function AllocateHostMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64;
  Kind: TGxHostKind): IGxMemory;
// Kept is what keeps Data alive, or nil.
function RegisterHostMemory(const Context: IGxContext; Info: PTypeInfo; Data: Pointer; Count: Int64;
  const Kept: IInterface): IGxMemory;
function BorrowMemory(const Context: IGxContext; Info: PTypeInfo; Address: UInt64;
  Count: Int64): IGxMemory;
function SymbolMemory(const Module: IGxModule; Info: PTypeInfo; const Name: string): IGxMemory;
function MapGLBuffer(const Resource: IGxGLResource; Info: PTypeInfo): IGxMemory;

implementation

uses
  Gx.Errors, Gx.Handles;

type
  TGxAllocation = class(TGxOwner)
  private
    FContext: gx_context;
  protected
    function ReleaseHandle(Released: Pointer): gx_status; override;
  public
    constructor Create(const Context: IGxContext; Address: UInt64);
  end;

  // Stands for memory that is freed by someone else.
  TGxLoan = class(TGxOwner)
  protected
    function ReleaseHandle(Released: Pointer): gx_status; override;
  public
    constructor Create(const Lender: IInterface);
  end;

  TGxMemory = class(TInterfacedObject, IGxMemory, IGxArgument)
  private
    FContext: IGxContext;
    FElement: THostType;
    FOwner: IGxOwner; // Shared with slices. It is closed once the memory is released.
    FAddress: UInt64;
    FHost: PByte;
    FCount: Int64;
    function Bytes: Int64;
    function Conversion(Info: PTypeInfo; Scale, Offset: Double): gx_conversion;
    procedure RequireLive;
  public
    constructor Create(const Gpu: IGxContext; Kind: THostType; const Owner: IGxOwner;
      Start: UInt64; Length: Int64);
    function Context: IGxContext;
    function Element: THostType;
    function Count: Int64;
    function Address: UInt64;
    function Host: Pointer;
    function Slice(Start, Length: Int64): IGxMemory;
    procedure Upload(Source: Pointer; Length: Int64; const Stream: IGxStream);
    procedure Download(Target: Pointer; Length: Int64; const Stream: IGxStream);
    procedure CopyFrom(const Source: IGxMemory; const Stream: IGxStream);
    procedure Fill(Value: Pointer; const Stream: IGxStream);
    procedure ConvertFrom(Source: Pointer; Length: Int64; Info: PTypeInfo; Scale, Offset: Double);
    procedure ConvertTo(Target: Pointer; Length: Int64; Info: PTypeInfo; Scale, Offset: Double);
    procedure Release;
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

constructor TGxAllocation.Create(const Context: IGxContext; Address: UInt64);
begin
  inherited Create(Pointer(NativeUInt(Address)), nil, Context);
  FContext := Context.Handle;
end;

function TGxAllocation.ReleaseHandle(Released: Pointer): gx_status;
begin
  Result := gx_free(FContext, NativeUInt(Released));
end;

constructor TGxLoan.Create(const Lender: IInterface);
begin
  inherited Create(Self, nil, Lender);
end;

function TGxLoan.ReleaseHandle(Released: Pointer): gx_status;
begin
  Result := GX_OK;
end;

function AllocateMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64): IGxMemory;
var
  Element: THostType;
  Address: UInt64;
begin
  Element := PlainTypeOf(Info);
  Check(gx_alloc(HandleOf(Context), MultiplySizes(Count, Element.Size), Address));
  Result :=
    TGxMemory.Create(Context, Element, TGxAllocation.Create(Context, Address), Address, Count);
end;

function AllocateRows(const Context: IGxContext; Info: PTypeInfo; Width, Rows: Int64;
  out Pitch: UInt64): IGxMemory;
var
  Element: THostType;
  Address: UInt64;
begin
  Element := PlainTypeOf(Info);
  Check(gx_alloc_pitched(HandleOf(Context), MultiplySizes(Width, Element.Size), Rows, Address,
    Pitch));
  Result := TGxMemory.Create(Context, Element, TGxAllocation.Create(Context, Address), Address,
    Int64(Pitch) * Rows div Element.Size);
end;

function WrapHostMemory(const Context: IGxContext; Element: THostType; Handle: gx_host_memory;
  Count: Int64; const Kept: IInterface): IGxMemory;
var
  Memory: TGxMemory;
begin
  Memory :=
    TGxMemory.Create(Context, Element, TGxOwner.Create(Handle, @gx_host_release, Kept), 0, Count);
  Result := Memory;
  Check(gx_host_get_addresses(Handle, @Memory.FHost, Memory.FAddress));
end;

function AllocateHostMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64;
  Kind: TGxHostKind): IGxMemory;
var
  Element: THostType;
  Handle: gx_host_memory;
begin
  Element := PlainTypeOf(Info);
  Check(gx_host_alloc(HandleOf(Context), MultiplySizes(Count, Element.Size), Ord(Kind), Handle));
  Result := WrapHostMemory(Context, Element, Handle, Count, nil);
end;

function RegisterHostMemory(const Context: IGxContext; Info: PTypeInfo; Data: Pointer; Count: Int64;
  const Kept: IInterface): IGxMemory;
var
  Element: THostType;
  Handle: gx_host_memory;
begin
  Element := PlainTypeOf(Info);
  Check(gx_host_register(HandleOf(Context), Data, MultiplySizes(Count, Element.Size), Handle));
  Result := WrapHostMemory(Context, Element, Handle, Count, Kept);
end;

function BorrowMemory(const Context: IGxContext; Info: PTypeInfo; Address: UInt64;
  Count: Int64): IGxMemory;
var
  Element: THostType;
begin
  Element := PlainTypeOf(Info);
  Check(gx_check_range(HandleOf(Context), Address, MultiplySizes(Count, Element.Size)));
  Result := TGxMemory.Create(Context, Element, TGxLoan.Create(nil), Address, Count);
end;

function SymbolMemory(const Module: IGxModule; Info: PTypeInfo; const Name: string): IGxMemory;
var
  Element: THostType;
  Address, Bytes: UInt64;
begin
  Element := PlainTypeOf(Info);
  Check(gx_module_get_symbol(HandleOf(Module), PAnsiChar(ToUtf8(Name)), Address, Bytes));
  if Int64(Bytes) mod Element.Size <> 0 then
    Refuse(GX_ERROR_MISMATCH, '''%s'' has %d bytes, which is not a whole number of %s.',
      [Name, Int64(Bytes), Element.Name]);
  Result := TGxMemory.Create(Module.Context, Element, TGxLoan.Create(Module), Address,
    Int64(Bytes) div Element.Size);
end;

function MapGLBuffer(const Resource: IGxGLResource; Info: PTypeInfo): IGxMemory;
var
  Element: THostType;
  Address, Bytes: UInt64;
begin
  Element := PlainTypeOf(Info);
  Check(gx_gl_map_buffer(HandleOf(Resource), Address, Bytes));
  Result := TGxMemory.Create(Resource.Context, Element,
    TGxOwner.Create(Resource.Handle, @gx_gl_unmap, Resource), Address,
    Int64(Bytes) div Element.Size);
end;

constructor TGxMemory.Create(const Gpu: IGxContext; Kind: THostType; const Owner: IGxOwner;
  Start: UInt64; Length: Int64);
begin
  inherited Create;
  FContext := Gpu;
  FElement := Kind;
  FOwner := Owner;
  FAddress := Start;
  FCount := Length;
end;

// An empty allocation has no handle to begin with.
procedure TGxMemory.RequireLive;
begin
  if (FAddress <> 0) and (FOwner.Handle = nil) then
    Refuse(GX_ERROR_HANDLE, 'A buffer of %s was used after its Release.', [FElement.Name]);
end;

function TGxMemory.Context: IGxContext;
begin
  Result := FContext;
end;

function TGxMemory.Element: THostType;
begin
  Result := FElement;
end;

function TGxMemory.Count: Int64;
begin
  Result := FCount;
end;

function TGxMemory.Bytes: Int64;
begin
  Result := FCount * FElement.Size;
end;

function TGxMemory.Address: UInt64;
begin
  RequireLive;
  Result := FAddress;
end;

function TGxMemory.Host: Pointer;
begin
  RequireLive;
  Result := FHost;
end;

function TGxMemory.Slice(Start, Length: Int64): IGxMemory;
var
  Part: TGxMemory;
begin
  if (Start < 0) or (Length < 0) or (Length > FCount - Start) then
    Refuse(GX_ERROR_ARGUMENT, 'A slice of %d elements from index %d does not fit a buffer of %d.',
      [Length, Start, FCount]);
  Part :=
    TGxMemory.Create(FContext, FElement, FOwner, Address + UInt64(Start * FElement.Size), Length);
  if FHost <> nil then
    Part.FHost := FHost + Start * FElement.Size;
  Result := Part;
end;

procedure TGxMemory.Upload(Source: Pointer; Length: Int64; const Stream: IGxStream);
begin
  RequireSameLength(Length, FCount);
  if Stream = nil then
    Check(gx_copy_htod(FContext.Handle, Address, Source, Bytes))
  else
    Check(gx_copy_htod_async(Stream.Handle, Address, Source, Bytes));
end;

procedure TGxMemory.Download(Target: Pointer; Length: Int64; const Stream: IGxStream);
begin
  RequireSameLength(FCount, Length);
  if Stream = nil then
    Check(gx_copy_dtoh(FContext.Handle, Target, Address, Bytes))
  else
    Check(gx_copy_dtoh_async(Stream.Handle, Target, Address, Bytes));
end;

procedure TGxMemory.CopyFrom(const Source: IGxMemory; const Stream: IGxStream);
begin
  RequireSameLength(Source.Count, FCount);
  if Source.Host <> nil then
    Upload(Source.Host, FCount, Stream)
  else if Host <> nil then
    Source.Download(Host, FCount, Stream)
  else if Stream <> nil then
    Check(gx_copy_dtod_async(Stream.Handle, Address, Source.Address, Bytes))
  else if Source.Context = FContext then
    Check(gx_copy_dtod(FContext.Handle, Address, Source.Address, Bytes))
  else
    Check(gx_copy_peer(FContext.Handle, Address, Source.Context.Handle, Source.Address, Bytes));
end;

procedure TGxMemory.Fill(Value: Pointer; const Stream: IGxStream);
begin
  if Stream = nil then
    Check(gx_fill(FContext.Handle, Address, Value, FElement.Size, FCount))
  else
    Check(gx_fill_async(Stream.Handle, Address, Value, FElement.Size, FCount));
end;

function TGxMemory.Conversion(Info: PTypeInfo; Scale, Offset: Double): gx_conversion;
begin
  Result := Default(gx_conversion);
  Result.struct_size := SizeOf(Result);
  Result.host_type := PlainTypeOf(Info).Id;
  Result.device_type := FElement.Id;
  Result.scale := Scale;
  Result.offset := Offset;
end;

procedure TGxMemory.ConvertFrom(Source: Pointer; Length: Int64; Info: PTypeInfo;
  Scale, Offset: Double);
var
  How: gx_conversion;
begin
  RequireSameLength(Length, FCount);
  How := Conversion(Info, Scale, Offset);
  Check(gx_convert_htod(FContext.Handle, Address, Source, FCount, @How));
end;

procedure TGxMemory.ConvertTo(Target: Pointer; Length: Int64; Info: PTypeInfo;
  Scale, Offset: Double);
var
  How: gx_conversion;
begin
  RequireSameLength(FCount, Length);
  How := Conversion(Info, Scale, Offset);
  Check(gx_convert_dtoh(FContext.Handle, Target, Address, FCount, @How));
end;

procedure TGxMemory.Release;
begin
  Check(FOwner.Close);
end;

procedure TGxMemory.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  Value.kind := GX_VALUE_DEVICE;
  Value.&type := FElement.Id;
  Value.bits := Address;
  Value.count := FCount;
end;

initialization
  RegisterWrapped(TypeInfo(IGxMemory));

end.
