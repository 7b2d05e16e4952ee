// System.TypInfo: Free Pascal's type information, with the shape and the kinds of Delphi's.
unit DelphiTypInfo;

{$MODE DELPHI}

interface

type
  TTypeKind = (tkUnknown, tkInteger, tkChar, tkEnumeration, tkFloat, tkString, tkSet, tkClass,
    tkMethod, tkWChar, tkLString, tkWString, tkVariant, tkArray, tkRecord, tkInterface, tkInt64,
    tkDynArray, tkUString, tkClassRef, tkPointer, tkProcedure, tkMRecord);
  TOrdType = (otSByte, otUByte, otSWord, otUWord, otSLong, otULong);
  TFloatType = (ftSingle, ftDouble, ftExtended, ftComp, ftCurr);

  PTypeInfo = ^TTypeInfo;
  PPTypeInfo = ^PTypeInfo;

  // It lies over Free Pascal's own, so that TypeInfo(T) points to one.
  TTypeInfo = record
    function Kind: TTypeKind;
    function Name: ShortString;
  end;

  TArrayTypeData = record
    Size, ElCount: Integer;
    ElType: PPTypeInfo;
  end;

  PTypeData = ^TTypeData;
  TTypeData = record
    OrdType: TOrdType;
    FloatType: TFloatType;
    MinInt64Value: Int64;
    ArrayData: TArrayTypeData;
    RecSize, elSize: Integer;
    elType2, DynArrElType: PPTypeInfo;
  end;

function GetTypeData(Info: PTypeInfo): PTypeData;
function GetEnumName(Info: PTypeInfo; Value: Integer): UnicodeString;

// The rest is for the other stand-ins.

// Delphi has none for a static array declared in place, or an enumeration with explicit values.
function HasTypeInfo(Info: Pointer): Boolean;
function NeedsFinalization(Info: Pointer): Boolean;
// The field table of a record. Free Pascal's has no names.
function FieldCount(Info: Pointer): Integer;
function FieldOffset(Info: Pointer; Index: Integer): Integer;
function FieldInfo(Info: Pointer; Index: Integer): Pointer;

implementation

uses
  TypInfo, Declarations;

type
  PNative = TypInfo.PTypeInfo;

threadvar
  // Callers do not keep a result for long.
  Answers: array[Byte] of TTypeData;
  NextAnswer: Byte;

function TTypeInfo.Kind: TTypeKind;
begin
  case PNative(@Self).Kind of
    System.tkInteger: Result := tkInteger;
    System.tkChar: Result := tkChar;
    System.tkEnumeration, System.tkBool: Result := tkEnumeration;
    System.tkFloat: Result := tkFloat;
    System.tkSString: Result := tkString;
    System.tkSet: Result := tkSet;
    System.tkClass: Result := tkClass;
    System.tkWChar, System.tkUChar: Result := tkWChar;
    System.tkAString: Result := tkLString;
    System.tkWString: Result := tkWString;
    System.tkArray: Result := tkArray;
    System.tkRecord: Result := tkRecord;
    System.tkInterface: Result := tkInterface;
    System.tkInt64, System.tkQWord: Result := tkInt64;
    System.tkDynArray: Result := tkDynArray;
    System.tkUString: Result := tkUString;
    System.tkPointer: Result := tkPointer;
  else
    Result := tkUnknown;
  end;
end;

function TTypeInfo.Name: ShortString;
begin
  Result := PNative(@Self).Name;
end;

function HasTypeInfo(Info: Pointer): Boolean;
begin
  case PNative(Info).Kind of
    System.tkArray: Result := PNative(Info).Name <> '';
    System.tkEnumeration: Result := Pos(' ' + PNative(Info).Name + ' ', ExplicitEnumerations) = 0;
  else
    Result := True;
  end;
end;

function Reference(Target: TypInfo.PPTypeInfo): PPTypeInfo;
begin
  if (Target = nil) or not HasTypeInfo(Target^) then
    Exit(nil);
  Result := PPTypeInfo(Target);
end;

// Delphi counts through every dimension, down to the elements that are not arrays.
function ReadArray(Native: TypInfo.PTypeData): TArrayTypeData;
begin
  Result.Size := Native.ArrayData.Size;
  Result.ElCount := Native.ArrayData.ElCount;
  while Native.ArrayData.ElType.Kind = System.tkArray do
  begin
    Native := TypInfo.GetTypeData(Native.ArrayData.ElType);
    Result.ElCount := Result.ElCount * Native.ArrayData.ElCount;
  end;
  Result.ElType := Reference(Native.ArrayData.ElTypeRef);
end;

function GetTypeData(Info: PTypeInfo): PTypeData;
var
  Native: TypInfo.PTypeData;
begin
  NextAnswer := Byte(NextAnswer + 1);
  Result := @Answers[NextAnswer];
  Result^ := Default(TTypeData);
  Native := TypInfo.GetTypeData(PNative(Info));
  case Info.Kind of
    tkInteger, tkChar, tkWChar, tkEnumeration: Result.OrdType := TOrdType(Ord(Native.OrdType));
    tkFloat: Result.FloatType := TFloatType(Ord(Native.FloatType));
    tkInt64: Result.MinInt64Value := Native.MinInt64Value;
    tkArray: Result.ArrayData := ReadArray(Native);
    tkRecord: Result.RecSize := Native.RecSize;
    tkDynArray:
    begin
      Result.elSize := Native.elSize;
      Result.elType2 := Reference(Native.elType2Ref);
      Result.DynArrElType := Result.elType2;
    end;
  end;
end;

function GetEnumName(Info: PTypeInfo; Value: Integer): UnicodeString;
begin
  Result := UnicodeString(TypInfo.GetEnumName(PNative(Info), Value));
end;

function FieldCount(Info: Pointer): Integer;
begin
  Result := TypInfo.GetTypeData(Info).TotalFieldCount;
end;

function FieldAt(Info: Pointer; Index: Integer): PManagedField;
var
  Native: TypInfo.PTypeData;
begin
  Native := TypInfo.GetTypeData(Info);
  Result := AlignTypeData(PByte(@Native.TotalFieldCount) + SizeOf(Native.TotalFieldCount));
  Inc(Result, Index);
end;

function FieldOffset(Info: Pointer; Index: Integer): Integer;
begin
  Result := FieldAt(Info, Index).FldOffset;
end;

function FieldInfo(Info: Pointer; Index: Integer): Pointer;
begin
  Result := FieldAt(Info, Index).TypeRef;
end;

function NeedsFinalization(Info: Pointer): Boolean;
var
  I: Integer;
begin
  Result := PTypeInfo(Info).Kind in [tkLString, tkWString, tkUString, tkInterface, tkDynArray];
  if PTypeInfo(Info).Kind = tkArray then
    Result := NeedsFinalization(TypInfo.GetTypeData(Info).ArrayData.ElType)
  else if PTypeInfo(Info).Kind = tkRecord then
    for I := 0 to FieldCount(Info) - 1 do
      Result := Result or NeedsFinalization(FieldInfo(Info, I));
end;

end.
