// Tries gx with your compiler and machine, and prints what passed. It needs no GPU and no CUDA
// toolkit, and uses them if they are there. Please send its whole output with any report.
program SelfTest;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}
{$ALIGN 8}

uses
  {$IFDEF UNIX}cthreads,{$ENDIF}
  {$IFDEF FPC}SysUtils, Classes,{$ELSE}System.SysUtils, System.Classes,{$ENDIF}
  Gx;

type
  ESkipped = class(Exception);

  TWeights = array[0..2] of Single;

  TFilter = record
    Enabled: Boolean;
    Weights: TWeights;
    Bias: Double;
  end;

  // Delphi keeps no RTTI for this array, or for the enumeration below.
  TInPlaceFilter = record
    Enabled: Boolean;
    Weights: array[0..2] of Single;
    Bias: Double;
  end;

  {$MINENUMSIZE 4}
  TColour = (Red = 1, Blue = 4);

  TBrush = record
    Colour: TColour;
    Width: Integer;
  end;

  TRow = record
    Values: TArray<Integer>;
    Count: Integer;
  end;

  TTable = record
    Rows: array of TRow;
    Count, Total: Integer;
  end;

  TListener = class
    Calls: Integer;
    IsOnMainThread: Boolean;
    procedure Done(Error: EGxError);
    procedure Warned(const Text: string);
    procedure AwaitCall;
  end;

const
  LibraryFolder = {$IFDEF MSWINDOWS}'lib\win-x64'{$ELSE}'lib/linux-x64'{$ENDIF};
  OwnFolder = 'selftest' + PathDelim;

var
  Root: string;
  Gpu: IGxContext;
  Module: IGxModule;
  Listener: TListener;
  Passed, Failed, Skipped: Integer;

procedure TListener.Done(Error: EGxError);
begin
  IsOnMainThread := TThread.CurrentThread.ThreadID = MainThreadID;
  if Error = nil then
    Inc(Calls);
end;

procedure TListener.Warned(const Text: string);
begin
  Inc(Calls);
end;

procedure TListener.AwaitCall;
var
  Turn: Integer;
begin
  for Turn := 1 to 3000 do
    if Calls = 0 then
      CheckSynchronize(10);
end;

procedure Expect(Actual, Expected: Double);
begin
  if Actual <> Expected then
    raise Exception.CreateFmt('Expected %g, but got %g.', [Expected, Actual]);
end;

function One: TGxGrid;
begin
  Result := GxBlocks(1, 1);
end;

// The archive's top folder, above this program or above the current folder.
function FindRoot: string;
var
  Start: string;
  Level: Integer;
begin
  for Start in TArray<string>.Create(ExtractFilePath(ParamStr(0)), '') do
  begin
    Result := Start;
    for Level := 0 to 4 do
    begin
      if FileExists(Result + OwnFolder + 'selftest.cu') then
        Exit;
      Result := Result + '..' + PathDelim;
    end;
  end;
  Result := '';
end;

procedure LoadsTheLibrary;
var
  Found: TGxInstallation;
begin
  TGx.SetLibraryFolder(Root + LibraryFolder);
  Found := TGx.Installation;
  WriteLn('         gx ', TGx.Version, ', driver ', Found.DriverVersion, ', NVRTC ',
    Found.CompilerVersion);
end;

procedure OpensADevice;
begin
  if GetEnvironmentVariable('GX_DEVICE') = '' then
    Gpu := TGx.Open('any')
  else
    Gpu := TGx.Open;
  WriteLn('         ', Gpu.Info.Id, ': ', Gpu.Info.Name);
end;

procedure LoadsAModuleFromAStream;
var
  Stream: TStream;
begin
  Stream := TFileStream.Create(Root + OwnFolder + 'selftest.gxm', fmOpenRead or fmShareDenyNone);
  try
    Module := Gpu.LoadStream(Stream);
  finally
    Stream.Free;
  end;
  Expect(Length(Module['saxpy'].Signature.Parameters), 4);
end;

procedure LaunchesOnBuffers;
var
  X, Y: TGxBuffer<Single>;
begin
  X := TGxBuffer<Single>.Upload(Gpu, [1, 2, 3]);
  Y := TGxBuffer<Single>.Allocate(Gpu, 3);
  Y.Fill(10);
  Module['saxpy'].Launch(GxGrid(3), [3, 2.0, X, Y]);
  Expect(Y.Slice(2, 1).ToArray[0], 16);
end;

procedure RefusesAWrongArgument;
begin
  try
    Module['paint'].Launch(One, [1.5, TGxArg.Null]);
  except
    on EGxMismatchError do
      Exit;
  end;
  raise Exception.Create('It was accepted.');
end;

procedure PassesARecord;
var
  Filter: TFilter;
  Sum: TArray<Double>;
begin
  Filter := Default(TFilter);
  Filter.Enabled := True;
  Filter.Weights[2] := 40;
  Filter.Bias := 2;
  Sum := TArray<Double>.Create(0);
  Module['weigh'].Run(One, [TGxArg.From<TFilter>(Filter), Sum]);
  Expect(Sum[0], 42);
end;

procedure PassesRecordsWithLittleRtti;
var
  Filter: TInPlaceFilter;
  Brush: TBrush;
  Sum: TArray<Double>;
  Product: TArray<Integer>;
