// Devices and contexts.
unit Gx.Contexts;

{$I Gx.Settings.inc}

interface

uses
  Gx.Types, Gx.Api;

function OpenContext(const Device: string): IGxContext;
function ListDevices: TArray<TGxDeviceInfo>;
function FindInstallation: TGxInstallation;
function ReadCounters(const Device: string): TGxCounters;

implementation

uses
  {$IFDEF FPC}SysUtils, Classes{$ELSE}System.SysUtils, System.Classes{$ENDIF},
  Gx.Raw, Gx.Errors, Gx.Handles, Gx.Callbacks, Gx.Streams, Gx.Modules, Gx.Sources;

type
  TGxContext = class(TGxOwner, IGxContext)
    function Info: TGxDeviceInfo;
    function Attribute(Id: Integer): Integer;
    function Memory: TGxMemoryInfo;
    procedure Synchronize;
    procedure SetChecks(Enabled: Boolean);
    function Compile(const Source: string): IGxModule; overload;
    function Compile(const Source: string; const Options: TGxCompileOptions): IGxModule; overload;
    function CompileFile(const Path: string): IGxModule; overload;
    function CompileFile(const Path: string; const Options: TGxCompileOptions): IGxModule; overload;
    function Link(const Inputs: array of TGxLinkInput): IGxModule; overload;
    function Link(const Inputs: array of TGxLinkInput;
      const Options: TGxCompileOptions): IGxModule; overload;
    function Load(const Image: array of Byte): IGxModule;
    function LoadFile(const Path: string): IGxModule;
    function CompileStream(Source: TStream): IGxModule; overload;
    function CompileStream(Source: TStream; const Options: TGxCompileOptions): IGxModule; overload;
    function LoadStream(Image: TStream): IGxModule;
    function CompileResource(const Name: string): IGxModule; overload;
    function CompileResource(const Name: string;
      const Options: TGxCompileOptions): IGxModule; overload;
    function LoadResource(const Name: string): IGxModule;
    function DefaultStream: IGxStream;
    function CreateStream(Priority: Integer): IGxStream;
    function BorrowStream(Native: Pointer): IGxStream;
    function CreateEvent(Timed: Boolean): IGxEvent;
    function RegisterGLBuffer(Buffer: UInt32; Access: TGxGLAccess): IGxGLResource;
    function RegisterGLTexture(Texture, Target: UInt32; Access: TGxGLAccess): IGxGLResource;
    function CanAccessPeer(const Peer: IGxContext): Boolean;
    procedure EnablePeerAccess(const Peer: IGxContext);
    function NativeHandle: Pointer;
    procedure PushCurrent;
    procedure PopCurrent;
    function Limit(Which: TGxLimit): Int64;
    procedure SetLimit(Which: TGxLimit; Bytes: Int64);
    function CpuChecks: TGxCpuChecks;
    procedure SetCpuChecks(Checks: TGxCpuChecks);
    function CpuTimeout: Cardinal;
    procedure SetCpuTimeout(Milliseconds: Cardinal);
    function Fault: string;
    procedure NotifyFault(const Handler: TGxDoneEvent); overload;
    procedure NotifyFault(const Handler: TGxDoneEvent; Thread: TGxThread); overload;
    procedure CompileAsync(const Source: string; const Options: TGxCompileOptions;
      const Handler: TGxModuleEvent; Thread: TGxThread);
    procedure CompileFileAsync(const Path: string; const Options: TGxCompileOptions;
      const Handler: TGxModuleEvent; Thread: TGxThread);
  end;

  TGxGLResource = class(TGxOwner, IGxGLResource)
  private
    FContext: IGxContext;
  public
    constructor Create(const Owner: IGxContext; Resource: gx_gl_resource);
    function Context: IGxContext;
  end;

function OpenContext(const Device: string): IGxContext;
var
  Name: RawByteString;
  Context: gx_context;
begin
  GxLoad;
  Name := ToUtf8(Device);
  // An empty string's pointer is nil, which asks for the default device.
  Check(gx_context_create(Pointer(Name), Context));
  Result := TGxContext.Create(Context, @gx_context_release);
end;

