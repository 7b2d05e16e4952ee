unit Support;

{$MODE DELPHI}

interface

uses
  SysUtils, fpcunit, Gx;

type
  // Gives each test the shared context and kernels, and fails a test that leaks.
  TDeviceTest = class(TTestCase)
  private
    FHandles, FLiveBytes: Int64;
  protected
    procedure SetUp; override;
    procedure TearDown; override;
    procedure NeedCompiler;
    // Call it in the except block of a try block that ends with Accepted.
    procedure Refused(Expected: ExceptClass; const Phrases: array of string);
    procedure Accepted;
    procedure LaunchIsRefused(const Kernel: string; const Arguments: array of TGxArg;
      const Phrases: array of string);
    procedure RunIsRefused(const Kernel: string; const Arguments: array of TGxArg;
      const Phrases: array of string);
    procedure Same(const Expected, Actual: array of Integer); overload;
    procedure Same(const Expected, Actual: array of Word); overload;
    procedure Same(const Expected, Actual: array of Single); overload;
  end;

  TInts = TGxBuffer<Integer>;
  TFloats = TGxBuffer<Single>;

var
  Gpu: IGxContext;
  Kernels, PascalKernels: IGxModule;

function One: TGxGrid;
function LoadKernels(const Context: IGxContext; const Path: string = 'tests/api/kernels.cu'):
  IGxModule;

implementation

uses
  Math;

function ModuleFolder: string;
begin
  Result := GetEnvironmentVariable('GX_TEST_MODULES');
end;

function One: TGxGrid;
begin
  Result := GxBlocks(1, 1);
end;

function LoadKernels(const Context: IGxContext; const Path: string): IGxModule;
begin
  if ModuleFolder = '' then
    Result := Context.CompileFile(Path)
  else
    Result := Context.LoadFile(ModuleFolder + '/' + ChangeFileExt(ExtractFileName(Path), '.gxm'));
end;

// A module keeps the kernels that were asked of it, which would count as leaks.
procedure OpenModules;
begin
  Kernels := LoadKernels(Gpu);
  PascalKernels := LoadKernels(Gpu, 'bindings/pascal/tests/pascal.cu');
end;

procedure TDeviceTest.SetUp;
begin
  if Gpu = nil then
    Gpu := TGx.Open;
  FHandles := TGx.HandleCount;
  FLiveBytes := Gpu.Memory.LiveBytes;
  OpenModules;
end;

procedure TDeviceTest.TearDown;
begin
  Kernels := nil;
  PascalKernels := nil;
  Gpu.Synchronize;
  AssertEquals('Handles', FHandles, TGx.HandleCount);
  AssertEquals('Live bytes', FLiveBytes, Gpu.Memory.LiveBytes);
  AssertTrue('The floating-point mask', [exZeroDivide, exInvalidOp] * GetExceptionMask = []);
end;

procedure TDeviceTest.NeedCompiler;
begin
  if ModuleFolder <> '' then
    Ignore('It needs NVRTC, and GX_TEST_MODULES is set.');
end;

procedure TDeviceTest.Accepted;
begin
  raise Exception.Create('It was accepted.');
end;

procedure TDeviceTest.Refused(Expected: ExceptClass; const Phrases: array of string);
var
  Text, Phrase: string;
begin
  Text := (ExceptObject as Exception).Message;
  AssertEquals(Text, Expected, ExceptObject.ClassType);
  for Phrase in Phrases do
    AssertTrue('"' + Phrase + '" is not in: ' + Text, Pos(Phrase, Text) > 0);
end;

procedure TDeviceTest.LaunchIsRefused(const Kernel: string; const Arguments: array of TGxArg;
  const Phrases: array of string);
begin
  try
    Kernels[Kernel].Launch(One, Arguments);
    Accepted;
  except
    Refused(EGxMismatchError, Phrases);
  end;
end;

procedure TDeviceTest.RunIsRefused(const Kernel: string; const Arguments: array of TGxArg;
  const Phrases: array of string);
begin
  try
    Kernels[Kernel].Run(One, Arguments);
    Accepted;
  except
    Refused(EGxMismatchError, Phrases);
  end;
end;

type
  TListing<T> = record
    class function Text(const Values: array of T): string; static;
  end;

class function TListing<T>.Text(const Values: array of T): string;
var
  Value: T;
begin
  Result := '';
  for Value in Values do
    Result := Result + FloatToStr(Value) + ' ';
end;

procedure TDeviceTest.Same(const Expected, Actual: array of Integer);
begin
  AssertEquals(TListing<Integer>.Text(Expected), TListing<Integer>.Text(Actual));
end;

procedure TDeviceTest.Same(const Expected, Actual: array of Word);
begin
  AssertEquals(TListing<Word>.Text(Expected), TListing<Word>.Text(Actual));
end;

procedure TDeviceTest.Same(const Expected, Actual: array of Single);
begin
  AssertEquals(TListing<Single>.Text(Expected), TListing<Single>.Text(Actual));
end;

end.
