// The objects of gx. Each is released with its last reference, in any order, on any thread.
unit Gx.Api;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}SysUtils, Classes{$ELSE}System.SysUtils, System.Classes{$ENDIF},
  Gx.Raw, Gx.Errors, Gx.Types, Gx.Values, Gx.Arguments;

type
  IGxObject = interface
    // The handle of the C ABI, for Gx.Raw.
    function Handle: Pointer;
  end;

  IGxLayout = interface;
  IGxEvent = interface;
  IGxGraph = interface;

  // A parameter, or a struct's field.
  TGxMember = record
    Name: string;
    Offset: Int64;
    Layout: IGxLayout;
  end;

  // A type as the kernel sees it.
  IGxLayout = interface
    function Kind: TGxLayoutKind;
    function Number: TGxNumber;
    function Name: string;
    function Size: Int64;
    function Alignment: Int64;
    // What a pointer points to or an array holds; else nil.
    function Element: IGxLayout;
    function ElementIsConst: Boolean;
    function ElementCount: Int64;
    function Fields: TArray<TGxMember>;
  end;

  TGxSignature = record
    Name: string; // As in C++.
    Symbol: string; // As the driver knows it.
    Text: string; // 'saxpy(int n, float a, const float* x, float* y)'
    Level: TGxSignatureLevel;
    Parameters: TArray<TGxMember>;
  end;

  // A queue of work. It comes after the plain calls made before it; they do not wait for it.
  IGxStream = interface(IGxObject)
    procedure Synchronize;
    function IsDone: Boolean;
    // Makes later work wait for the event's last recording.
    procedure WaitFor(const Event: IGxEvent);
    // Calls the handler once, when the work queued so far has ended: by default on gx's own thread.
    procedure Notify(const Handler: TGxDoneEvent); overload;
    procedure Notify(const Handler: TGxDoneEvent; Thread: TGxThread); overload;
    // Until EndGraph or CancelGraph, launches, copies and fills are recorded and not run.
    procedure BeginGraph;
    function EndGraph: IGxGraph;
    procedure CancelGraph;
    // The CUstream, for good. Each later plain call and free then costs an event.
    function NativeHandle: Pointer;
    // Gives the CUstream to another CUDA library, and makes the context current on this thread. What
    // it queues until TakeBack comes after gx's earlier work, and before its later work and frees.
    function Lend: Pointer;
    // With Overlap, later plain calls do not wait for that work.
    procedure TakeBack(Overlap: Boolean = False);
  end;

  // In all that follows, a nil stream is the default stream.
  IGxEvent = interface(IGxObject)
    procedure RecordOn(const Stream: IGxStream = nil);
    procedure Synchronize;
    function IsDone: Boolean;
    procedure Notify(const Handler: TGxDoneEvent); overload;
    procedure Notify(const Handler: TGxDoneEvent; Thread: TGxThread); overload;
    // Waits for both events.
    function MillisecondsSince(const Start: IGxEvent): Double;
  end;

  IGxGraph = interface(IGxObject)
    procedure Launch(const Stream: IGxStream = nil);
    function LaunchCount: Integer;
    // Gives a recorded launch, counted from 0, new arguments for later replays.
    procedure SetArguments(Index: Integer; const Arguments: array of TGxArg);
    procedure SetRawArguments(Index: Integer; const Params: array of Pointer);
  end;

  // How many threads a launch has, and how they run. GxGrid and GxBlocks make one.
  TGxGrid = record
    Config: gx_launch_config;
    function WithBlock(const Threads: TGxDim3): TGxGrid;
    // For a kernel with no __cluster_dims__. A covering grid is rounded up to whole clusters.
    function WithCluster(const Blocks: TGxDim3): TGxGrid;
    function WithSharedBytes(Bytes: Int64): TGxGrid;
    // The grid does not keep the stream alive.
    function OnStream(const Stream: IGxStream): TGxGrid;
    // All blocks run at once, so that the grid can synchronise.
    function Cooperative: TGxGrid;
    // Skips the checks of addresses, limits and element types.
    function Unchecked: TGxGrid;
  end;

  IGxKernel = interface(IGxObject)
    // Checks the arguments and queues a launch. It copies nothing, so it refuses host arrays.
    procedure Launch(const Grid: TGxGrid; const Arguments: array of TGxArg);
    // Uploads host data, launches, waits, and copies back what is not behind a pointer to const.
    procedure Run(const Grid: TGxGrid; const Arguments: array of TGxArg);
    // The same, but it returns after the upload, and calls the handler once the data is back. Leave
    // the data untouched until then, or until TGx.CancelNotifications, which stops the copy back.
    procedure RunAsync(const Grid: TGxGrid; const Arguments: array of TGxArg;
      const Handler: TGxDoneEvent; Thread: TGxThread = TGxThread.Background);
    // As cuLaunchKernel: each entry points to an argument's value. Types are not checked.
    procedure LaunchRaw(const Grid: TGxGrid; const Params: array of Pointer);
    function Signature: TGxSignature;
    function Info: TGxKernelInfo;
    // The block size that fills the device best.
    function SuggestBlock(SharedBytes: Integer = 0): Integer;
    // How many such blocks one multiprocessor runs at once.
    function Occupancy(Threads: Integer; SharedBytes: Integer = 0): Integer;
  end;

  IGxCompiled = interface(IGxObject)
    // The warnings of the compiler and the linker.
    function Log: string;
    function IsFromCache: Boolean;
    function Signatures: TArray<TGxSignature>;
  end;

  // Compiled code that is on no device.
  IGxProgram = interface(IGxCompiled)
    // The bytes of its .gxm file.
    function Image: TBytes;
  end;

  IGxContext = interface;
  IGxTexture = interface;
  IGxSurface = interface;

  IGxModule = interface(IGxCompiled)
    function Context: IGxContext;
    // Takes a plain C++ name, 'name(int*)' for an overload, 'name<float>' or a mangled symbol.
    function GetKernel(const Name: string): IGxKernel;
    // Sets a __constant__, __device__ or __managed__ variable, checked and converted as a launch's
    // argument is. Until the variable's next write, the module keeps a buffer or texture alive.
    procedure WriteSymbol(const Name: string; const Value: TGxArg); overload;
    // Target is a TGxArg.Ref, or an array of the variable's length.
    procedure ReadSymbol(const Name: string; const Target: TGxArg); overload;
    // These copy bytes, unchecked. Bytes must be the variable's size.
    procedure WriteSymbol(const Name: string; const Data; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; out Data; Bytes: Int64); overload;
    // Here Bytes must be the array's size. Without these, its reference would be taken for Data.
    procedure WriteSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64); overload;
    procedure WriteSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64); overload;
    procedure WriteSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64); overload;
    // Binds a reference such as 'texture<float, 2> image;'. The module keeps what is bound alive.
    procedure Bind(const Name: string; const Texture: IGxTexture); overload;
    procedure Bind(const Name: string; const Surface: IGxSurface); overload;
    property Kernels[const Name: string]: IGxKernel read GetKernel; default;
  end;

  // Either Module or Error is nil. The error is freed when the handler returns.
  TGxModuleEvent = procedure(const Module: IGxModule; Error: EGxError) of object;

  IGxTexture = interface(IGxArgument)
    // The cudaTextureObject_t, for LaunchRaw.
    function NativeHandle: UInt64;
  end;

  IGxSurface = interface(IGxArgument)
    function NativeHandle: UInt64;
  end;

  // An OpenGL buffer or texture, for TGxBuffer.Map or TGxTexelArray.Map. The OpenGL context must be
  // current when it is made, mapped and released.
  IGxGLResource = interface(IGxObject)
    function Context: IGxContext;
  end;

  IGxContext = interface(IGxObject)
    function Info: TGxDeviceInfo;
    // Reads any CUdevice_attribute.
    function Attribute(Id: Integer): Integer;
    function Memory: TGxMemoryInfo;
    // Waits for all of the context's streams.
    procedure Synchronize;
    // Turns the checks of addresses, limits and element types on or off.
    procedure SetChecks(Enabled: Boolean);

    function Compile(const Source: string): IGxModule; overload;
    function Compile(const Source: string; const Options: TGxCompileOptions): IGxModule; overload;
    function CompileFile(const Path: string): IGxModule; overload;
    function CompileFile(const Path: string; const Options: TGxCompileOptions): IGxModule; overload;
    function Link(const Inputs: array of TGxLinkInput): IGxModule; overload;
    function Link(const Inputs: array of TGxLinkInput;
      const Options: TGxCompileOptions): IGxModule; overload;
    // These take PTX, a cubin, a fatbin or a .gxm file, and need no NVRTC.
    function Load(const Image: array of Byte): IGxModule;
    function LoadFile(const Path: string): IGxModule;
    // A stream is read from its position to its end. Source may be in any encoding that a file may.
    function CompileStream(Source: TStream): IGxModule; overload;
    function CompileStream(Source: TStream; const Options: TGxCompileOptions): IGxModule; overload;
    function LoadStream(Image: TStream): IGxModule;
    // Name is that of an RCDATA resource.
    function CompileResource(const Name: string): IGxModule; overload;
    function CompileResource(const Name: string;
      const Options: TGxCompileOptions): IGxModule; overload;
    function LoadResource(const Name: string): IGxModule;

    function DefaultStream: IGxStream;
    // Lower priorities go first.
    function CreateStream(Priority: Integer = 0): IGxStream;
    // Wraps a CUstream, which must outlive the result.
    function BorrowStream(Native: Pointer): IGxStream;
    function CreateEvent(Timed: Boolean = True): IGxEvent;

    function RegisterGLBuffer(Buffer: UInt32;
      Access: TGxGLAccess = TGxGLAccess.ReadWrite): IGxGLResource;
    // Target is OpenGL's, such as GL_TEXTURE_2D.
    function RegisterGLTexture(Texture, Target: UInt32;
      Access: TGxGLAccess = TGxGLAccess.ReadWrite): IGxGLResource;

    function CanAccessPeer(const Peer: IGxContext): Boolean;
    // Lets this context's kernels use the memory of the peer's device.
    procedure EnablePeerAccess(const Peer: IGxContext);
    // The CUcontext.
    function NativeHandle: Pointer;
    // Makes the context current on this thread, for another CUDA library, until PopCurrent.
    procedure PushCurrent;
    procedure PopCurrent;

    // In bytes. A device's contexts share its limits, and it may round them.
    function Limit(Which: TGxLimit): Int64;
    // Set the heap and the printf buffer before the first kernel that uses them.
    procedure SetLimit(Which: TGxLimit; Bytes: Int64);

    // A CPU device's contexts share its checks and its timeout, which hold for the work and memory
    // that follow. A GPU has neither, and ignores what is set. A finding is a fault.
    function CpuChecks: TGxCpuChecks;
    procedure SetCpuChecks(Checks: TGxCpuChecks);
    // How long a launch may run. 0 is no limit.
    function CpuTimeout: Cardinal;
    procedure SetCpuTimeout(Milliseconds: Cardinal);

    // Why a fault has ended the device's use, or '' if none has. It does not wait.
    function Fault: string;
    // Calls the handler once, when a call has met a fault: by default on gx's own thread.
    procedure NotifyFault(const Handler: TGxDoneEvent); overload;
    procedure NotifyFault(const Handler: TGxDoneEvent; Thread: TGxThread); overload;

    // These compile on a new thread, and then call the handler.
    procedure CompileAsync(const Source: string; const Options: TGxCompileOptions;
      const Handler: TGxModuleEvent; Thread: TGxThread = TGxThread.Background);
    procedure CompileFileAsync(const Path: string; const Options: TGxCompileOptions;
      const Handler: TGxModuleEvent; Thread: TGxThread = TGxThread.Background);
  end;