function BlankDeviceInfo: gx_device_info;
begin
  Result := Default(gx_device_info);
  Result.struct_size := SizeOf(Result);
end;

function ReadDeviceInfo(const Raw: gx_device_info): TGxDeviceInfo;
begin
  Result.Id := FromUtf8(Raw.id);
  Result.Name := FromUtf8(Raw.name);
  Result.IsGpu := Raw.is_gpu <> 0;
  Result.TotalBytes := Raw.total_bytes;
  Result.Architecture := Raw.architecture;
  Result.Multiprocessors := Raw.multiprocessors;
  Result.WarpSize := Raw.warp_size;
  Result.MaxThreadsPerBlock := Raw.max_threads_per_block;
  Result.MaxBlock := Dim3(Raw.max_block[0], Raw.max_block[1], Raw.max_block[2]);
  Result.MaxGrid := Dim3(Raw.max_grid[0], Raw.max_grid[1], Raw.max_grid[2]);
  Result.MaxSharedBytes := Raw.max_shared_bytes;
end;

function ListDevices: TArray<TGxDeviceInfo>;
var
  Count: UInt32;
  Raw: gx_device_info;
  I: Integer;
begin
  GxLoad;
  Check(gx_device_count(Count));
  Result := nil;
  SetLength(Result, Count);
  for I := 0 to High(Result) do
  begin
    Raw := BlankDeviceInfo;
    Check(gx_device_get_info(I, @Raw));
    Result[I] := ReadDeviceInfo(Raw);
  end;
end;

function FindInstallation: TGxInstallation;
var
  Raw: gx_installation;
begin
  GxLoad;
  Raw := Default(gx_installation);
  Raw.struct_size := SizeOf(Raw);
  Check(gx_get_installation(@Raw));
  Result.DriverVersion := Raw.driver_version;
  Result.DriverPath := FromUtf8(Raw.driver_path);
  Result.DriverProblem := FromUtf8(Raw.driver_problem);
  Result.CompilerVersion := Raw.compiler_version;
  Result.CompilerPath := FromUtf8(Raw.compiler_path);
  Result.CompilerProblem := FromUtf8(Raw.compiler_problem);
  SetLength(Result.Architectures, Raw.architecture_count);
  Move(Raw.architectures^, Pointer(Result.Architectures)^, Raw.architecture_count * SizeOf(UInt32));
  Result.IncludeFolder := FromUtf8(Raw.include_folder);
  Result.CacheFolder := FromUtf8(Raw.cache_folder);
  Result.CacheLimitBytes := Int64(Raw.cache_limit_bytes);
end;

function ReadCounters(const Device: string): TGxCounters;
var
  Name: RawByteString;
  Raw: gx_counters;
begin
  GxLoad;
  Name := ToUtf8(Device);
  Raw := Default(gx_counters);
  Raw.struct_size := SizeOf(Raw);
  Check(gx_get_counters(Pointer(Name), @Raw));
  Result.MemoryBytes := Raw.memory_bytes;
  Result.UploadedBytes := Raw.uploaded_bytes;
  Result.DownloadedBytes := Raw.downloaded_bytes;
  Result.CopiedBytes := Raw.copied_bytes;
  Result.Launches := Raw.launches;
  Result.CacheHits := Raw.cache_hits;
  Result.CacheMisses := Raw.cache_misses;
end;

function TGxContext.Info: TGxDeviceInfo;
var
  Raw: gx_device_info;
begin
  Raw := BlankDeviceInfo;
  Check(gx_context_get_info(FHandle, @Raw));
  Result := ReadDeviceInfo(Raw);
end;

function TGxContext.Attribute(Id: Integer): Integer;
begin
  Check(gx_context_get_attribute(FHandle, Id, Result));
end;

function TGxContext.Memory: TGxMemoryInfo;
var
  Raw: gx_memory_info;
begin
  Raw := Default(gx_memory_info);
  Raw.struct_size := SizeOf(Raw);
  Check(gx_context_get_memory(FHandle, @Raw));
  Result.FreeBytes := Raw.free_bytes;
  Result.TotalBytes := Raw.total_bytes;
  Result.LiveBytes := Raw.live_bytes;
  Result.LiveAllocations := Raw.live_allocations;
