unit NotifyTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, Classes, SyncObjs, testregistry, Gx, Support;

type
  TCounter = class
    Calls: Integer;
    procedure Done(Error: EGxError);
  end;

  TNotifyTest = class(TDeviceTest)
  private
    FHeard: TEvent;
    FShown: string;
    procedure Signal(Error: EGxError);
    procedure Complain(Error: EGxError);
    procedure Show(Sender: TObject);
    // Notifications arrive in order, so after this the earlier ones are in the main thread's queue.
    procedure AwaitEarlierOnes;
  published
    procedure TheMainThreadIsCalledWhenItServesItsQueue;
    procedure ACancelledHandlerIsNotCalled;
    procedure AnExceptionOnTheMainThreadGoesToTheApplication;
    procedure AContextThatEndsWellCallsNoFaultHandler;
    procedure TheCountersFollowTheWork;
  end;

procedure TCounter.Done(Error: EGxError);
begin
  if GetCurrentThreadId = MainThreadID then
    Inc(Calls);
end;

procedure TNotifyTest.Signal(Error: EGxError);
begin
  FHeard.SetEvent;
end;

procedure TNotifyTest.Complain(Error: EGxError);
begin
  raise EAbort.Create('complaint');
end;

procedure TNotifyTest.Show(Sender: TObject);
begin
  FShown := (ExceptObject as Exception).Message;
end;

procedure TNotifyTest.AwaitEarlierOnes;
begin
  FHeard := TEvent.Create(nil, True, False, '');
  try
    Gpu.DefaultStream.Notify(Signal);
    AssertTrue(FHeard.WaitFor(60000) = wrSignaled);
  finally
    FHeard.Free;
  end;
end;

procedure TNotifyTest.TheMainThreadIsCalledWhenItServesItsQueue;
var
  Counter: TCounter;
  Event: IGxEvent;
begin
  Counter := TCounter.Create;
  try
    Gpu.DefaultStream.Notify(Counter.Done, TGxThread.Main);
    AwaitEarlierOnes;
    AssertEquals(0, Counter.Calls);
    CheckSynchronize;
    AssertEquals(1, Counter.Calls);

    Event := Gpu.CreateEvent;
    Event.RecordOn;
    Event.Notify(Counter.Done, TGxThread.Main);
    CheckSynchronize(60000);
    AssertEquals(2, Counter.Calls);
  finally
    Counter.Free;
  end;
end;

procedure TNotifyTest.ACancelledHandlerIsNotCalled;
var
  Closed, Open: TCounter;
begin
  Closed := TCounter.Create;
  Open := TCounter.Create;
  try
    Gpu.DefaultStream.Notify(Closed.Done, TGxThread.Main);
    Gpu.DefaultStream.Notify(Open.Done, TGxThread.Main);
    AwaitEarlierOnes;
    TGx.CancelNotifications(Closed);
    CheckSynchronize;
    Same([0, 1], [Closed.Calls, Open.Calls]);
  finally
    Closed.Free;
    Open.Free;
  end;
end;

procedure TNotifyTest.AnExceptionOnTheMainThreadGoesToTheApplication;
begin
  ApplicationHandleException := Show;
  try
    Gpu.DefaultStream.Notify(Complain, TGxThread.Main);
    AwaitEarlierOnes;
    CheckSynchronize;
    AssertEquals('complaint', FShown);
  finally
    ApplicationHandleException := nil;
  end;
end;

procedure TNotifyTest.AContextThatEndsWellCallsNoFaultHandler;
var
  Counter: TCounter;

  procedure OpenAndClose;
  begin
    TGx.Open.NotifyFault(Counter.Done, TGxThread.Main);
  end;

begin
  Counter := TCounter.Create;
  try
    OpenAndClose;
    AwaitEarlierOnes;
    CheckSynchronize;
    AssertEquals(0, Counter.Calls);
  finally
    Counter.Free;
  end;
end;

procedure TNotifyTest.TheCountersFollowTheWork;
var
  Before, After: TGxCounters;
  Buffer: TInts;
begin
  Before := TGx.Counters(Gpu.Info.Id);
  Buffer := TInts.Upload(Gpu, [1, 2, 3]);
  Kernels['add'].Launch(One, [Buffer, 1]);
  Buffer.Slice(0, 2).ToArray;
  After := TGx.Counters(Gpu.Info.Id);
  Same([12, 12, 8, 1], [After.MemoryBytes - Before.MemoryBytes,
    After.UploadedBytes - Before.UploadedBytes, After.DownloadedBytes - Before.DownloadedBytes,
    After.Launches - Before.Launches]);
  AssertTrue(TGx.Counters.Launches >= After.Launches);
end;

initialization
  RegisterTest(TNotifyTest);

end.
