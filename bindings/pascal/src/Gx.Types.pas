// The plain values of the API: options and descriptions.
unit Gx.Types;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx.Errors;

type
  TGxDim3 = record
    X, Y, Z: Int64;
    class operator Implicit(Width: Int64): TGxDim3;
  end;

  TGxDeviceInfo = record
    Id: string; // What TGx.Open takes: 'cuda:0', 'cpu:1'.
    Name: string;
    IsGpu: Boolean;
    TotalBytes: Int64;
    Architecture: Integer; // 90 for compute capability 9.0.
    Multiprocessors: Integer;
    WarpSize: Integer;
    MaxThreadsPerBlock: Integer;
    MaxBlock, MaxGrid: TGxDim3;
    MaxSharedBytes: Integer;
  end;

  TGxMemoryInfo = record
    FreeBytes, TotalBytes: Int64;
    LiveBytes, LiveAllocations: Int64; // What this context has allocated and not freed.
  end;

  // All but the first count up from the start of the process.
  TGxCounters = record
    MemoryBytes: Int64; // In use on the device: buffers, arrays, mirrors and scratch.
    UploadedBytes, DownloadedBytes: Int64;
    CopiedBytes: Int64; // Within a device, or to it from a peer.
    Launches: Int64; // With those of gx's own kernels, and of each replay of a graph.
    CacheHits, CacheMisses: Int64; // Of compiles and links, for any device.
  end;

  // What gx found on this machine. A problem says what was tried, and what to do.
  TGxInstallation = record
    DriverVersion: Integer; // 13000 for CUDA 13.0; 0 with no usable driver.
    DriverPath, DriverProblem: string;
    CompilerVersion: Integer;
    CompilerPath, CompilerProblem: string;
    Architectures: TArray<Integer>;
    IncludeFolder, CacheFolder: string;
    CacheLimitBytes: Int64;
  end;

  TGxKernelInfo = record
    MaxThreadsPerBlock, Registers, LocalBytes, StaticSharedBytes, MaxDynamicSharedBytes: Integer;
  end;

  TGxHeader = record
    Name: string; // As #include spells it.
    Text: string;
  end;

  // Start from Default(TGxCompileOptions).
  TGxCompileOptions = record
    Name: string; // What messages call source held in memory.
    Options: TArray<string>; // For NVRTC, such as '--use_fast_math'.
    Defines: TArray<string>; // 'NAME' or 'NAME=value'.
    IncludeFolders: TArray<string>;
    Instantiations: TArray<string>; // Template kernels, such as 'scale<float>'.
    Headers: TArray<TGxHeader>;
    NoCache: Boolean;
    Relocatable: Boolean; // For a program that is to be linked with others.
    AsWritten: Boolean; // Host code is an error, and is not set aside.
    procedure AddHeader(const HeaderName, Text: string);
  end;

  TGxInputKind = (Path, Source, Image);

  TGxLinkInput = record
    Kind: TGxInputKind;
    Name: string;
    Data: TBytes;
    // Source if the path ends in .cu, else an image.
    class function FromFile(const Path: string): TGxLinkInput; static;
    class function FromSource(const InputName, Source: string): TGxLinkInput; static;
    // PTX, a cubin, a fatbin, an object, a library or a .gxm file.
    class function FromImage(const InputName: string; const Image: TBytes): TGxLinkInput; static;
  end;

  // These enumerations keep the order of their constants in gx.h.
  TGxHostKind = (Pinned, Mapped, Managed);
  TGxGLAccess = (ReadWrite, ReadOnly, WriteDiscard);
  TGxAddressMode = (Clamp, Wrap, Mirror, Border);
  TGxSignatureLevel = (None, Sizes, Kinds, Full);
  TGxLayoutKind = (Opaque, Number, Pointer, FixedArray, Struct, Texture, Surface, Bits);
  TGxNumber = (None, Bool, Char, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float16,
    BFloat16, Float32, Float64);

  // What a device sets aside for each thread's recursion, for malloc and new, and for printf.
  TGxLimit = (Stack, Heap, Printf);

  // What the CPU device can look for in kernels. See the manual's page on testing them.
  TGxCpuCheck = (Races, WarpSynchronous, Unset, Streams, Overruns, Barriers);
  TGxCpuChecks = set of TGxCpuCheck;

  // Start from Default(TGxSampler).
  TGxSampler = record
    LinearFilter: Boolean; // Integer texels need NormalizedRead for it.
    NormalizedCoordinates: Boolean; // Mipmaps need it, and Wrap and Mirror clamp without it.
    NormalizedRead: Boolean; // 8 and 16-bit integers read as floats up to 1.
    AddressModes: array[0..2] of TGxAddressMode;
    BorderColor: array[0..3] of Single;
    BlendLevels: Boolean; // Blends a mipmap's two nearest levels.
    LevelBias, MinLevel: Single;
    MaxLevel: Single; // 0 means the last.
  end;

  // Where a handler runs. The main thread runs it from its message loop, or in CheckSynchronize.
  TGxThread = (Background, Main);

  // Error is nil if all went well. It is freed when the handler returns.
  TGxDoneEvent = procedure(Error: EGxError) of object;
  TGxWarningEvent = procedure(const Text: string) of object;

function Dim3(X, Y, Z: Int64): TGxDim3;

implementation

function Dim3(X, Y, Z: Int64): TGxDim3;
begin
  Result.X := X;
  Result.Y := Y;
  Result.Z := Z;
end;

class operator TGxDim3.Implicit(Width: Int64): TGxDim3;
begin
  Result := Dim3(Width, 1, 1);
end;

procedure TGxCompileOptions.AddHeader(const HeaderName, Text: string);
begin
  SetLength(Headers, Length(Headers) + 1);
  Headers[High(Headers)].Name := HeaderName;
  Headers[High(Headers)].Text := Text;
end;

class function TGxLinkInput.FromFile(const Path: string): TGxLinkInput;
begin
  Result := FromImage(Path, nil);
  Result.Kind := TGxInputKind.Path;
end;

class function TGxLinkInput.FromSource(const InputName, Source: string): TGxLinkInput;
begin
  Result := FromImage(InputName, BytesOf(ToUtf8(Source)));
  Result.Kind := TGxInputKind.Source;
end;

class function TGxLinkInput.FromImage(const InputName: string; const Image: TBytes): TGxLinkInput;
begin
  Result.Kind := TGxInputKind.Image;
  Result.Name := InputName;
  Result.Data := Image;
end;

end.
