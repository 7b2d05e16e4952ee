// Tests that need a process of their own. Each starts this program again, with a scenario's name.
unit ProcessTests;

{$MODE DELPHI}

interface

// Sets ExitCode to 0 if the scenario went as it should.
procedure RunScenario(const Name: string);

implementation

uses
  {$IFDEF MSWINDOWS}Windows,{$ENDIF} SysUtils, Classes, heaptrc, fpcunit, testregistry, Gx,
  Support;

type
  TProcessTest = class(TTestCase)
  private
    procedure Passes(const Scenario: string; const LibraryPath: string = '');
  published
    procedure AMissingLibraryIsNamed;
    procedure A32BitLibraryIsNamed;
    procedure AFaultReachesTheHandlerAndLaterCalls;
    procedure AContextTellsOfItsFault;
    procedure ExitWithWorkInFlightIsClean;
    procedure ExitRunsTheHandlersThatAreDue;
    procedure ExitDoesNotWaitForAHandlerThatNeedsTheMainThread;
    procedure CallbacksNeedThreadSupport;
  end;

  TListener = class
    class procedure Done(Error: EGxError);
    class procedure Succeed(Error: EGxError);
    class procedure Synchronize(Error: EGxError);
    class procedure Spoil;
  end;

var
  Heard: TClass;
  // These are still alive when the program ends.
  Stream: IGxStream;
  Buffer: TInts;

class procedure TListener.Done(Error: EGxError);
begin
  if Error <> nil then
    Heard := Error.ClassType;
end;

class procedure TListener.Succeed(Error: EGxError);
begin
  ExitCode := 0;
end;

class procedure TListener.Synchronize(Error: EGxError);
begin
  TThread.Synchronize(nil, Spoil);
end;

// By then a program's forms have been freed.
class procedure TListener.Spoil;
begin
  ExitCode := 1;
end;

function StartWork: Boolean;
begin
  Gpu := TGx.Open;
  Kernels := LoadKernels(Gpu);
  Stream := Gpu.CreateStream;
  Buffer := TInts.Allocate(Gpu, 1);
  Kernels['write_late'].Launch(One.OnStream(Stream), [200, Buffer, 1]);
  Result := not Stream.IsDone;
end;

function LoadFails: Boolean;
begin
  Result := False;
  try
    TGx.Open;
  except
    on Error: EGxLoadError do
      Result := Pos(GetEnvironmentVariable('GX_LIBRARY'), Error.Message) > 0;
  end;
end;

function FaultIsHeard: Boolean;
var
  Deadline: UInt64;
begin
  StartWork;
  Kernels['write_at'].Launch(One.OnStream(Stream), [Buffer, Int64(1) shl 40]);
  Stream.Notify(TListener.Done);
  Deadline := GetTickCount64 + 20000;
  while (Heard = nil) and (GetTickCount64 < Deadline) do
    Sleep(1);
  Result := False;
  try
    Buffer.ToArray;
  except
    on EGxFaultError do
      Result := Heard = EGxFaultError;
  end;
end;

function FaultIsTold: Boolean;
begin
  StartWork;
  Gpu.NotifyFault(TListener.Done, TGxThread.Main);
  Result := Gpu.Fault = '';
  Kernels['write_at'].Launch(One, [Buffer, Int64(1) shl 40]);
  while Gpu.Fault = '' do
    ThreadSwitch;
  CheckSynchronize(60000);
  Result := Result and (Heard = EGxFaultError) and (Pos('has stopped', Gpu.Fault) > 0);
end;

function WorkIsLeftInFlight: Boolean;
begin
  Result := StartWork;
  Stream.Notify(TListener.Done);
  Gpu.NotifyFault(TListener.Done);
end;

procedure LeaveAHandlerDue;
begin
  ExitCode := 1;
  StartWork;
  Stream.Notify(TListener.Succeed);
end;

