// Calls Pascal handlers from the library's threads.
unit Gx.Callbacks;

{$I Gx.Settings.inc}

interface

uses
  Gx.Types;

// Subscribe is gx_stream_notify or gx_event_notify.
procedure NotifyWhenDone(Subscribe, Handle: Pointer; const Handler: TGxDoneEvent);
procedure SendWarningsTo(const Handler: TGxWarningEvent);

implementation

uses
  SysUtils, SyncObjs, Gx.Raw, Gx.Errors;

type
  TSubscribe = function(Handle: Pointer; Callback: gx_done_callback; UserData: Pointer): gx_status;
    cdecl;
  PDoneEvent = ^TGxDoneEvent;

var
  Lock: TCriticalSection;
  WarningHandler: TGxWarningEvent;
  Pending: Integer;

procedure CountPending(Change: Integer);
begin
  {$IFDEF FPC}InterlockedExchangeAdd{$ELSE}AtomicIncrement{$ENDIF}(Pending, Change);
end;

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
  // The run-time library sets this only for threads that it starts itself.
  IsMultiThread := True;
end;

procedure Forget(Handler: Pointer);
begin
  FreeMem(Handler);
  CountPending(-1);
end;

// An exception must not unwind into the library, and there is no caller to give it to.
procedure ReportException;
begin
  ShowException(ExceptObject, ExceptAddr);
end;

procedure CallDoneHandler(const Handler: TGxDoneEvent; Status: gx_status; Text: PAnsiChar);
var
  Error: EGxError;
begin
  Error := nil;
  try
    if Status <> GX_OK then
      Error := NewError(Status, FromUtf8(Text));
    Handler(Error);
  except
    if ExceptObject = Error then
      Error := nil; // The handler raised it, which passed its ownership on.
    ReportException;
  end;
  Error.Free;
end;

procedure OnDone(UserData: Pointer; Status: gx_status; Text: PAnsiChar); cdecl;
begin
  CallDoneHandler(PDoneEvent(UserData)^, Status, Text);
  Forget(UserData);
end;

procedure NotifyWhenDone(Subscribe, Handle: Pointer; const Handler: TGxDoneEvent);
var
  Kept: PDoneEvent;
  Status: gx_status;
begin
  if not Assigned(Handler) then
    Refuse(GX_ERROR_ARGUMENT, 'Notify needs a handler, but was given nil.', []);
  RequireThreads;
  GetMem(Kept, SizeOf(TMethod));
  Kept^ := Handler;
  CountPending(1);
  Status := TSubscribe(Subscribe)(Handle, OnDone, Kept);
  if Status <> GX_OK then
    Forget(Kept);
  Check(Status);
end;

procedure OnWarning(UserData: Pointer; Text: PAnsiChar); cdecl;
begin
  Lock.Enter;
  try
    if Assigned(WarningHandler) then
      WarningHandler(FromUtf8(Text));
  except
    ReportException;
  end;
  Lock.Leave;
end;

procedure SendWarningsTo(const Handler: TGxWarningEvent);
begin
  GxLoad;
  if Assigned(Handler) then
    RequireThreads;
  Lock.Enter;
  WarningHandler := Handler;
  Lock.Leave;
  if Assigned(Handler) then
    Check(gx_set_log_callback(OnWarning, nil))
  else
    Check(gx_set_log_callback(nil, nil));
end;

initialization
  Lock := TCriticalSection.Create;

finalization
  // No handler may run once the run-time library is gone.
  while Pending > 0 do
    Sleep(1);
  if Assigned(WarningHandler) then
    SendWarningsTo(nil);
  Lock.Free;

end.
