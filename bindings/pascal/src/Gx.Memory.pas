// Memory without its element type, so that the generic buffers stay thin.
unit Gx.Memory;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}TypInfo{$ELSE}System.TypInfo{$ENDIF},
  Gx.Raw, Gx.Types, Gx.Api, Gx.HostTypes, Gx.Values;

type
  // A typed buffer of the C ABI, and what keeps its memory alive. With a stream, work is only queued.
  IGxMemory = interface(IGxArgument)
    function Context: IGxContext;
    function Element: THostType;
    function Count: Int64;
    // It refuses memory that was released.
    function Buffer: gx_buffer;
    function Slice(Start, Length: Int64): IGxMemory;
    function ViewAs(Info: PTypeInfo): IGxMemory;
    procedure Release;
  end;

// Elements that lie nowhere yet, or in ordinary host memory.
function HostBuffer(Element: gx_type; Data: Pointer; Count: Int64): gx_buffer; overload;
function HostBuffer(Info: PTypeInfo; Data: Pointer; Count: Int64): gx_buffer; overload;
// Host rows that start Pitch bytes apart, in the shape of Like.
function HostRows(Info: PTypeInfo; Data: Pointer; Pitch: Int64; const Like: gx_buffer): gx_buffer;
// Refuses rows that are not all of one length.
procedure RequireSameLength(First, Other: Int64);
procedure CopyBuffer(const Target, Source: gx_buffer; const Stream: IGxStream = nil);
procedure UploadBuffer(const Target: gx_buffer; Source: Pointer; Count: Int64;
  const Stream: IGxStream = nil);
procedure DownloadBuffer(Target: Pointer; Count: Int64; const Source: gx_buffer;
  const Stream: IGxStream = nil);
// A Scale of 0 means 1.
procedure ConvertBuffer(const Target, Source: gx_buffer; Scale, Offset: Double;
  const Stream: IGxStream = nil);
procedure FillBuffer(const Target: gx_buffer; Value: Pointer; const Stream: IGxStream);

function AllocateMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64): IGxMemory;
// Takes over what the library has allocated.
function OwnMemory(const Context: IGxContext; Element: THostType; const Made: gx_buffer): IGxMemory;
function AllocateRows(const Context: IGxContext; Info: PTypeInfo; const Size: TGxDim3): IGxMemory;
function AllocateHostMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64;
  Kind: TGxHostKind): IGxMemory;
// Kept is what keeps Data alive, or nil.
function RegisterHostMemory(const Context: IGxContext; Info: PTypeInfo; Data: Pointer; Count: Int64;
  const Kept: IInterface): IGxMemory;
function BorrowMemory(const Context: IGxContext; Info: PTypeInfo; Address: UInt64;
  Count: Int64): IGxMemory;
function SymbolMemory(const Module: IGxModule; Info: PTypeInfo; const Name: string): IGxMemory;
function MapGLBuffer(const Resource: IGxGLResource; Info: PTypeInfo): IGxMemory;
function ImportTensor(const Context: IGxContext; Info: PTypeInfo; Managed, NativeStream: Pointer;
  Versioned: Boolean): IGxMemory;
function ExportTensor(const Elements: gx_buffer; NativeStream: Pointer;
  Versioned: Boolean): Pointer;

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
    FBuffer: gx_buffer;
    FArgument: gx_value;
    procedure RequireLive;
  public
    constructor Create(const Gpu: IGxContext; Kind: THostType; const Owner: IGxOwner;
      const Elements: gx_buffer);
    function Context: IGxContext;
    function Element: THostType;
    function Count: Int64;
    function Buffer: gx_buffer;
    function Slice(Start, Length: Int64): IGxMemory;
    function ViewAs(Info: PTypeInfo): IGxMemory;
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

function HostBuffer(Element: gx_type; Data: Pointer; Count: Int64): gx_buffer;
begin
  Result := Default(gx_buffer);
  Result.struct_size := SizeOf(Result);
  Result.&type := Element;
  Result.host := Data;
  Result.length := ToSize(Count);
end;

function HostBuffer(Info: PTypeInfo; Data: Pointer; Count: Int64): gx_buffer;
begin
  Result := HostBuffer(PlainTypeOf(Info).Id, Data, Count);
end;

function HostRows(Info: PTypeInfo; Data: Pointer; Pitch: Int64; const Like: gx_buffer): gx_buffer;
begin
  Result := HostBuffer(Info, Data, Like.length);
  Result.rank := Like.rank;
  Result.shape := Like.shape;
  Result.row_pitch := ToSize(Pitch);
end;

