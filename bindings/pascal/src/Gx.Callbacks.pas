// Calls Pascal handlers when queued work has ended, on the library's thread or the main one.
unit Gx.Callbacks;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Errors, Gx.Types;

type
  // One call of a handler. It frees itself once that is made.
  TNotice = class
  private
    FHandler: TMethod; // Its code is nil once it is cancelled.
    FThread: TGxThread;
    FError: EGxError;
    procedure Deliver;
  protected
    // Whether the library may yet write to the caller's data, as it does at the end of a run.
    FAwaitsResults: Boolean;
    procedure Call(const Handler: TMethod; Error: EGxError); virtual;
  public
    constructor Create(const Handler: TMethod; Thread: TGxThread);
    destructor Destroy; override;
  end;

// The callback to give the library, with a notice as its data.
procedure OnDone(UserData: Pointer; Status: gx_status; Text: PAnsiChar); cdecl;
// Takes the status of that request. After an error no call comes, so it frees the notice.
procedure CheckSubscription(Notice: TNotice; Status: gx_status);

// Subscribe is gx_stream_notify or gx_event_notify.
procedure NotifyWhenDone(Subscribe, Handle: Pointer; const Handler: TGxDoneEvent;
  Thread: TGxThread);
procedure NotifyOfFault(Context: Pointer; const Handler: TGxDoneEvent; Thread: TGxThread);
procedure CancelNotificationsOf(Target: TObject);
// Readies the run-time library for calls from threads that it did not start.
procedure RequireThreads;

implementation

uses
  {$IFDEF FPC}SysUtils, Classes, SyncObjs
  {$ELSE}System.SysUtils, System.Classes, System.SyncObjs{$ENDIF};

type
  TSubscribe = function(Handle: Pointer; Callback: gx_done_callback; UserData: Pointer): gx_status;
    cdecl;

const
  // How long the program's end waits for the next handler that is due, and then for a running one.
  DueMilliseconds = 2000;
  RunningMilliseconds = 200;

var
  Lock: TCriticalSection;
  Notices: TList;

procedure RequireThreads;
{$IFDEF UNIX}
var
  Manager: TThreadManager;
begin
  Manager := Default(TThreadManager);
  GetThreadManager(Manager);
  if not Assigned(Manager.InitManager) then
    Refuse(GX_ERROR_STATE, 'gx calls handlers on its own threads, but this program has no thread ' +
      'support. Put cthreads first in the program''s uses clause.', []);
{$ELSE}
begin
{$ENDIF}
  IsMultiThread := True;
end;

constructor TNotice.Create(const Handler: TMethod; Thread: TGxThread);
begin
  inherited Create;
  if Handler.Code = nil then
    Refuse(GX_ERROR_ARGUMENT, 'The call needs a handler, but was given nil.', []);
  RequireThreads;
  FHandler := Handler;
  FThread := Thread;
  Lock.Enter;
  try
    Notices.Add(Self);
  finally
    Lock.Leave;
  end;
end;

destructor TNotice.Destroy;
begin
  Lock.Enter;
  Notices.Remove(Self);
  Lock.Leave;
  FError.Free;
  inherited;
end;

procedure TNotice.Call(const Handler: TMethod; Error: EGxError);
begin
  TGxDoneEvent(Handler)(Error);
end;

// An exception must not unwind into the library, and there is no caller to give it to.
procedure TNotice.Deliver;
var
  Handler: TMethod;
begin
  Lock.Enter;
  Handler := FHandler;
  Lock.Leave;
  try
    if Handler.Code <> nil then
      Call(Handler, FError);
  except
    if ExceptObject = FError then
      FError := nil; // The handler raised it, which passed its ownership on.
    if (FThread = TGxThread.Main) and Assigned(ApplicationHandleException) then
      ApplicationHandleException(nil)
    else
      ShowException(ExceptObject, ExceptAddr);
  end;
  Free;
end;

procedure OnDone(UserData: Pointer; Status: gx_status; Text: PAnsiChar); cdecl;
var
  Notice: TNotice;
begin
  Notice := TNotice(UserData);
  Lock.Enter;
  Notice.FAwaitsResults := False;
  Lock.Leave;
  try
    if Status <> GX_OK then
      Notice.FError := NewError(Status, FromUtf8(Text));
    if Notice.FThread = TGxThread.Main then
      TThread.Queue(nil, Notice.Deliver)
    else
      Notice.Deliver;
  except
    ShowException(ExceptObject, ExceptAddr);
  end;