end;

procedure TGxContext.Synchronize;
begin
  Check(gx_synchronize(FHandle));
end;

procedure TGxContext.SetChecks(Enabled: Boolean);
begin
  Check(gx_context_set_checks(FHandle, Ord(Enabled)));
end;

function TGxContext.Compile(const Source: string): IGxModule;
begin
  Result := Compile(Source, Default(TGxCompileOptions));
end;

function TGxContext.Compile(const Source: string; const Options: TGxCompileOptions): IGxModule;
begin
  Result := CompileModule(Self, gx_module_compile, Source, Options);
end;

function TGxContext.CompileFile(const Path: string): IGxModule;
begin
  Result := CompileFile(Path, Default(TGxCompileOptions));
end;

function TGxContext.CompileFile(const Path: string; const Options: TGxCompileOptions): IGxModule;
begin
  Result := CompileModule(Self, gx_module_compile_file, Path, Options);
end;

function TGxContext.Link(const Inputs: array of TGxLinkInput): IGxModule;
begin
  Result := Link(Inputs, Default(TGxCompileOptions));
end;

function TGxContext.Link(const Inputs: array of TGxLinkInput;
  const Options: TGxCompileOptions): IGxModule;
begin
  Result := LinkModule(Self, Inputs, Options);
end;

function TGxContext.Load(const Image: array of Byte): IGxModule;
var
  Module: gx_module;
begin
  Check(gx_module_load(FHandle, @Image, Length(Image), Module));
  Result := WrapModule(Self, Module);
end;

function TGxContext.LoadFile(const Path: string): IGxModule;
var
  Module: gx_module;
begin
  Check(gx_module_load_file(FHandle, PAnsiChar(ToUtf8(Path)), Module));
  Result := WrapModule(Self, Module);
end;

function TGxContext.CompileStream(Source: TStream): IGxModule;
begin
  Result := CompileStream(Source, Default(TGxCompileOptions));
end;

function TGxContext.CompileStream(Source: TStream; const Options: TGxCompileOptions): IGxModule;
begin
  Result := CompileBytes(Self, ReadToEnd(Source), Options);
end;

function TGxContext.LoadStream(Image: TStream): IGxModule;
begin
  Result := Load(ReadToEnd(Image));
end;

function TGxContext.CompileResource(const Name: string): IGxModule;
begin
  Result := CompileResource(Name, Default(TGxCompileOptions));
end;

function TGxContext.CompileResource(const Name: string;
  const Options: TGxCompileOptions): IGxModule;
var
  Named: TGxCompileOptions;
begin
  Named := Options;
  if Named.Name = '' then
    Named.Name := Name;
  Result := CompileBytes(Self, ReadResource(Name), Named);
end;

function TGxContext.LoadResource(const Name: string): IGxModule;
begin
  Result := Load(ReadResource(Name));
end;

function TGxContext.DefaultStream: IGxStream;
var
  Stream: gx_stream;
begin
  Check(gx_context_get_stream(FHandle, Stream));
  Result := WrapStream(Stream);
end;

function TGxContext.CreateStream(Priority: Integer): IGxStream;
var
  Stream: gx_stream;
begin
  Check(gx_stream_create(FHandle, Priority, Stream));
  Result := WrapStream(Stream);
end;

function TGxContext.BorrowStream(Native: Pointer): IGxStream;
var
  Stream: gx_stream;
begin
  Check(gx_stream_borrow(FHandle, Native, Stream));
  Result := WrapStream(Stream);
end;

function TGxContext.CreateEvent(Timed: Boolean): IGxEvent;
const
  Flags: array[Boolean] of UInt32 = (GX_EVENT_NO_TIMING, 0);
var
  Event: gx_event;
begin
  Check(gx_event_create(FHandle, Flags[Timed], Event));
  Result := WrapEvent(Event);
end;

function TGxContext.RegisterGLBuffer(Buffer: UInt32; Access: TGxGLAccess): IGxGLResource;
var
  Resource: gx_gl_resource;
