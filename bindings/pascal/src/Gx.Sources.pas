// Source and modules that are held in a stream or a resource.
unit Gx.Sources;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}SysUtils, Classes{$ELSE}System.SysUtils, System.Classes{$ENDIF};

// From the stream's position to its end. It need not know its size.
function ReadToEnd(Stream: TStream): TBytes;
// An RCDATA resource of the program or the DLL.
function ReadResource(const Name: string): TBytes;

implementation

uses
  Gx.Raw, Gx.Errors;

function ReadToEnd(Stream: TStream): TBytes;
const
  Piece = 65536;
var
  Filled: NativeInt;
  Count: Integer;
begin
  if Stream = nil then
    Refuse(GX_ERROR_ARGUMENT, 'The stream to read from is nil.', []);
  Result := nil;
  Filled := 0;
  repeat
    if Length(Result) < Filled + Piece then
      SetLength(Result, 2 * Filled + Piece);
    Count := Stream.Read(Result[Filled], Piece);
    if Count < 0 then
      Refuse(GX_ERROR_IO, 'The %s could not be read.', [Stream.ClassName]);
    Inc(Filled, Count);
  until Count = 0;
  // Otherwise a stream that has just been written would pass for a source with no kernels.
  if Filled = 0 then
    Refuse(GX_ERROR_ARGUMENT, 'The %s is empty or at its end. Set its Position to 0 first.',
      [Stream.ClassName]);
  SetLength(Result, Filled);
end;

function ResourceOwner: NativeUInt;
begin
{$IFNDEF FPC}
  if ModuleIsPackage then
    Exit(MainInstance);
{$ENDIF}
  Result := HInstance;
end;

function ReadResource(const Name: string): TBytes;
const
  RawData = Pointer(10); // RT_RCDATA, which each platform declares in another unit.
var
  Stream: TStream;
begin
  Stream := nil;
  try
    Stream := TResourceStream.Create(ResourceOwner, Name, RawData);
  except
    on EResNotFound do
      Refuse(GX_ERROR_NOT_FOUND, 'The program has no RCDATA resource called ''%s''.', [Name]);
  end;
  try
    Result := ReadToEnd(Stream);
  finally
    Stream.Free;
  end;
end;

end.