// Nil gives the null handle, which the library either refuses or takes for the default.
function HandleOf(const Instance: IGxObject): Pointer;
function CoveringGrid(const Threads: TGxDim3): TGxGrid;
function ExactGrid(const Blocks, Threads: TGxDim3): TGxGrid;

implementation

function HandleOf(const Instance: IGxObject): Pointer;
begin
  if Instance = nil then
    Exit(nil);
  Result := Instance.Handle;
end;

// The library reads a y or z of 0 as 1, so an empty size is given to it as an x of 0.
function EffectiveWidth(const Size: TGxDim3): Int64;
begin
  if (Size.X < 0) or (Size.Y < 0) or (Size.Z < 0) then
    Refuse(GX_ERROR_ARGUMENT, 'The launch size %d x %d x %d is negative.',
      [Size.X, Size.Y, Size.Z]);
  if (Size.Y = 0) or (Size.Z = 0) then
    Exit(0);
  Result := Size.X;
end;

procedure StoreSize(var Target: array of UInt32; const Size: TGxDim3);
begin
  Target[0] := ToUInt32(EffectiveWidth(Size));
  Target[1] := ToUInt32(Size.Y);
  Target[2] := ToUInt32(Size.Z);
end;

function EmptyGrid: TGxGrid;
begin
  Result := Default(TGxGrid);
  Result.Config.struct_size := SizeOf(gx_launch_config);