begin
  Check(gx_gl_register_buffer(FHandle, Buffer, Ord(Access), Resource));
  Result := TGxGLResource.Create(Self, Resource);
end;

function TGxContext.RegisterGLTexture(Texture, Target: UInt32; Access: TGxGLAccess): IGxGLResource;
var
  Resource: gx_gl_resource;
begin
  Check(gx_gl_register_texture(FHandle, Texture, Target, Ord(Access), Resource));
  Result := TGxGLResource.Create(Self, Resource);
end;

function TGxContext.CanAccessPeer(const Peer: IGxContext): Boolean;
var
  Can: UInt32;
begin
  Check(gx_can_access_peer(FHandle, HandleOf(Peer), Can));
  Result := Can <> 0;
end;

procedure TGxContext.EnablePeerAccess(const Peer: IGxContext);
begin
  Check(gx_enable_peer_access(FHandle, HandleOf(Peer)));
end;

function TGxContext.NativeHandle: Pointer;
begin
  Check(gx_context_get_native(FHandle, @Result));
end;

procedure TGxContext.PushCurrent;
begin
  Check(gx_context_push(FHandle));
end;

procedure TGxContext.PopCurrent;
begin
  Check(gx_context_pop(FHandle));
end;

function TGxContext.Limit(Which: TGxLimit): Int64;
var
  Bytes: UInt64;
begin
  Check(gx_context_get_limit(FHandle, Ord(Which), Bytes));
  Result := Int64(Bytes);
end;

procedure TGxContext.SetLimit(Which: TGxLimit; Bytes: Int64);
begin
  Check(gx_context_set_limit(FHandle, Ord(Which), UInt64(Bytes)));
end;

function TGxContext.CpuChecks: TGxCpuChecks;
var
  Bits: UInt32;
  Each: TGxCpuCheck;
begin
  Check(gx_context_get_cpu_checks(FHandle, Bits));
  Result := [];
  for Each := Low(TGxCpuCheck) to High(TGxCpuCheck) do
    if Odd(Bits shr Ord(Each)) then
      Include(Result, Each);
end;

procedure TGxContext.SetCpuChecks(Checks: TGxCpuChecks);
var
  Bits: UInt32;
  Each: TGxCpuCheck;
begin
  Bits := 0;
  for Each in Checks do
    Bits := Bits or (UInt32(1) shl Ord(Each));
  Check(gx_context_set_cpu_checks(FHandle, Bits));
end;

function TGxContext.CpuTimeout: Cardinal;
begin
  Check(gx_context_get_cpu_timeout(FHandle, Result));
end;

procedure TGxContext.SetCpuTimeout(Milliseconds: Cardinal);
begin
  Check(gx_context_set_cpu_timeout(FHandle, Milliseconds));
end;

function TGxContext.Fault: string;
var
  Status: gx_status;
begin
  Status := gx_context_check_fault(FHandle);
  if Status = GX_ERROR_FAULT then
    Exit(FromUtf8(gx_last_error()));
  Check(Status);
  Result := '';
end;

procedure TGxContext.NotifyFault(const Handler: TGxDoneEvent);
begin
  NotifyFault(Handler, TGxThread.Background);
end;

procedure TGxContext.NotifyFault(const Handler: TGxDoneEvent; Thread: TGxThread);
begin
  NotifyOfFault(FHandle, Handler, Thread);
end;

procedure TGxContext.CompileAsync(const Source: string; const Options: TGxCompileOptions;
  const Handler: TGxModuleEvent; Thread: TGxThread);
begin
  StartCompile(Self, TGxInputKind.Source, Source, Options, Handler, Thread);
end;

procedure TGxContext.CompileFileAsync(const Path: string; const Options: TGxCompileOptions;
  const Handler: TGxModuleEvent; Thread: TGxThread);
begin
  StartCompile(Self, TGxInputKind.Path, Path, Options, Handler, Thread);
end;

constructor TGxGLResource.Create(const Owner: IGxContext; Resource: gx_gl_resource);
begin
  inherited Create(Resource, @gx_gl_release);
  FContext := Owner;
end;

function TGxGLResource.Context: IGxContext;
begin
  Result := FContext;
end;

end.
