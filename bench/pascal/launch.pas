// Times a checked four-argument launch, in turns with the bare driver's, and prints a line of JSON for
// each round. A launch's cost drifts from one process to the next.
program Launch;

{$MODE DELPHI}

uses
  {$IFDEF MSWINDOWS}Windows{$ELSE}Linux, UnixType{$ENDIF}, SysUtils, DynLibs, Gx;

const
  Rounds = 401;
  LaunchesPerRound = 500;
  KernelFile = 'bench/kernels.cu';
  DriverFile = {$IFDEF MSWINDOWS}'nvcuda.dll'{$ELSE}'libcuda.so.1'{$ENDIF};

type
  TLaunchKernel = function(Kernel: Pointer; GridX, GridY, GridZ, BlockX, BlockY, BlockZ, SharedBytes: UInt32;
    Stream, Parameters, Extra: Pointer): Integer; cdecl;
  TLoadModule = function(out Module: Pointer; Image: Pointer): Integer; cdecl;
  TGetFunction = function(out Kernel: Pointer; Module: Pointer; Name: PAnsiChar): Integer; cdecl;
  TCreateStream = function(out Stream: Pointer; Flags: UInt32): Integer; cdecl;
  TSynchronize = function(Stream: Pointer): Integer; cdecl;

var
  Gpu: IGxContext;
  Saxpy: IGxKernel;
  X, Y: TGxBuffer<Single>;
  Driver: TLibHandle;
  BareSaxpy, BareStream: Pointer;

function Seconds: Double;
{$IFDEF MSWINDOWS}
var
  Ticks: Int64 = 0;
  TicksPerSecond: Int64 = 0;
begin
  QueryPerformanceCounter(Ticks);
  QueryPerformanceFrequency(TicksPerSecond);
  Result := Ticks / TicksPerSecond;
end;
{$ELSE}
var
  Time: TTimeSpec;
begin
  clock_gettime(CLOCK_MONOTONIC, @Time);
  Result := Time.tv_nsec;
  Result := Result / 1000000000 + Time.tv_sec;
end;
{$ENDIF}

procedure Check(Status: Integer);
begin
  if Status <> 0 then
    raise Exception.CreateFmt('The driver returned %d.', [Status]);
end;

function Find(const Name: string): Pointer;
begin
  Result := GetProcedureAddress(Driver, Name);
end;

// Takes the kernel from the cubin inside a .gxm file's bytes.
procedure OpenDriver;
const
  NonBlocking = 1;
var
  Bytes: TBytes;
  Image: RawByteString;
  Module: Pointer;
begin
  Driver := LoadLibrary(DriverFile);
  Bytes := TGx.BuildProgram(KernelFile, [Gpu.Info.Architecture], Default(TGxCompileOptions)).Image;
  SetString(Image, PAnsiChar(Bytes), Length(Bytes));
  Image := Copy(Image, Pos(#127'ELF', Image), MaxInt);
  Gpu.PushCurrent;
  Check(TLoadModule(Find('cuModuleLoadData'))(Module, Pointer(Image)));
  Check(TGetFunction(Find('cuModuleGetFunction'))(BareSaxpy, Module, 'saxpy'));
  Check(TCreateStream(Find('cuStreamCreate'))(BareStream, NonBlocking));
  Gpu.PopCurrent;
end;

procedure LaunchByGx;
var
  Grid: TGxGrid;
  I: Integer;
begin
  Grid := GxBlocks(1, 32);
  for I := 1 to LaunchesPerRound do
    Saxpy.Launch(Grid, [1, 1.0, X, Y]);
  Gpu.Synchronize;
end;

procedure LaunchByDriver;
var
  LaunchKernel: TLaunchKernel;
  N: Int32 = 1;
  A: Single = 1;
  Addresses: array[0..1] of UInt64;
  Parameters: array of Pointer;
  I: Integer;
begin
  LaunchKernel := TLaunchKernel(Find('cuLaunchKernel'));
  Addresses[0] := X.Address;
  Addresses[1] := Y.Address;
  Parameters := [@N, @A, @Addresses[0], @Addresses[1]];
  Gpu.PushCurrent;
  for I := 1 to LaunchesPerRound do
    Check(LaunchKernel(BareSaxpy, 1, 1, 1, 32, 1, 1, 0, BareStream, Pointer(Parameters), nil));
  Check(TSynchronize(Find('cuStreamSynchronize'))(BareStream));
  Gpu.PopCurrent;
end;

procedure Time(const Who: string; Work: TProcedure);
var
  Start, Elapsed: Double;
begin
  Start := Seconds;
  Work;
  Elapsed := Seconds - Start;
  WriteLn('{"name": "launch/', Who, '", "seconds": ', Elapsed / LaunchesPerRound:0:12, '}');
end;

var
  Lap: Integer;

begin
  Gpu := TGx.Open('cuda:0');
  Saxpy := Gpu.CompileFile(KernelFile)['saxpy'];
  X := TGxBuffer<Single>.Upload(Gpu, [1]);
  Y := TGxBuffer<Single>.Upload(Gpu, [0]);
  Gpu.Synchronize;
  // The driver expects what C has: floating-point exceptions masked.
  SetMXCSR($1F80);
  OpenDriver;
  for Lap := 1 to Rounds do
  begin
    Time('gx Pascal', LaunchByGx);
    Time('driver from Pascal', LaunchByDriver);
  end;
  if Y.ToArray[0] <> 2 * Rounds * LaunchesPerRound then
    Halt(1);
end.