end;

// GX_OK means that the context has ended with no fault.
procedure OnFault(UserData: Pointer; Status: gx_status; Text: PAnsiChar); cdecl;
begin
  if Status = GX_OK then
    TNotice(UserData).Free
  else
    OnDone(UserData, Status, Text);
end;

procedure CheckSubscription(Notice: TNotice; Status: gx_status);
begin
  if Status <> GX_OK then
    Notice.Free;
  Check(Status);
end;

procedure NotifyWhenDone(Subscribe, Handle: Pointer; const Handler: TGxDoneEvent;
  Thread: TGxThread);
var
  Notice: TNotice;
begin
  Notice := TNotice.Create(TMethod(Handler), Thread);
  CheckSubscription(Notice, TSubscribe(Subscribe)(Handle, OnDone, Notice));
end;

procedure NotifyOfFault(Context: Pointer; const Handler: TGxDoneEvent; Thread: TGxThread);
var
  Notice: TNotice;
begin
  Notice := TNotice.Create(TMethod(Handler), Thread);
  CheckSubscription(Notice, gx_context_notify_fault(Context, OnFault, Notice));
end;

// Returns False if results are arriving at this moment, which may be into the target's own fields.
function TryToCancel(Target: TObject; Dropped: TList): Boolean;
var
  Each: Pointer;
  Notice: TNotice;
  WasInTime: UInt32;
begin
  Result := True;
  Lock.Enter;
  try
    for Each in Notices do
    begin
      Notice := TNotice(Each);
      if Notice.FHandler.Data <> Pointer(Target) then
        Continue;
      Notice.FHandler.Code := nil;
      if Notice.FAwaitsResults and (gx_cancel_notification(OnDone, Notice, WasInTime) = GX_OK) then
      begin
        Notice.FAwaitsResults := WasInTime = 0;
        if Notice.FAwaitsResults then
          Result := False
        else
          Dropped.Add(Notice);
      end;
    end;
  finally
    Lock.Leave;
  end;
end;

procedure CancelNotificationsOf(Target: TObject);
var
  Dropped: TList;
  Each: Pointer;
begin
  Dropped := TList.Create;
  try
    while not TryToCancel(Target, Dropped) do
      Sleep(1);
    // Outside the lock, since releasing a run's arguments may wait for the device.
    for Each in Dropped do
      TNotice(Each).Free;
  finally
    Dropped.Free;
  end;
end;

// The library refuses to count where its threads have gone, and then nothing can be called either.
function OwedCalls: UInt64;
var
  OfWork, OfFaults: UInt64;
begin
  Result := 0;
  if (gx_count_notifications(OnDone, OfWork) = GX_OK) and
    (gx_count_notifications(OnFault, OfFaults) = GX_OK) then
    Result := OfWork + OfFaults;
end;

// Waits for as long as calls keep ending. Returns whether all have.
function WaitForCalls(Patience: Integer): Boolean;
var
  Before: UInt64;
  Waited: Integer;
begin
  Waited := 0;
  while (OwedCalls > 0) and (Waited < Patience) do
  begin
    Before := OwedCalls;
    Sleep(10);
    if OwedCalls < Before then
      Waited := 0
    else
      Inc(Waited, 10);
  end;
  Result := OwedCalls = 0;
end;

// No handler may start once the run-time library is gone. The main thread's queue is not served,
// since the forms that it would call have been freed: a handler in TThread.Synchronize stays there.
function EndNotifications: Boolean;
begin
  if not Assigned(gx_count_notifications) then
    Exit(True);
  // A fault may never come, so that call is not due.
  gx_cancel_notifications(OnFault);
  if WaitForCalls(DueMilliseconds) then
    Exit(True);
  gx_cancel_notifications(OnDone);
  Result := WaitForCalls(RunningMilliseconds);
end;

procedure FreeNotices;
var
  Notice: TNotice;
begin
  while Notices.Count > 0 do
  begin
    Notice := TNotice(Notices.Last);
    TThread.RemoveQueuedEvents(nil, Notice.Deliver);
    Notice.Free;
  end;
  Notices.Free;
  Lock.Free;
end;

initialization
  Lock := TCriticalSection.Create;
  Notices := TList.Create;

finalization
  if EndNotifications then
    FreeNotices;

end.
