// Calls kernels that take numbers and arrays: as they are, and then through the raw void** array.
program Arguments;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx;

const
  Source =
    '__global__ void square(int n, int* values) {' +
    '    int i = blockIdx.x * blockDim.x + threadIdx.x;' +
    '    if (i < n) values[i] *= values[i];' +
    '}' +
    '__global__ void clamp(int n, int low, int high, int* from, int* to) {' +
    '    int i = blockIdx.x * blockDim.x + threadIdx.x;' +
    '    if (i < n) to[i] = min(max(from[i], low), high);' +
    '}';

procedure Expect(const What: string; const Actual, Expected: array of Integer);
var
  I: Integer;
begin
  Write(What, ':');
  for I := 0 to High(Expected) do
  begin
    Write(' ', Actual[I]);
    if Actual[I] <> Expected[I] then
      raise Exception.CreateFmt('That should be %d.', [Expected[I]]);
  end;
  WriteLn;
end;

procedure PassAsTheyAre(const Module: IGxModule);
var
  Values, Clamped: TArray<Integer>;
begin
  Values := [1, 2, 3, 4];
  Clamped := [0, 0, 0, 0];
  Module['square'].Run(GxGrid(4), [4, Values]);
  Module['clamp'].Run(GxGrid(4), [4, 2, 10, Values, Clamped]);
  Expect('Squared', Values, [1, 4, 9, 16]);
  Expect('Clamped', Clamped, [2, 4, 9, 10]);
end;

procedure PassRaw(const Module: IGxModule; const Buffer: TGxBuffer<Integer>);
var
  N: Integer;
  Address: UInt64;
begin
  N := Buffer.Count;
  Address := Buffer.Address;
  Module['square'].LaunchRaw(GxGrid(N), [@N, @Address]);
  Expect('Squared through void**', Buffer.ToArray, [25, 36]);
end;

procedure CopyToAnEmptyArray(const Buffer: TGxBuffer<Integer>);
var
  Forgotten: TArray<Integer>;
begin
  Forgotten := nil;
  try
    Buffer.CopyTo(Forgotten);
    raise Exception.Create('A copy of nothing went unnoticed.');
  except
    on Error: EGxArgumentError do
      WriteLn('With no SetLength: ', Error.Message);
  end;
end;

var
  Gpu: IGxContext;
  Module: IGxModule;
  Buffer: TGxBuffer<Integer>;

begin
  try
    Gpu := TGx.Open;
    Module := Gpu.Compile(Source);
    PassAsTheyAre(Module);
    Buffer := TGxBuffer<Integer>.Upload(Gpu, [5, 6]);
    PassRaw(Module, Buffer);
    CopyToAnEmptyArray(Buffer);
  except
    on Error: Exception do
    begin
      WriteLn(ErrOutput, Error.Message);
      ExitCode := 1;
    end;
  end;
end.
