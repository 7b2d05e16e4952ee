// Prints the microseconds that a checked four-argument launch takes, for each round.
program Launch;

{$MODE DELPHI}

uses
  {$IFDEF MSWINDOWS}Windows{$ELSE}Linux, UnixType{$ENDIF}, Gx;

const
  Rounds = 101;
  LaunchesPerRound = 2000;

function Microseconds: Double;
{$IFDEF MSWINDOWS}
var
  Ticks: Int64 = 0;
  TicksPerSecond: Int64 = 0;
begin
  QueryPerformanceCounter(Ticks);
  QueryPerformanceFrequency(TicksPerSecond);
  Result := Ticks / TicksPerSecond * 1000000;
end;
{$ELSE}
var
  Time: TTimeSpec;
begin
  clock_gettime(CLOCK_MONOTONIC, @Time);
  Result := Time.tv_sec * 1000000 + Time.tv_nsec div 1000;
end;
{$ENDIF}

var
  Gpu: IGxContext;
  Saxpy: IGxKernel;
  X, Y: TGxBuffer<Single>;
  Grid: TGxGrid;
  Start: Double;
  Lap, I: Integer;

begin
  Gpu := TGx.Open;
  Saxpy := Gpu.CompileFile('examples/kernels/saxpy.cu')['saxpy'];
  X := TGxBuffer<Single>.Upload(Gpu, [1]);
  Y := TGxBuffer<Single>.Upload(Gpu, [0]);
  Grid := GxBlocks(1, 32);
  for Lap := 1 to Rounds do
  begin
    Start := Microseconds;
    for I := 1 to LaunchesPerRound do
      Saxpy.Launch(Grid, [1, 1.0, X, Y]);
    Gpu.Synchronize;
    if Lap > 1 then
      Write(' ');
    Write((Microseconds - Start) / LaunchesPerRound:0:4);
  end;
  WriteLn;
  if Y.ToArray[0] <> Rounds * LaunchesPerRound then
    Halt(1);
end.