begin
  Filter := Default(TInPlaceFilter);
  Filter.Enabled := True;
  Filter.Weights[2] := 7;
  Sum := TArray<Double>.Create(0);
  Module['weigh'].Run(One, [TGxArg.From<TInPlaceFilter>(Filter), Sum]);
  Expect(Sum[0], 7);
  Brush.Colour := Blue;
  Brush.Width := 3;
  Product := TArray<Integer>.Create(0);
  Module['paint'].Run(One, [TGxArg.From<TBrush>(Brush), Product]);
  Expect(Product[0], 12);
end;

function SmallTable: TTable;
begin
  Result := Default(TTable);
  SetLength(Result.Rows, 2);
  Result.Count := 2;
  Result.Rows[1].Values := TArray<Integer>.Create(4, 5);
  Result.Rows[1].Count := 2;
end;

procedure PassesNestedArrays;
var
  Table: TTable;
begin
  Table := SmallTable;
  Module['add_up'].Run(One, [TGxArg.Ref<TTable>(Table)]);
  Expect(Table.Total, 9);
  Expect(Table.Rows[1].Values[1], 6);
end;

procedure KeepsAMirror;
var
  Table: TTable;
  Mirror: TGxMirror<TTable>;
begin
  Table := SmallTable;
  Mirror := TGxMirror<TTable>.Upload(Module['add_up'], 0, Table);
  Module['add_up'].Launch(One, [Mirror]);
  Module['add_up'].Launch(One, [Mirror]);
  Mirror.Pull(Table);
  Expect(Table.Total, 20);
end;

procedure SamplesATexture;
var
  Texels: TGxTexelArray<Single>;
  Sampler: TGxSampler;
  Value: TArray<Single>;
begin
  Texels := TGxTexelArray<Single>.Allocate(Gpu, 2, 2);
  Texels.Region.CopyFrom([0, 4, 8, 12]);
  Sampler := Default(TGxSampler);
  Sampler.LinearFilter := True;
  Value := TArray<Single>.Create(0);
  Module['sample'].Run(One, [Texels.CreateTexture(Sampler), Value]);
  Expect(Value[0], 6);
end;

procedure NotifiesOnEitherThread;
var
  Thread: TGxThread;
begin
  for Thread := Low(TGxThread) to High(TGxThread) do
  begin
    Listener.Calls := 0;
    Gpu.DefaultStream.Notify(Listener.Done, Thread);
    Listener.AwaitCall;
    Expect(Listener.Calls, 1);
    Expect(Ord(Listener.IsOnMainThread), Ord(Thread = TGxThread.Main));
  end;
end;

procedure CompilesAndWarns;
begin
  if TGx.Installation.CompilerVersion = 0 then
    raise ESkipped.Create('NVRTC is not installed.');
  Expect(Length(Gpu.CompileFile(Root + OwnFolder + 'selftest.cu').Signatures), 5);
  Listener.Calls := 0;
  TGx.SetWarningHandler(Listener.Warned);
  Gpu.Compile('__device__ int no_kernels_here;');
  TGx.SetWarningHandler(nil);
  Expect(Listener.Calls, 1);
end;

procedure ReleasesEverything;
begin
  Module := nil;
  Gpu := nil;
  Expect(TGx.HandleCount, 0);
end;

type
  TStep = procedure;

function Passes(const Title: string; Step: TStep): Boolean;
begin
  Result := False;
  try
    Step;
    WriteLn('passed   ', Title);
    Inc(Passed);
    Result := True;
  except
    on Error: ESkipped do
    begin
      WriteLn('skipped  ', Title, ': ', Error.Message);
      Inc(Skipped);
    end;
    on Error: Exception do
    begin
      WriteLn('FAILED   ', Title, ': ', Error.ClassName, ': ', Error.Message);
      Inc(Failed);
    end;
  end;
end;

procedure RunAll;
begin
  if not Passes('Loads the library', LoadsTheLibrary) then
    Exit;
  if not Passes('Opens a device', OpensADevice) then
    Exit;
  if not Passes('Loads a module from a stream', LoadsAModuleFromAStream) then
    Exit;
  Passes('Launches on buffers', LaunchesOnBuffers);
  Passes('Refuses a wrong argument', RefusesAWrongArgument);
  Passes('Passes a record', PassesARecord);
  Passes('Passes records with little RTTI', PassesRecordsWithLittleRtti);
  Passes('Passes nested arrays', PassesNestedArrays);
  Passes('Keeps a mirror', KeepsAMirror);
  Passes('Samples a texture', SamplesATexture);
  Passes('Notifies on either thread', NotifiesOnEitherThread);
  Passes('Compiles, and warns', CompilesAndWarns);
  Passes('Releases everything', ReleasesEverything);
end;

begin
{$IFDEF FPC}
  WriteLn('Free Pascal ', {$I %FPCVERSION%}, ' for ', {$I %FPCTARGETOS%});
{$ELSE}
  WriteLn('Delphi, compiler version ', CompilerVersion:0:1);
{$ENDIF}
  Root := FindRoot;
  Listener := TListener.Create;
  RunAll;
  Listener.Free;
  WriteLn(Passed, ' passed, ', Failed, ' failed, ', Skipped, ' skipped');
  ExitCode := Ord(Failed > 0);
end.
