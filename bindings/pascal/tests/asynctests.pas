unit AsyncTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, Classes, testregistry, Gx, Support;

type
  TListener = class
    Calls: Integer;
    Total: Integer;
    Module: IGxModule;
    Failure: string;
    procedure Done(Error: EGxError);
    procedure Compiled(const Made: IGxModule; Error: EGxError);
    procedure AwaitCalls(Count: Integer);
  end;

  TAsyncTest = class(TDeviceTest)
  private
    FListener: TListener;
  protected
    procedure SetUp; override;
    procedure TearDown; override;
  published
    procedure ARunBringsItsDataBackBeforeItsHandler;
    procedure ACancelledRunLeavesItsDataAlone;
    procedure AWrongArgumentIsRefusedAtOnce;
    procedure ACompileGivesItsModuleOrItsMessages;
  end;

procedure TListener.Done(Error: EGxError);
begin
  if Error <> nil then
    Failure := Error.Message;
  Inc(Calls);
end;

procedure TListener.Compiled(const Made: IGxModule; Error: EGxError);
begin
  Module := Made;
  Done(Error);
end;

procedure TListener.AwaitCalls(Count: Integer);
var
  Deadline: UInt64;
begin
  Deadline := GetTickCount64 + 60000;
  while (Calls < Count) and (GetTickCount64 < Deadline) do
    CheckSynchronize(1000);
end;

procedure TAsyncTest.SetUp;
begin
  inherited;
  FListener := TListener.Create;
end;

procedure TAsyncTest.TearDown;
begin
  TGx.CancelNotifications(FListener);
  FListener.Free;
  inherited;
end;

// Holds the default stream up until the result's element is set.
function CloseGate: TGxHostBuffer<Integer>;
begin
  // A GPU loads a kernel when it is first asked for, and that waits for running kernels.
  Kernels.GetKernel('add');
  Result := TGxHostBuffer<Integer>.Allocate(Gpu, 1, TGxHostKind.Mapped);
  Result[0] := 0;
  PascalKernels['wait_at'].Launch(One, [Result]);
end;

procedure TAsyncTest.ARunBringsItsDataBackBeforeItsHandler;
var
  Gate: TGxHostBuffer<Integer>;
  Values: TArray<Integer>;
begin
  Values := TArray<Integer>.Create(1);
  Gate := CloseGate;
  Kernels['add'].RunAsync(One, [Values, 10], FListener.Done, TGxThread.Main);
  Kernels['add'].RunAsync(One, [TGxArg.Ref<Integer>(FListener.Total), 7], FListener.Done,
    TGxThread.Main);
  // Only the run holds this array.
  Kernels['add'].RunAsync(One, [TArray<Integer>.Create(0), 1], FListener.Done, TGxThread.Main);
  Same([1, 0], [Values[0], FListener.Total]);
  Gate[0] := 1;
  FListener.AwaitCalls(3);
  Same([3, 11, 7], [FListener.Calls, Values[0], FListener.Total]);
  AssertEquals('', FListener.Failure);
end;

procedure TAsyncTest.ACancelledRunLeavesItsDataAlone;
var
  Gate: TGxHostBuffer<Integer>;
  Closed: TListener;
begin
  Closed := TListener.Create;
  try
    Gate := CloseGate;
    Kernels['add'].RunAsync(One, [TGxArg.Ref<Integer>(Closed.Total), 7], Closed.Done);
    Kernels['add'].RunAsync(One, [TGxArg.Ref<Integer>(FListener.Total), 7], FListener.Done,
      TGxThread.Main);
    TGx.CancelNotifications(Closed);
    Gate[0] := 1;
    FListener.AwaitCalls(1);
    Same([7, 0, 0], [FListener.Total, Closed.Total, Closed.Calls]);
  finally
    Closed.Free;
  end;
end;

procedure TAsyncTest.AWrongArgumentIsRefusedAtOnce;
begin
  try
    Kernels['add'].RunAsync(One, [TArray<Integer>.Create(0), 0.5], FListener.Done);
    Accepted;
  except
    Refused(EGxMismatchError, ['amount']);
  end;
end;

procedure TAsyncTest.ACompileGivesItsModuleOrItsMessages;
var
  Options: TGxCompileOptions;
begin
  NeedCompiler;
  Options := Default(TGxCompileOptions);
  Options.Defines := TArray<string>.Create('N=7');
  Gpu.CompileAsync('__global__ void k(int* x) { *x = N; }', Options, FListener.Compiled,
    TGxThread.Main);
  FListener.AwaitCalls(1);
  FListener.Module['k'].Run(One, [TGxArg.Ref<Integer>(FListener.Total)]);
  AssertEquals(7, FListener.Total);

  Gpu.CompileFileAsync('absent.cu', Options, FListener.Compiled, TGxThread.Main);
  FListener.AwaitCalls(2);
  AssertTrue((FListener.Module = nil) and (Pos('absent.cu', FListener.Failure) > 0));
end;

initialization
  RegisterTest(TAsyncTest);

end.