end;

function CoveringGrid(const Threads: TGxDim3): TGxGrid;
begin
  Result := EmptyGrid;
  Result.Config.flags := GX_LAUNCH_COVER;
  Result.Config.threads[0] := EffectiveWidth(Threads);
  Result.Config.threads[1] := Threads.Y;
  Result.Config.threads[2] := Threads.Z;
end;

function ExactGrid(const Blocks, Threads: TGxDim3): TGxGrid;
begin
  Result := EmptyGrid;
  StoreSize(Result.Config.grid, Blocks);
  StoreSize(Result.Config.block, Threads);
end;

function TGxGrid.WithBlock(const Threads: TGxDim3): TGxGrid;
begin
  Result := Self;
  StoreSize(Result.Config.block, Threads);
end;

function TGxGrid.WithCluster(const Blocks: TGxDim3): TGxGrid;
begin
  Result := Self;
  StoreSize(Result.Config.cluster, Blocks);
end;

function TGxGrid.WithSharedBytes(Bytes: Int64): TGxGrid;
begin
  Result := Self;
  Result.Config.shared_bytes := ToUInt32(Bytes);
end;

function TGxGrid.OnStream(const Stream: IGxStream): TGxGrid;
begin
  Result := Self;
  Result.Config.stream := HandleOf(Stream);
end;

function TGxGrid.Cooperative: TGxGrid;
begin
  Result := Self;
  Result.Config.flags := Config.flags or GX_LAUNCH_COOPERATIVE;
end;

function TGxGrid.Unchecked: TGxGrid;
begin
  Result := Self;
  Result.Config.flags := Config.flags or GX_LAUNCH_UNCHECKED;
end;

end.
