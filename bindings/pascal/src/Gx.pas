// Runs CUDA kernels from Delphi and Free Pascal. A program needs no other unit of gx.
//
// Contexts, modules, kernels and streams are declared in Gx.Api. Generic types cannot be given a
// second name, so the buffers are declared here.
unit Gx;

{$I Gx.Settings.inc}

interface

uses
  Gx.Loader, Gx.Errors, Gx.Types, Gx.HostTypes, Gx.Values, Gx.Arguments, Gx.Api, Gx.Handles,
  Gx.Kernels, Gx.Memory, Gx.Regions, Gx.Textures, Gx.Vectors, Gx.Algorithms, Gx.Libraries;

type
  EGxLoadError = Gx.Loader.EGxLoadError;
  EGxError = Gx.Errors.EGxError;
  EGxArgumentError = Gx.Errors.EGxArgumentError;
  EGxHandleError = Gx.Errors.EGxHandleError;
  EGxUnavailableError = Gx.Errors.EGxUnavailableError;
  EGxOutOfMemoryError = Gx.Errors.EGxOutOfMemoryError;
  EGxCompileError = Gx.Errors.EGxCompileError;
  EGxNotFoundError = Gx.Errors.EGxNotFoundError;
  EGxMismatchError = Gx.Errors.EGxMismatchError;
  EGxFaultError = Gx.Errors.EGxFaultError;
  EGxUnsupportedError = Gx.Errors.EGxUnsupportedError;
  EGxIOError = Gx.Errors.EGxIOError;
  EGxStateError = Gx.Errors.EGxStateError;
  EGxDriverError = Gx.Errors.EGxDriverError;

  IGxContext = Gx.Api.IGxContext;
  IGxModule = Gx.Api.IGxModule;
  IGxProgram = Gx.Api.IGxProgram;
  IGxKernel = Gx.Api.IGxKernel;
  IGxStream = Gx.Api.IGxStream;
  IGxEvent = Gx.Api.IGxEvent;
  IGxGraph = Gx.Api.IGxGraph;
  IGxTexture = Gx.Api.IGxTexture;
  IGxSurface = Gx.Api.IGxSurface;
  IGxGLResource = Gx.Api.IGxGLResource;
  IGxLayout = Gx.Api.IGxLayout;
  TGxMember = Gx.Api.TGxMember;
  TGxSignature = Gx.Api.TGxSignature;
  TGxGrid = Gx.Api.TGxGrid;
  TGxArg = Gx.Arguments.TGxArg;
  TGxExpression = Gx.Algorithms.TGxExpression;
  TGxAnyBuffer = Gx.Algorithms.TGxAnyBuffer;
  TGxBlas = Gx.Libraries.TGxBlas;
  TGxTranspose = Gx.Libraries.TGxTranspose;
  TGxFft = Gx.Libraries.TGxFft;
  TGxCommunicator = Gx.Libraries.TGxCommunicator;
  TGxGroupId = Gx.Libraries.TGxGroupId;
  TGxReduce = Gx.Libraries.TGxReduce;
  TGxHalf = Gx.HostTypes.TGxHalf;
  TGxBFloat16 = Gx.HostTypes.TGxBFloat16;

  TGxDim3 = Gx.Types.TGxDim3;
  TGxDeviceInfo = Gx.Types.TGxDeviceInfo;
  TGxMemoryInfo = Gx.Types.TGxMemoryInfo;
  TGxCounters = Gx.Types.TGxCounters;
  TGxInstallation = Gx.Types.TGxInstallation;
  TGxKernelInfo = Gx.Types.TGxKernelInfo;
  TGxHeader = Gx.Types.TGxHeader;
  TGxCompileOptions = Gx.Types.TGxCompileOptions;
  TGxInputKind = Gx.Types.TGxInputKind;
  TGxLinkInput = Gx.Types.TGxLinkInput;
  TGxHostKind = Gx.Types.TGxHostKind;
  TGxGLAccess = Gx.Types.TGxGLAccess;
  TGxAddressMode = Gx.Types.TGxAddressMode;
  TGxSignatureLevel = Gx.Types.TGxSignatureLevel;
  TGxLayoutKind = Gx.Types.TGxLayoutKind;
  TGxNumber = Gx.Types.TGxNumber;
  TGxSampler = Gx.Types.TGxSampler;
  TGxLimit = Gx.Types.TGxLimit;
  TGxCpuCheck = Gx.Types.TGxCpuCheck;
  TGxCpuChecks = Gx.Types.TGxCpuChecks;
  TGxThread = Gx.Types.TGxThread;
  TGxDoneEvent = Gx.Types.TGxDoneEvent;
  TGxModuleEvent = Gx.Api.TGxModuleEvent;
  TGxWarningEvent = Gx.Types.TGxWarningEvent;

  {$I Gx.Vectors.inc}

  TGx = record
    // Device is 'cuda:N', 'cpu', 'cpu:N', 'any', or 'cpu:new' for a CPU device that no other
    // context shares. By default it is GX_DEVICE, else 'cuda:0'.
    class function Open(const Device: string = ''): IGxContext; static;
    // The GPUs, and then the CPU devices.
    class function Devices: TArray<TGxDeviceInfo>; static;
    class function Installation: TGxInstallation; static;
    class function Version: string; static;
    // Compiles with no device: to PTX, and to a cubin for each architecture (90 for sm_90).
    class function BuildProgram(const Path: string; const Architectures: array of UInt32;
      const Options: TGxCompileOptions): IGxProgram; static;
    class function OpenProgram(const Path: string): IGxProgram; static;
    // The handler is called on any thread, one call at a time. With nil, warnings go to stderr.
    class procedure SetWarningHandler(const Handler: TGxWarningEvent); static;
    // Drops the calls that are still owed to the object's methods. Call it before freeing one.
    class procedure CancelNotifications(Target: TObject); static;
    // Where the first call looks for the native library, unless GX_LIBRARY is set.
    class procedure SetLibraryFolder(const Folder: string); static;
    // The most threads that a large copy uses. With 0, gx chooses.
    class procedure SetCopyThreads(Count: Integer); static;
    // Opens a named range on this thread, which NVTX profilers show.
    class procedure PushRange(const Name: string); static;
    class procedure PopRange; static;
    // The native objects that are alive, for finding leaks.
    class function HandleCount: Int64; static;
    // Those of the device with that Id, or by default their sums over all devices.
    class function Counters(const Device: string = ''): TGxCounters; static;
  end;

  // A 2D or 3D view of a buffer or texel array, which it keeps alive. Arrays hold it row by row.
  TGxRegion<T> = record
  private
    FBox: TGxBox;
  public
    // These share memory through a DLManagedTensorVersioned, or else a DLManagedTensor. NativeStream
    // is the CUstream on which the other library works.
    class function FromDLPack(const Gpu: IGxContext; Managed: Pointer; NativeStream: Pointer = nil;
      Versioned: Boolean = True): TGxRegion<T>; static;
    function ToDLPack(NativeStream: Pointer = nil; Versioned: Boolean = True): Pointer;
    class operator Implicit(const Region: TGxRegion<T>): TGxAnyBuffer;
    function Size: TGxDim3;
    function Part(X, Y, Width, Height: Int64): TGxRegion<T>; overload;
    function Part(const Origin, Extent: TGxDim3): TGxRegion<T>; overload;
    // Stride is the elements from one of the array's rows to the next, or 0 if they are packed.
    procedure CopyFrom(const Values: array of T; Stride: Int64 = 0); overload;
    procedure CopyTo(var Values: array of T; Stride: Int64 = 0);
    // With a stream, these only queue the work.
    procedure CopyFrom(const Source: TGxRegion<T>; const Stream: IGxStream = nil); overload;
    procedure Fill(Value: T; const Stream: IGxStream = nil);
    function ToArray: TArray<T>;
  end;

  // Elements that a kernel can reach. Copies of the record, and slices, share the memory, which is
  // freed with the last of them. Both sides of a copy must have the same length.
  //
  // No parameter here is a const T: Free Pascal for Win64 crashes on one that holds just a Single.
  TGxBuffer<T> = record
  private
    FMemory: IGxMemory;
    function Memory: IGxMemory;
  public
    // The memory is not cleared.
    class function Allocate(const Gpu: IGxContext; Length: Int64): TGxBuffer<T>; static;
    class function Upload(const Gpu: IGxContext; const Values: array of T): TGxBuffer<T>; static;
    // Rows of one length, or slices of such rows, one after another with no gaps.
    class function UploadDense(const Gpu: IGxContext;
      const Rows: array of TArray<T>): TGxBuffer<T>; static;
    class function UploadDense3D(const Gpu: IGxContext;
      const Slices: array of TArray<TArray<T>>): TGxBuffer<T>; static;
    // Wraps memory that another library owns.
    class function Borrow(const Gpu: IGxContext; Start: UInt64;
      Length: Int64): TGxBuffer<T>; static;
    // A __device__ or __constant__ variable.
    class function OfSymbol(const Module: IGxModule; const Name: string): TGxBuffer<T>; static;
    // Takes a buffer from OpenGL, until Release.
    class function Map(const Resource: IGxGLResource): TGxBuffer<T>; static;
    // Takes over a DLPack tensor that has no gaps. TGxRegion says more.
    class function FromDLPack(const Gpu: IGxContext; Managed: Pointer; NativeStream: Pointer = nil;
      Versioned: Boolean = True): TGxBuffer<T>; static;
    class operator Implicit(const Buffer: TGxBuffer<T>): TGxArg; inline;
    class operator Implicit(const Buffer: TGxBuffer<T>): TGxAnyBuffer;
    function ToDLPack(NativeStream: Pointer = nil; Versioned: Boolean = True): Pointer;

    function Count: Int64;
    function Address: UInt64;
    function Slice(Start, Length: Int64): TGxBuffer<T>;
    // The elements as packed rows and slices.
    function AsRegion(Width, Height: Int64; Depth: Int64 = 1): TGxRegion<T>;
    // A 1D texture, for tex1Dfetch.
    function CreateTexture(const Sampler: TGxSampler): IGxTexture;

    function ToArray: TArray<T>;
    procedure CopyFrom(const Values: array of T); overload;
    procedure CopyTo(var Values: array of T);
    // With a stream, these only queue the work. The source may be on another device.
    procedure CopyFrom(const Source: TGxBuffer<T>; const Stream: IGxStream = nil); overload;
    procedure Fill(Value: T; const Stream: IGxStream = nil);
    // Likewise. The host memory must then stay valid and untouched until the stream is done.
    procedure CopyFromPointer(Source: Pointer; Length: Int64; const Stream: IGxStream = nil);
    procedure CopyToPointer(Target: Pointer; Length: Int64; const Stream: IGxStream = nil);
    // Frees the whole allocation now, for all who share it. Queued work still runs safely.
    procedure Release;

    // Algorithms. Those that give a value wait for it. Those whose names end in To leave it in a
    // buffer, and can be recorded.

    // Sets each element to the expression of its index i, and of the inputs' elements x, y, z, w.
    procedure MapFrom(const Expression: TGxExpression; const Inputs: array of TGxAnyBuffer;
      const Stream: IGxStream = nil);
    function Sum(const Stream: IGxStream = nil): T;
    // Total has one element, which may be of a wider type.
    procedure SumTo(const Total: TGxAnyBuffer; const Stream: IGxStream = nil);
    // NaNs count only if there is nothing else.
    procedure MinMax(out Least, Most: T; const Stream: IGxStream = nil);
    procedure IndexOfMinMax(out Least, Most: Int64; const Stream: IGxStream = nil);
    // Each has two elements, or is None. Positions holds Int64s.
    procedure MinMaxTo(const Values, Positions: TGxAnyBuffer; const Stream: IGxStream = nil);
    // Combines Initial and all the elements, in order, by an associative expression of a and b.
    function Reduce(const Combine: TGxExpression; Initial: T; const Stream: IGxStream = nil): T;
    procedure ReduceTo(const Total: TGxBuffer<T>; const Combine: TGxExpression; Initial: T;
      const Stream: IGxStream = nil);
    // Running totals, each with its own element. With no expression, they are sums.
    function Scan(const Stream: IGxStream = nil): TGxBuffer<T>;
    procedure ScanTo(const Totals: TGxBuffer<T>; const Stream: IGxStream = nil); overload;
    procedure ScanTo(const Totals: TGxBuffer<T>; const Combine: TGxExpression;
      const Stream: IGxStream = nil); overload;
    // These start at Initial, and leave out their own element.
    procedure ExclusiveScanTo(const Totals: TGxBuffer<T>; Initial: T;
      const Stream: IGxStream = nil); overload;
    procedure ExclusiveScanTo(const Totals: TGxBuffer<T>; const Combine: TGxExpression; Initial: T;
      const Stream: IGxStream = nil); overload;
    // The elements x, at i, for which the expression holds, in order.
    function Where(const Condition: TGxExpression; const Stream: IGxStream = nil): TGxBuffer<T>;
    // Selected has room for all the elements, and SelectedCount holds one Int64.
    procedure WhereTo(const Selected: TGxBuffer<T>; const SelectedCount: TGxAnyBuffer;
      const Condition: TGxExpression; const Stream: IGxStream = nil);
    // In place. Equal keys keep their order, and a buffer of values moves with them.
    procedure Sort(Descending: Boolean = False; const Stream: IGxStream = nil);
    procedure SortWith(const Values: TGxAnyBuffer; Descending: Boolean = False;
      const Stream: IGxStream = nil);
    // Counts the numbers from Least, up to but without Limit, in equal bins.
    function Histogram(Bins: Integer; Least, Limit: Double;
      const Stream: IGxStream = nil): TArray<Int64>;
    procedure HistogramTo(const Counts: TGxAnyBuffer; Least, Limit: Double;
      const Stream: IGxStream = nil);
    procedure FillUniform(Seed: UInt64; Least: Double = 0; Limit: Double = 1;
      const Stream: IGxStream = nil);
    procedure FillNormal(Seed: UInt64; Mean: Double = 0; Deviation: Double = 1;
      const Stream: IGxStream = nil);
  end;

  // Host memory that kernels can reach, and that streams copy at the bus's speed.
  TGxHostBuffer<T> = record
  public type
    PElement = ^T;
  private
    FMemory: IGxMemory;
    function AddressOf(Index: Int64): PElement;
    function GetItem(Index: Int64): T;
    procedure SetItem(Index: Int64; Value: T);
  public
    class function Allocate(const Gpu: IGxContext; Length: Int64;
      Kind: TGxHostKind = TGxHostKind.Pinned): TGxHostBuffer<T>; static;
    // Pins an array in place, and keeps it alive.
    class function Pin(const Gpu: IGxContext; const Values: TArray<T>): TGxHostBuffer<T>; static;
    // Pins memory that must outlive the buffer.
    class function PinPointer(const Gpu: IGxContext; Start: Pointer;
      Length: Int64): TGxHostBuffer<T>; static;
    class operator Implicit(const Host: TGxHostBuffer<T>): TGxArg;

    function Count: Int64;
    function Data: PElement;
    // The same memory, for copies, slices and regions.
    function Buffer: TGxBuffer<T>;
    // Waits for the work that uses it, and frees the memory now.
    procedure Release;
    property Items[Index: Int64]: T read GetItem write SetItem; default;
  end;

  // Rows that are each aligned as kernels and textures want.
  TGxPitchedBuffer<T> = record
  private
    FMemory: IGxMemory;
    FRegion: TGxRegion<T>;
    FPitch: UInt64;
  public
    class function Allocate(const Gpu: IGxContext; Width, Height: Int64;
      Depth: Int64 = 1): TGxPitchedBuffer<T>; static;
    class operator Implicit(const Buffer: TGxPitchedBuffer<T>): TGxArg;
    class operator Implicit(const Buffer: TGxPitchedBuffer<T>): TGxAnyBuffer;
    function Address: UInt64;
    // A 2D texture over all the rows.
    function CreateTexture(const Sampler: TGxSampler): IGxTexture;
    procedure Release;
    // The bytes from one row to the next.
    property Pitch: UInt64 read FPitch;
    property Region: TGxRegion<T> read FRegion;
  end;

  // A CUDA array. T is an 8, 16 or 32-bit integer, a TGxHalf or a Single, or 2 or 4 of one of them.
  // Layers and a cube's faces are its slices. The region and surfaces reach level 0 of a mipmap.
  TGxTexelArray<T> = record
  private
    FContext: IGxContext;
    FTexels: IGxOwner;
    FRegion: TGxRegion<T>;
  public
    // Leave Height out for 1D, and Depth for 2D.
    class function Allocate(const Gpu: IGxContext; Width: Int64; Height: Int64 = 0;
      Depth: Int64 = 0): TGxTexelArray<T>; static;
    // For tex2DLod and its like, by default with every level that fits. Fill each Level.
    class function AllocateMipmapped(const Gpu: IGxContext; Width: Int64; Height: Int64 = 0;
      Depth: Int64 = 0; LevelCount: Integer = MaxInt): TGxTexelArray<T>; static;
    // For tex2DLayered, or with a Height of 0, tex1DLayered.
    class function AllocateLayered(const Gpu: IGxContext; Width, Height, Layers: Int64;
      LevelCount: Integer = 1): TGxTexelArray<T>; static;
    // For texCubemap, or with layers, texCubemapLayered. The faces are +x, -x, +y, -y, +z and -z.
    class function AllocateCube(const Gpu: IGxContext; Side: Int64; Layers: Integer = 0;
      LevelCount: Integer = 1): TGxTexelArray<T>; static;
    // Takes a texture from OpenGL, until Release.
    class function Map(const Resource: IGxGLResource): TGxTexelArray<T>; static;
    function Levels: Integer;
    // One level of a mipmap, counted from 0, which keeps its memory alive.
    function Level(Index: Integer): TGxTexelArray<T>;
    function CreateTexture(const Sampler: TGxSampler): IGxTexture;
    function CreateSurface: IGxSurface;
    // Its textures and surfaces stay valid, unless it was mapped.
    procedure Release;
    property Region: TGxRegion<T> read FRegion;
  end;

  // The same bytes as elements of another type, of which they must be a whole number.
  TGxView<TFrom, TTo> = record
    class function OfBuffer(const Source: TGxBuffer<TFrom>): TGxBuffer<TTo>; static;
  end;

  // Copies that make each number Value * Scale + Offset, where a Scale of 0 means 1. Integers round
  // and saturate. Only the narrower type crosses the bus.
  TGxConvert<THost, TDevice> = record
    class function Upload(const Gpu: IGxContext; const Values: array of THost; Scale: Double = 1;
      Offset: Double = 0): TGxBuffer<TDevice>; static;
    class function Download(const Source: TGxBuffer<TDevice>; Scale: Double = 1;
      Offset: Double = 0): TArray<THost>; static;
    class procedure ToDevice(const Target: TGxBuffer<TDevice>; Source: Pointer; Length: Int64;
      Scale: Double = 1; Offset: Double = 0); static;
    class procedure ToHost(const Source: TGxBuffer<TDevice>; Target: Pointer; Length: Int64;
      Scale: Double = 1; Offset: Double = 0); static;
    // The host's rows start Pitch bytes apart. With a stream, these only queue the work, and the
    // host memory must stay valid and untouched until the stream is done.
    class procedure ToRegion(const Target: TGxRegion<TDevice>; Source: Pointer; Pitch: Int64;
      Scale: Double = 1; Offset: Double = 0; const Stream: IGxStream = nil); static;
    class procedure FromRegion(const Source: TGxRegion<TDevice>; Target: Pointer; Pitch: Int64;
      Scale: Double = 1; Offset: Double = 0; const Stream: IGxStream = nil); static;
  end;

  // Data that stays on the device between launches. It keeps no reference to the host's copy.
  TGxMirror<T> = record
  private
    FMirror: IGxMirror;
  public
    // Lays Value out for the kernel's parameter, counted from 0. The mirror can then be passed for
    // any parameter of that type.
    class function Upload(const Kernel: IGxKernel; Parameter: Integer;
      Value: T): TGxMirror<T>; static;
    class operator Implicit(const Mirror: TGxMirror<T>): TGxArg;
    // Replaces the device's data. Arrays may have new lengths.
    procedure Push(Value: T);
    // The arrays in Value must have the lengths that were last pushed.
    procedure Pull(var Value: T);
    // These copy one field of Value, by the kernel's name for it, such as 'dt' or 'mesh.points'. The
    // rest keeps its state. No array may have changed its length.
    procedure PushField(const Field: string; Value: T);
    procedure PullField(const Field: string; var Value: T);
    procedure Release;
  end;

const
  GxAllCpuChecks = [Low(TGxCpuCheck)..High(TGxCpuCheck)];

// At least so many threads, in blocks that suit the kernel, which must ignore those past the end.
function GxGrid(Width: Int64; Height: Int64 = 1; Depth: Int64 = 1): TGxGrid;
// Exactly so many blocks of so many threads. Each is a number or a GxDim.
function GxBlocks(const Blocks, Threads: TGxDim3): TGxGrid;
function GxDim(X, Y: Int64; Z: Int64 = 1): TGxDim3;
// For an expression that has named values: GxExpression('x > limit').WithValue('limit', 0.5).
function GxExpression(const Text: string): TGxExpression;

implementation

uses
  Gx.Raw, Gx.Callbacks, Gx.Warnings, Gx.Modules, Gx.Contexts;

{$I Gx.Library.inc}
{$I Gx.Buffers.inc}
{$I Gx.Algorithms.inc}
{$I Gx.Shapes.inc}
{$I Gx.Mirrors.inc}
{$I Gx.Tensors.inc}

end.
