// Runs the tests on the device that GX_DEVICE names. Start it from the repository's root.
program Tests;

{$MODE DELPHI}

uses
  {$IFDEF UNIX}cthreads,{$ENDIF}
  Classes, fpcunit, testregistry, xmltestreport, Support,
  ArgumentTests, NestingTests, MemoryTests, ModuleTests, StreamTests, TextureTests, LimitTests,
  ValueTests, ThreadTests, NotifyTests, SourceTests, ProcessTests, AlgorithmTests, AsyncTests;

procedure Report(const Verdict: string; Entries: TFPList);
var
  Entry: Pointer;
begin
  for Entry in Entries do
    WriteLn(Verdict, ' ', TTestFailure(Entry).AsString);
end;

// With a file name, it also writes fpcunit's own report there.
procedure RunAll(const ReportFile: string);
var
  Writer: TXMLResultsWriter;
  Outcome: TTestResult;
  Failed: Integer;
begin
  Outcome := TTestResult.Create;
  Writer := TXMLResultsWriter.Create(nil);
  try
    Writer.FileName := ReportFile;
    Outcome.AddListener(Writer);
    GetTestRegistry.Run(Outcome);
    if ReportFile <> '' then
      Writer.WriteResult(Outcome);
    Report('SKIPPED', Outcome.IgnoredTests);
    Report('FAILED', Outcome.Failures);
    Report('FAILED', Outcome.Errors);
    Failed := Outcome.NumberOfFailures + Outcome.NumberOfErrors;
    WriteLn(Outcome.RunTests - Failed - Outcome.NumberOfIgnoredTests, ' passed, ', Failed,
      ' failed, ', Outcome.NumberOfIgnoredTests, ' skipped');
    ExitCode := Ord(Failed > 0);
  finally
    Outcome.Free;
    Writer.Free;
  end;
end;

begin
  GlobalSkipIfNoLeaks := True;
  HaltOnNotReleased := True;
  if (ParamCount = 0) or (ParamStr(1) = '--report') then
    RunAll(ParamStr(2))
  else
    RunScenario(ParamStr(1));
end.
