// Exceptions, and the conversions that guard the way into the C ABI.
unit Gx.Errors;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx.Raw;

type
  EGxError = class(Exception)
  private
    FStatus: gx_status;
    FDriverError: Integer;
  public
    // A GX_ERROR_ code of gx.h.
    property Status: gx_status read FStatus;
    // The CUresult behind the error, or 0.
    property DriverError: Integer read FDriverError;
  end;

  EGxArgumentError = class(EGxError); // A value is out of range, or two lengths differ.
  EGxHandleError = class(EGxError); // An object was released, or never assigned.
  EGxUnavailableError = class(EGxError); // The driver, a device or NVRTC is missing.
  EGxOutOfMemoryError = class(EGxError);
  EGxCompileError = class(EGxError); // Compiling, linking or loading failed.
  EGxNotFoundError = class(EGxError); // A name is unknown or ambiguous.
  EGxMismatchError = class(EGxError); // Arguments do not fit the kernel's parameters.
  EGxFaultError = class(EGxError); // A kernel failed as it ran, now or earlier.
  EGxUnsupportedError = class(EGxError);
  EGxIOError = class(EGxError);
  EGxStateError = class(EGxError); // Not possible at this point, such as while recording.
  EGxDriverError = class(EGxError);

function NewError(Status: gx_status; const Text: string): EGxError;
procedure Refuse(Status: gx_status; const Pattern: string; const Values: array of const);
procedure RaiseLastError(Status: gx_status);
procedure Check(Status: gx_status); inline;

function ToSize(Value: Int64): UInt64;
function ToUInt32(Value: Int64): UInt32;
procedure RequireIndex(Index, Count: Int64);

function ToUtf8(const Text: string): RawByteString;
function FromUtf8(Text: PAnsiChar): string;

implementation

type
  TErrorClass = class of EGxError;

const
  ErrorClasses: array[GX_ERROR_ARGUMENT..GX_ERROR_DRIVER] of TErrorClass = (
    EGxArgumentError, EGxHandleError, EGxUnavailableError, EGxOutOfMemoryError, EGxCompileError,
    EGxNotFoundError, EGxMismatchError, EGxFaultError, EGxUnsupportedError, EGxIOError,
    EGxStateError, EGxDriverError);

function NewError(Status: gx_status; const Text: string): EGxError;
begin
  if (Status >= Low(ErrorClasses)) and (Status <= High(ErrorClasses)) then
    Result := ErrorClasses[Status].Create(Text)
  else
    Result := EGxError.Create(Text);
  Result.FStatus := Status;
end;

procedure Refuse(Status: gx_status; const Pattern: string; const Values: array of const);
begin
  raise NewError(Status, Format(Pattern, Values));
end;

procedure RaiseLastError(Status: gx_status);
var
  Error: EGxError;
begin
  Error := NewError(Status, FromUtf8(gx_last_error()));
  Error.FDriverError := gx_last_driver_error();
  raise Error;
end;

procedure Check(Status: gx_status);
begin
  if Status <> GX_OK then
    RaiseLastError(Status);
end;

function ToSize(Value: Int64): UInt64;
begin
  if Value < 0 then
    Refuse(GX_ERROR_ARGUMENT, 'The size or index %d is negative.', [Value]);
  Result := Value;
end;

function ToUInt32(Value: Int64): UInt32;
begin
  if (Value < 0) or (Value > High(UInt32)) then
    Refuse(GX_ERROR_ARGUMENT, '%d was given where a number from 0 to 4294967295 belongs.', [Value]);
  Result := Value;
end;

procedure RequireIndex(Index, Count: Int64);
begin
  if (Index < 0) or (Index >= Count) then
    Refuse(GX_ERROR_ARGUMENT, 'The index %d is outside a buffer of %d elements.', [Index, Count]);
end;

// Free Pascal's strings on Unix are UTF-8 already, and without cwstring it would encode them twice.
function ToUtf8(const Text: string): RawByteString;
begin
  if Pos(#0, Text) > 0 then
    Refuse(GX_ERROR_ARGUMENT, 'The text has a NUL at position %d, which would cut it short.',
      [Pos(#0, Text)]);
  Result := {$IFDEF UNIX}Text{$ELSE}UTF8Encode(UnicodeString(Text)){$ENDIF};
end;

function FromUtf8(Text: PAnsiChar): string;
begin
  Result := {$IFDEF UNIX}Text{$ELSE}string(UTF8ToString(RawByteString(Text))){$ENDIF};
end;

end.
