// Calls Pascal handlers when queued work has ended, on the library's thread or the main one.
unit Gx.Callbacks;

{$I Gx.Settings.inc}

interface

uses
  Gx.Types;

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
  {$ELSE}System.SysUtils, System.Classes, System.SyncObjs{$ENDIF},
  Gx.Raw, Gx.Errors;

type
  TSubscribe = function(Handle: Pointer; Callback: gx_done_callback; UserData: Pointer): gx_status;
    cdecl;

  // One call of a handler. It frees itself once that is made.
  TNotice = class
  private
    FHandler: TGxDoneEvent; // Nil once it is cancelled.
    FThread: TGxThread;
    FError: EGxError;
    procedure Deliver;
  public
    constructor Create(const Handler: TGxDoneEvent; Thread: TGxThread);
    destructor Destroy; override;
  end;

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

constructor TNotice.Create(const Handler: TGxDoneEvent; Thread: TGxThread);
begin
  inherited Create;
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

// An exception must not unwind into the library, and there is no caller to give it to.
procedure TNotice.Deliver;
var
  Handler: TGxDoneEvent;
begin
  Lock.Enter;
  Handler := FHandler;
  Lock.Leave;
  try
    if Assigned(Handler) then
      Handler(FError);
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

function NewNotice(const Handler: TGxDoneEvent; Thread: TGxThread): TNotice;
begin
  if not Assigned(Handler) then
    Refuse(GX_ERROR_ARGUMENT, 'Notify needs a handler, but was given nil.', []);
  RequireThreads;
  Result := TNotice.Create(Handler, Thread);
end;

// After an error no call comes.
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
  Notice := NewNotice(Handler, Thread);
  CheckSubscription(Notice, TSubscribe(Subscribe)(Handle, OnDone, Notice));
end;

procedure NotifyOfFault(Context: Pointer; const Handler: TGxDoneEvent; Thread: TGxThread);
var
  Notice: TNotice;
begin
  Notice := NewNotice(Handler, Thread);
  CheckSubscription(Notice, gx_context_notify_fault(Context, OnFault, Notice));
end;

procedure CancelNotificationsOf(Target: TObject);
var
  Notice: Pointer;
begin
  Lock.Enter;
  try
    for Notice in Notices do
      if TMethod(TNotice(Notice).FHandler).Data = Pointer(Target) then
        TNotice(Notice).FHandler := nil;
  finally
    Lock.Leave;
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