function HandlerIsLeftWaiting: Boolean;
begin
  Gpu := TGx.Open;
  Gpu.DefaultStream.Notify(TListener.Done, TGxThread.Main);
  Gpu.DefaultStream.Notify(TListener.Synchronize);
  Gpu.DefaultStream.Notify(TListener.Done);
  // The handler that never ends keeps its memory.
  HaltOnNotReleased := False;
  SetHeapTraceOutput({$IFDEF MSWINDOWS}'NUL'{$ELSE}'/dev/null'{$ENDIF});
  Result := True;
end;

// Without cthreads, the thread manager is one that has nothing to initialise.
function CallbackIsRefused: Boolean;
var
  Manager: TThreadManager;
begin
  Manager := Default(TThreadManager);
  GetThreadManager(Manager);
  Manager.InitManager := nil;
  SetThreadManager(Manager);
  Result := False;
  try
    TGx.Open.DefaultStream.Notify(TListener.Done);
  except
    on Error: EGxStateError do
      Result := Pos('cthreads', Error.Message) > 0;
  end;
end;

procedure RunScenario(const Name: string);
begin
  if Name = 'due' then
  begin
    LeaveAHandlerDue;
    Exit;
  end;
  ExitCode := Ord(not (
    (Name = 'load') and LoadFails or
    (Name = 'fault') and FaultIsHeard or
    (Name = 'told') and FaultIsTold or
    (Name = 'exit') and WorkIsLeftInFlight or
    (Name = 'waiting') and HandlerIsLeftWaiting or
    (Name = 'threadless') and CallbackIsRefused));
end;

procedure TProcessTest.Passes(const Scenario, LibraryPath: string);
var
  Usual: AnsiString;
begin
  Usual := GetEnvironmentVariable('GX_LIBRARY');
{$IFDEF MSWINDOWS}
  SetEnvironmentVariable('GX_LIBRARY', PAnsiChar(BoolToStr(LibraryPath = '', Usual, LibraryPath)));
  try
    AssertEquals(0, ExecuteProcess(ParamStr(0), [Scenario]));
  finally
    SetEnvironmentVariable('GX_LIBRARY', PAnsiChar(Usual));
  end;
{$ELSE}
  AssertEquals(0, ExecuteProcess('/usr/bin/env',
    ['GX_LIBRARY=' + BoolToStr(LibraryPath = '', Usual, LibraryPath), ParamStr(0), Scenario]));
{$ENDIF}
end;

procedure TProcessTest.AMissingLibraryIsNamed;
begin
  Passes('load', 'absent/gx.so');
end;

procedure TProcessTest.A32BitLibraryIsNamed;
const
  Elf32 = #$7F'ELF'#1#1#1;
var
  Path, Header: string;
  Handle: THandle;
begin
  Path := Format('%sgx32-%d.so', [GetTempDir, GetProcessID]);
  Header := Elf32 + StringOfChar(#0, 1024);
  Handle := FileCreate(Path);
  AssertEquals(Length(Header), FileWrite(Handle, Header[1], Length(Header)));
  FileClose(Handle);
  try
    Passes('load', Path);
  finally
    DeleteFile(Path);
  end;
end;

procedure TProcessTest.AFaultReachesTheHandlerAndLaterCalls;
begin
  Passes('fault');
end;

procedure TProcessTest.AContextTellsOfItsFault;
begin
  Passes('told');
end;

procedure TProcessTest.ExitWithWorkInFlightIsClean;
begin
  Passes('exit');
end;

procedure TProcessTest.ExitRunsTheHandlersThatAreDue;
begin
  Passes('due');
end;

procedure TProcessTest.ExitDoesNotWaitForAHandlerThatNeedsTheMainThread;
begin
  Passes('waiting');
end;

procedure TProcessTest.CallbacksNeedThreadSupport;
begin
{$IF DEFINED(MSWINDOWS) OR DEFINED(DELPHI_STAND_IN)}
  Ignore('On Windows, and in Delphi, a program always has thread support.');
{$ENDIF}
  Passes('threadless');
end;

initialization
  RegisterTest(TProcessTest);

end.