procedure RequireSameLength(First, Other: Int64);
begin
  if First <> Other then
    Refuse(GX_ERROR_ARGUMENT, 'The rows have %d and %d elements. Give them all one length.',
      [First, Other]);
end;

procedure CopyBuffer(const Target, Source: gx_buffer; const Stream: IGxStream);
begin
  Check(gx_buffer_copy(@Target, @Source, HandleOf(Stream)));
end;

procedure UploadBuffer(const Target: gx_buffer; Source: Pointer; Count: Int64;
  const Stream: IGxStream);
begin
  CopyBuffer(Target, HostBuffer(Target.&type, Source, Count), Stream);
end;

procedure DownloadBuffer(Target: Pointer; Count: Int64; const Source: gx_buffer;
  const Stream: IGxStream);
begin
  CopyBuffer(HostBuffer(Source.&type, Target, Count), Source, Stream);
end;

procedure ConvertBuffer(const Target, Source: gx_buffer; Scale, Offset: Double;
  const Stream: IGxStream);
begin
  if Scale = 0 then
    Scale := 1;
  Check(gx_buffer_convert(@Target, @Source, Scale, Offset, HandleOf(Stream)));
end;

procedure FillBuffer(const Target: gx_buffer; Value: Pointer; const Stream: IGxStream);
begin
  Check(gx_buffer_fill(@Target, Value, HandleOf(Stream)));
end;

function ByteCount(const Elements: gx_buffer): UInt64;
begin
  Check(gx_buffer_get_bytes(@Elements, Result));
end;

function AllocateMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64): IGxMemory;
var
  Made: gx_buffer;
begin
  Made := HostBuffer(Info, nil, Count);
  Check(gx_buffer_alloc(HandleOf(Context), Made.&type, Made.length, @Made));
  Result := OwnMemory(Context, PlainTypeOf(Info), Made);
end;

function OwnMemory(const Context: IGxContext; Element: THostType; const Made: gx_buffer): IGxMemory;
begin
  Result := TGxMemory.Create(Context, Element, TGxAllocation.Create(Context, Made.address), Made);
end;

function AllocateRows(const Context: IGxContext; Info: PTypeInfo; const Size: TGxDim3): IGxMemory;
var
  Made: gx_buffer;
  Rows: TGxMemory;
begin
  Made := HostBuffer(Info, nil, 0);
  Check(gx_buffer_alloc_pitched(HandleOf(Context), Made.&type, ToSize(Size.X), ToSize(Size.Y),
    ToSize(Size.Z), @Made));
  Rows :=
    TGxMemory.Create(Context, PlainTypeOf(Info), TGxAllocation.Create(Context, Made.address), Made);
  Result := Rows;
  Check(gx_buffer_get_value(@Rows.FBuffer, @Rows.FArgument));
  Rows.FArgument.count := Int64(Made.row_pitch) * Size.Y * Size.Z div Rows.FElement.Size;
end;

function WrapHostMemory(const Context: IGxContext; Info: PTypeInfo; Handle: gx_host_memory;
  Count: Int64; const Kept: IInterface): IGxMemory;
var
  Owner: IGxOwner;
  Elements: gx_buffer;
begin
  Owner := TGxOwner.Create(Handle, @gx_host_release, Kept);
  Elements := HostBuffer(Info, nil, Count);
  Check(gx_host_get_addresses(Handle, @Elements.host, Elements.address));
  Result := TGxMemory.Create(Context, PlainTypeOf(Info), Owner, Elements);
end;

function AllocateHostMemory(const Context: IGxContext; Info: PTypeInfo; Count: Int64;
  Kind: TGxHostKind): IGxMemory;
var
  Handle: gx_host_memory;
begin
  Check(gx_host_alloc(HandleOf(Context), ByteCount(HostBuffer(Info, nil, Count)), Ord(Kind), Handle));
  Result := WrapHostMemory(Context, Info, Handle, Count, nil);
end;

function RegisterHostMemory(const Context: IGxContext; Info: PTypeInfo; Data: Pointer; Count: Int64;
  const Kept: IInterface): IGxMemory;
var
  Handle: gx_host_memory;
begin
  Check(gx_host_register(HandleOf(Context), Data, ByteCount(HostBuffer(Info, nil, Count)), Handle));
  Result := WrapHostMemory(Context, Info, Handle, Count, Kept);
end;

function WrapAddress(const Context: IGxContext; Info: PTypeInfo; const Owner: IGxOwner;
  Address: UInt64; Count: Int64): IGxMemory;
var
  Found: gx_buffer;
begin
  Found := HostBuffer(Info, nil, Count);
  Check(gx_buffer_borrow(HandleOf(Context), Found.&type, Address, Found.length, @Found));
  Result := TGxMemory.Create(Context, PlainTypeOf(Info), Owner, Found);
