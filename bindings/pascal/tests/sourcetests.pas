unit SourceTests;

{$MODE DELPHI}
{$R resources.res}

interface

implementation

uses
  SysUtils, Classes, testregistry, Gx, Support;

type
  TSourceTest = class(TDeviceTest)
  published
    procedure AResourceCompilesInAnyEncoding;
    procedure AResourceLoads;
    procedure AMissingResourceIsNamed;
    procedure AStreamIsReadFromItsPositionToItsEnd;
    procedure AStreamAtItsEndIsRefused;
  end;

  // Like a pipe or a decompressor, it has no size and gives little at a time.
  TTrickle = class(TBytesStream)
    function GetSize: Int64; override;
    function Read(var Buffer; Count: LongInt): LongInt; override;
  end;

function TTrickle.GetSize: Int64;
begin
  Result := -1;
end;

function TTrickle.Read(var Buffer; Count: LongInt): LongInt;
begin
  Result := inherited Read(Buffer, 1000);
end;

procedure TSourceTest.AResourceCompilesInAnyEncoding;
var
  Module: IGxModule;
  Output: TArray<Integer>;
begin
  NeedCompiler;
  Module := Gpu.CompileResource('SOURCE');
  Output := [0];
  Module['get'].Run(One, [Output]);
  Same([7], Output);
end;

procedure TSourceTest.AResourceLoads;
begin
  AssertEquals('idle', Gpu.LoadResource('IMAGE').Signatures[0].Name);
end;

procedure TSourceTest.AMissingResourceIsNamed;
begin
  try
    Gpu.LoadResource('ABSENT');
    Accepted;
  except
    Refused(EGxNotFoundError, ['ABSENT', 'RCDATA']);
  end;
end;

procedure TSourceTest.AStreamIsReadFromItsPositionToItsEnd;
var
  Stream: TStream;
  Options: TGxCompileOptions;
  Text: RawByteString;
begin
  NeedCompiler;
  Options := Default(TGxCompileOptions);
  Options.Defines := ['NAME=last'];
  Text := 'junk' + StringOfChar(AnsiChar(' '), 200000) + '__global__ void NAME() {}';
  Stream := TTrickle.Create(BytesOf(Text));
  try
    Stream.Position := Length('junk');
    AssertEquals('last', Gpu.CompileStream(Stream, Options).Signatures[0].Name);
  finally
    Stream.Free;
  end;
end;

procedure TSourceTest.AStreamAtItsEndIsRefused;
var
  Stream: TStream;
begin
  Stream := TMemoryStream.Create;
  try
    Stream.WriteByte(32);
    Gpu.CompileStream(Stream);
    Accepted;
  except
    Stream.Free;
    Refused(EGxArgumentError, ['Position']);
  end;
end;

initialization
  RegisterTest(TSourceTest);

end.
