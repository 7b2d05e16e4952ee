// What Delphi's System unit has and Free Pascal's lacks, as far as gx uses it, and the reverse.
unit DelphiSystem;

{$MODE DELPHI}

interface

{$IFDEF UNIX}
uses
  cthreads, cwstring;
{$ENDIF}

const
  CompilerVersion = 0.0;
  ModuleIsPackage = False;
  MainInstance = 0;

function AtomicExchange(var Target: Pointer; Value: Pointer): Pointer;
function AtomicIncrement(var Target: Integer; Increment: Integer = 1): Integer;
// Both are only for managed types.
procedure CopyArray(Dest, Source, TypeInfo: Pointer; Count: NativeInt);
procedure FinalizeArray(P, TypeInfo: Pointer; Count: NativeUInt);

// Code that uses one of Free Pascal's own names gets this in its place, and does not compile.
type
  NotInDelphi = record
  end;
  Align = NotInDelphi;
  FillByte = NotInDelphi;
  GetThreadManager = NotInDelphi;
  InterlockedCompareExchange = NotInDelphi;
  InterlockedDecrement = NotInDelphi;
  InterlockedExchange = NotInDelphi;
  InterlockedExchangeAdd = NotInDelphi;
  InterlockedIncrement = NotInDelphi;
  LineEnding = NotInDelphi;
  PtrInt = NotInDelphi;
  PtrUInt = NotInDelphi;
  QWord = NotInDelphi;
  SizeInt = NotInDelphi;
  SizeUInt = NotInDelphi;

implementation

uses
  SysUtils, DelphiTypInfo;

function CopyManaged(Source, Dest, Info: Pointer): NativeInt; external name 'FPC_COPY';
procedure FinalizeManaged(Data, Info: Pointer); external name 'FPC_FINALIZE';

function AtomicExchange(var Target: Pointer; Value: Pointer): Pointer;
begin
  Result := System.InterlockedExchange(Target, Value);
end;

function AtomicIncrement(var Target: Integer; Increment: Integer): Integer;
begin
  Result := System.InterlockedExchangeAdd(Target, Increment) + Increment;
end;

procedure RequireOneManaged(Info: Pointer; Count: NativeInt);
begin
  if (Count <> 1) or not NeedsFinalization(Info) then
    raise EInvalidPointer.Create('The stand-in takes one value of a managed type.');
end;

procedure CopyArray(Dest, Source, TypeInfo: Pointer; Count: NativeInt);
begin
  RequireOneManaged(TypeInfo, Count);
  CopyManaged(Source, Dest, TypeInfo);
end;

procedure FinalizeArray(P, TypeInfo: Pointer; Count: NativeUInt);
begin
  RequireOneManaged(TypeInfo, Count);
  FinalizeManaged(P, TypeInfo);
end;

{$IFDEF UNIX}
initialization
  SetMultiByteConversionCodePage(CP_UTF8);
  SetMultiByteFileSystemCodePage(CP_UTF8);
{$ENDIF}

end.