end;

function BorrowMemory(const Context: IGxContext; Info: PTypeInfo; Address: UInt64;
  Count: Int64): IGxMemory;
var
  Loan: IGxOwner;
begin
  Loan := TGxLoan.Create(nil);
  Result := WrapAddress(Context, Info, Loan, Address, Count);
end;

function SymbolMemory(const Module: IGxModule; Info: PTypeInfo; const Name: string): IGxMemory;
var
  Element: THostType;
  Address, Bytes: UInt64;
  Loan: IGxOwner;
begin
  Element := PlainTypeOf(Info);
  Check(gx_module_get_elements(HandleOf(Module), PAnsiChar(ToUtf8(Name)), Element.Id,
    Address, Bytes));
  if Int64(Bytes) mod Element.Size <> 0 then
    Refuse(GX_ERROR_MISMATCH, '''%s'' has %d bytes, which is not a whole number of %s.',
      [Name, Int64(Bytes), Element.Name]);
  Loan := TGxLoan.Create(Module);
  Result := WrapAddress(Module.Context, Info, Loan, Address, Int64(Bytes) div Element.Size);
end;

function MapGLBuffer(const Resource: IGxGLResource; Info: PTypeInfo): IGxMemory;
var
  Element: THostType;
  Address, Bytes: UInt64;
  Mapping: IGxOwner;
begin
  Element := PlainTypeOf(Info);
  Check(gx_gl_map_buffer(HandleOf(Resource), Address, Bytes));
  Mapping := TGxOwner.Create(Resource.Handle, @gx_gl_unmap, Resource);
  Result := WrapAddress(Resource.Context, Info, Mapping, Address, Int64(Bytes) div Element.Size);
end;

function ImportTensor(const Context: IGxContext; Info: PTypeInfo; Managed, NativeStream: Pointer;
  Versioned: Boolean): IGxMemory;
var
  Elements: gx_buffer;
  Tensor: gx_tensor;
  Owner: IGxOwner;
begin
  Elements := HostBuffer(Info, nil, 0);
  Check(gx_dlpack_import(HandleOf(Context), Managed, Elements.&type, NativeStream,
    Ord(not Versioned) * GX_DLPACK_UNVERSIONED, Tensor));
  Owner := TGxOwner.Create(Tensor, @gx_tensor_release);
  Check(gx_tensor_get_buffer(Tensor, Context.Handle, @Elements));
  Result := TGxMemory.Create(Context, PlainTypeOf(Info), Owner, Elements);
end;

function ExportTensor(const Elements: gx_buffer; NativeStream: Pointer;
  Versioned: Boolean): Pointer;
begin
  Check(gx_dlpack_export(@Elements, NativeStream, Ord(not Versioned) * GX_DLPACK_UNVERSIONED,
    @Result));
end;

constructor TGxMemory.Create(const Gpu: IGxContext; Kind: THostType; const Owner: IGxOwner;
  const Elements: gx_buffer);
begin
  inherited Create;
  FContext := Gpu;
  FElement := Kind;
  FOwner := Owner;
  FBuffer := Elements;
  FBuffer.context := Gpu.Handle;
  FArgument.kind := GX_VALUE_DEVICE;
  FArgument.&type := Elements.&type;
  FArgument.bits := Elements.address;
  FArgument.count := Elements.length;
end;

// An empty allocation has no handle to begin with.
procedure TGxMemory.RequireLive;
begin
  if (FBuffer.address <> 0) and (FOwner.Handle = nil) then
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
  Result := FBuffer.length;
end;

function TGxMemory.Buffer: gx_buffer;
begin
  RequireLive;
  Result := FBuffer;
end;

function TGxMemory.Slice(Start, Length: Int64): IGxMemory;
var
  Part: gx_buffer;
begin
  Part := Buffer;
  Check(gx_buffer_slice(@Part, ToSize(Start), ToSize(Length), @Part));
  Result := TGxMemory.Create(FContext, FElement, FOwner, Part);
end;

function TGxMemory.ViewAs(Info: PTypeInfo): IGxMemory;
var
  Viewed: gx_buffer;
begin
  Viewed := Buffer;
  Check(gx_buffer_view(@Viewed, PlainTypeOf(Info).Id, @Viewed));
  Result := TGxMemory.Create(FContext, PlainTypeOf(Info), FOwner, Viewed);
end;

procedure TGxMemory.Release;
begin
  Check(FOwner.Close);
end;

procedure TGxMemory.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  RequireLive;
  Value := FArgument;
end;

initialization
  RegisterWrapped(TypeInfo(IGxMemory));

end.
