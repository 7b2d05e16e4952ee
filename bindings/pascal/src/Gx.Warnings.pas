// Passes the library's warnings to a Pascal handler.
unit Gx.Warnings;

{$I Gx.Settings.inc}

interface

uses
  Gx.Types;

procedure SendWarningsTo(const Handler: TGxWarningEvent);

implementation

uses
  {$IFDEF FPC}SysUtils, SyncObjs,{$ELSE}System.SysUtils, System.SyncObjs,{$ENDIF}
  Gx.Raw, Gx.Errors, Gx.Callbacks;

var
  Lock: TCriticalSection;
  WarningHandler: TGxWarningEvent;

// The library makes one call at a time. The lock is not held for it, since a handler may call gx.
procedure OnWarning(UserData: Pointer; Text: PAnsiChar); cdecl;
var
  Handler: TGxWarningEvent;
begin
  Lock.Enter;
  Handler := WarningHandler;
  Lock.Leave;
  try
    if Assigned(Handler) then
      Handler(FromUtf8(Text));
  except
    ShowException(ExceptObject, ExceptAddr);
  end;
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
  if Assigned(WarningHandler) then
    gx_remove_log_callback(OnWarning);
  Lock.Free;

end.
