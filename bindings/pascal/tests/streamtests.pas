unit StreamTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, Classes, testregistry, Gx, Support;

type
  TStreamTest = class(TDeviceTest)
  private
    FDone: Integer;
    procedure Done(Error: EGxError);
  published
    procedure PlainCallsComeAfterALoan;
    procedure CopiesOverlapOnAStream;
    procedure EventsOrderAndTimeWork;
    procedure EveryNotificationArrives;
    procedure AGraphReplaysWithNewArguments;
    procedure ARecordingRefusesWaitsAndCanBeCancelled;
    procedure NativeObjectsAreSharedBothWays;
  end;

procedure TStreamTest.Done(Error: EGxError);
begin
  if (Error = nil) and (GetCurrentThreadId <> MainThreadID) then
    InterlockedIncrement(FDone);
end;

procedure TStreamTest.CopiesOverlapOnAStream;
var
  Host: TGxHostBuffer<Integer>;
  Device: TInts;
  Stream: IGxStream;
begin
  Host := TGxHostBuffer<Integer>.Allocate(Gpu, 1);
  Host[0] := 40;
  Device := TInts.Allocate(Gpu, 1);
  Stream := Gpu.CreateStream;
  Device.CopyFrom(Host.Buffer, Stream);
  Kernels['add'].Launch(GxBlocks(1, 1).OnStream(Stream), [Device, 2]);
  Host.Buffer.CopyFrom(Device, Stream);
  Stream.Synchronize;
  AssertEquals(42, Host[0]);
  AssertTrue(Stream.IsDone);
end;

procedure TStreamTest.EventsOrderAndTimeWork;
var
  First, Second: IGxStream;
  Start, Stop: IGxEvent;
  Value, Copied: TInts;
begin
  Value := TInts.Upload(Gpu, [0]);
  Copied := TInts.Upload(Gpu, [0]);
  First := Gpu.CreateStream(-1);
  Second := Gpu.CreateStream;
  Start := Gpu.CreateEvent;
  Stop := Gpu.CreateEvent;
  Start.RecordOn(First);
  Kernels['write_late'].Launch(One.OnStream(First), [40, Value, 5]);
  Stop.RecordOn(First);
  Second.WaitFor(Stop);
  Copied.CopyFrom(Value, Second);
  Second.Synchronize;
  Same([5], Copied.ToArray);
  Stop.Synchronize;
  AssertTrue(Stop.IsDone);
  AssertTrue(Stop.MillisecondsSince(Start) > 35);
end;

procedure TStreamTest.EveryNotificationArrives;
var
  Stream: IGxStream;
  Event: IGxEvent;
  Deadline: UInt64;
  I: Integer;
begin
  Event := Gpu.CreateEvent(False);
  for I := 1 to 50 do
  begin
    Stream := Gpu.CreateStream;
    Kernels['write_late'].Launch(One.OnStream(Stream), [1, TInts.Allocate(Gpu, 1), I]);
    Stream.Notify(Done);
  end;
  Event.RecordOn(Stream);
  Event.Notify(Done);
  Deadline := GetTickCount64 + 20000;
  while (FDone < 51) and (GetTickCount64 < Deadline) do
    Sleep(1);
  AssertEquals(51, FDone);
end;

procedure TStreamTest.AGraphReplaysWithNewArguments;
var
  Stream: IGxStream;
  Graph: IGxGraph;
  Total: TInts;
  Address: UInt64;
  Amount: Integer;
begin
  Total := TInts.Allocate(Gpu, 1);
  Stream := Gpu.CreateStream;
  Stream.BeginGraph;
  Total.Fill(0, Stream);
  Kernels['add'].Launch(GxBlocks(1, 1).OnStream(Stream), [Total, 10]);
  Kernels['add'].Launch(GxBlocks(1, 1).OnStream(Stream), [Total, 20]);
  Graph := Stream.EndGraph;
  Graph.SetArguments(1, [Total, 500]);
  Graph.Launch;
  Same([510], Total.ToArray);
  AssertEquals(2, Graph.LaunchCount);

  Address := Total.Address;
  Amount := 1;
  Graph.SetRawArguments(0, [@Address, @Amount]);
  Graph.Launch(Stream);
  Stream.Synchronize;
  Same([501], Total.ToArray);
  try
    Graph.SetArguments(0, [Total, 0.5]);
    Accepted;
  except
    Refused(EGxMismatchError, ['amount']);
  end;
end;

procedure TStreamTest.ARecordingRefusesWaitsAndCanBeCancelled;
var
  Stream: IGxStream;
begin
  Stream := Gpu.CreateStream;
  Stream.BeginGraph;
  try
    Stream.Notify(Done);
    Accepted;
  except
    Refused(EGxStateError, ['record']);
  end;
  Stream.CancelGraph;
  Stream.Synchronize;
end;

// The borrowed stream ends with this routine, before the one that it wraps.
procedure WriteLateOn(Native: Pointer; const Value: TInts);
var
  Borrowed: IGxStream;
begin
  Borrowed := Gpu.BorrowStream(Native);
  Kernels['write_late'].Launch(One.OnStream(Borrowed), [10, Value, 3]);
end;

procedure TStreamTest.NativeObjectsAreSharedBothWays;
var
  Stream: IGxStream;
  Value: TInts;
begin
  Value := TInts.Allocate(Gpu, 1);
  Stream := Gpu.CreateStream;
  TGx.PushRange('borrowed');
  Gpu.PushCurrent;
  WriteLateOn(Stream.NativeHandle, Value);
  Gpu.PopCurrent;
  TGx.PopRange;
  Stream.Synchronize;
  Same([3], Value.ToArray);
  AssertNotNull(Gpu.NativeHandle);
  AssertTrue(Gpu.DefaultStream.IsDone);
end;

procedure TStreamTest.PlainCallsComeAfterALoan;
var
  Stream, Borrowed: IGxStream;
  Value: TInts;
begin
  Stream := Gpu.CreateStream;
  Value := TInts.Upload(Gpu, [0]);
  Borrowed := Gpu.BorrowStream(Stream.Lend);
  Kernels['write_late'].Launch(One.OnStream(Borrowed), [20, Value, 13]);
  Borrowed := nil;
  Stream.TakeBack;
  Same([13], Value.ToArray);
  try
    Stream.TakeBack;
    Accepted;
  except
    Refused(EGxStateError, ['not lent']);
  end;
end;

initialization
  RegisterTest(TStreamTest);

end.
