// What a Pascal type is to gx, read once from its RTTI.
unit Gx.HostTypes;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}TypInfo{$ELSE}System.TypInfo{$ENDIF},
  Gx.Raw;

type
  // CUDA's __half and __nv_bfloat16, as bits.
  TGxHalf = record
    Bits: Word;
  end;

  TGxBFloat16 = record
    Bits: Word;
  end;

  THostKind = (Unsupported, Number, Struct, FixedArray, DynamicArray, Reference);

  THostType = class;

  THostField = record
    Name: RawByteString; // Empty under Free Pascal.
    Offset: NativeInt;
    FieldType: THostType;
  end;

  THostType = class
  private
    IsWrapped: Boolean;
    procedure Analyse(Info: PTypeInfo);
    procedure AnalyseRecord(Info: PTypeInfo);
    procedure AnalyseFixedArray(Data: PTypeData);
    procedure SetNumber(Number: gx_type);
    procedure DefinePlain(const Parts: array of THostField);
  public
    Kind: THostKind;
    // For an unsupported type, what the refusal calls it.
    Name: RawByteString;
    Size: NativeInt;
    // GX_TYPE_UNKNOWN unless the type is plain, so that its bytes are all there is to it.
    Id: gx_type;
    Fields: TArray<THostField>;
    Element: THostType;
    ElementSize: NativeInt;
    ElementCount: NativeInt;
    function IsPlain: Boolean;
    function TexelShape(Width, Height, Depth: Int64): gx_texel_shape;
  end;

function HostTypeOf(Info: PTypeInfo): THostType;
// Refuses a type that cannot be a buffer's element.
function PlainTypeOf(Info: PTypeInfo): THostType;
// Makes an interface stand for any record whose first field it is, as a buffer's does.
procedure RegisterWrapped(Info: PTypeInfo);
function NameOrNil(const Field: THostField): PAnsiChar;

implementation

uses
  {$IFDEF FPC}SysUtils, SyncObjs, Generics.Collections,
  {$ELSE}System.SysUtils, System.SyncObjs, System.Generics.Collections, System.Rtti,{$ENDIF}
  Gx.Errors;

{$I Gx.Dictionary.inc}

const
  NumberSizes: array[GX_TYPE_BOOL..GX_TYPE_POINTER] of Byte =
    (1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8, 8);

var
  KnownTypes: TObjectDictionary<Pointer, THostType>;
  KnownTypesLock: TCriticalSection;

function OrdinalType(Info: PTypeInfo): gx_type;
const
  Numbers: array[otSByte..otULong] of gx_type =
    (GX_TYPE_INT8, GX_TYPE_UINT8, GX_TYPE_INT16, GX_TYPE_UINT16, GX_TYPE_INT32, GX_TYPE_UINT32);
begin
  if GetTypeData(Info).OrdType > High(Numbers) then
    Exit(GX_TYPE_INT64);
  Result := Numbers[GetTypeData(Info).OrdType];
end;

// GX_TYPE_UNKNOWN if it is not a number that kernels have.
function NumberType(Info: PTypeInfo): gx_type;
var
  Data: PTypeData;
begin
  if Info = TypeInfo(Boolean) then
    Exit(GX_TYPE_BOOL);
  if Info = TypeInfo(TGxHalf) then
    Exit(GX_TYPE_FLOAT16);
  if Info = TypeInfo(TGxBFloat16) then
    Exit(GX_TYPE_BFLOAT16);
  Result := GX_TYPE_UNKNOWN;
  Data := GetTypeData(Info);
  case Info.Kind of
    tkChar:
      Result := GX_TYPE_CHAR;
    tkInteger, tkEnumeration, tkWChar {$IFDEF FPC}, tkBool{$ENDIF}:
      Result := OrdinalType(Info);
    tkInt64 {$IFDEF FPC}, tkQWord{$ENDIF}:
      if Data.MinInt64Value < 0 then
        Result := GX_TYPE_INT64
      else
        Result := GX_TYPE_UINT64;
    tkFloat:
      if Data.FloatType = ftSingle then
        Result := GX_TYPE_FLOAT32
      else if (Data.FloatType = ftDouble) or
        (Data.FloatType = ftExtended) and (SizeOf(Extended) = SizeOf(Double)) then
        Result := GX_TYPE_FLOAT64;
    tkPointer:
      Result := GX_TYPE_POINTER;
  end;
end;

function UnsupportedText(Info: PTypeInfo): RawByteString;
begin
  case Info.Kind of
    tkLString, tkWString, tkUString, {$IFDEF FPC}tkSString, tkAString{$ELSE}tkString{$ENDIF}:
      Result := 'a string';
    tkClass:
      Result := 'an object of class ' + Info.Name;
    tkSet:
      Result := 'a set';
  else
    Result := 'a value of type ' + Info.Name;
  end;
end;

{$IFDEF FPC}

function FieldsOf(Info: PTypeInfo): TArray<THostField>;
var
  Data: PTypeData;
  Table: PManagedField;
  I: Integer;
begin
  Data := GetTypeData(Info);
  Table := AlignTypeData(PByte(@Data.TotalFieldCount) + SizeOf(Data.TotalFieldCount));
  Result := nil;
  SetLength(Result, Data.TotalFieldCount);
  for I := 0 to High(Result) do
  begin
    Result[I].Offset := Table[I].FldOffset;
    Result[I].FieldType := HostTypeOf(Table[I].TypeRef);
  end;
end;

function IsKnownOnlyBySize(Info: PTypeInfo; const Fields: TArray<THostField>): Boolean;
begin
  Result := False;
end;

function ElementOf(Info: PTypeInfo): PTypeInfo;
begin
  if Info.Kind = tkArray then
    Result := GetTypeData(Info).ArrayData.ElType
  else
    Result := GetTypeData(Info).ElType2;
end;

{$ELSE}

// Delphi gives no type for a static array declared in place, or an enumeration with set values.
function FieldsOf(Info: PTypeInfo): TArray<THostField>;
var
  Context: TRttiContext;
  Table: TArray<TRttiField>;
  I: Integer;
begin
  Table := Context.GetType(Info).GetFields;
  Result := nil;
  SetLength(Result, Length(Table));
  for I := 0 to High(Result) do
  begin
    Result[I].Name := ToUtf8(Table[I].Name);
    Result[I].Offset := Table[I].Offset;
    if Table[I].FieldType = nil then
      Result[I].FieldType := HostTypeOf(nil)
    else
      Result[I].FieldType := HostTypeOf(Table[I].FieldType.Handle);
  end;
end;

// Where RTTI leaves a gap in a record that holds no references, its bytes are still all there is.
function IsKnownOnlyBySize(Info: PTypeInfo; const Fields: TArray<THostField>): Boolean;
var
  Field: THostField;
begin
  Result := Fields = nil;
  for Field in Fields do
    Result := Result or (Field.FieldType = HostTypeOf(nil));
  Result := Result and (GetTypeData(Info).RecSize > 0) and not IsManaged(Info);
end;

function Followed(Reference: PPTypeInfo): PTypeInfo;
begin
  if Reference = nil then
    Exit(nil);
  Result := Reference^;
end;

function ElementOf(Info: PTypeInfo): PTypeInfo;
begin
  if Info.Kind = tkArray then
    Result := Followed(GetTypeData(Info).ArrayData.ElType)
  else
    Result := Followed(GetTypeData(Info).DynArrElType);
end;

{$ENDIF}

procedure RegisterWrapped(Info: PTypeInfo);
var
  Wrapped: THostType;
begin
  Wrapped := THostType.Create;
  Wrapped.Analyse(Info);
  Wrapped.IsWrapped := True;
  KnownTypes.Add(Info, Wrapped);
end;

function NameOrNil(const Field: THostField): PAnsiChar;
begin
  Result := Pointer(Field.Name);
end;

function HostTypeOf(Info: PTypeInfo): THostType;
begin
  GxLoad;
  KnownTypesLock.Enter;
  try
    if not KnownTypes.TryGetValue(Info, Result) then
    begin
      // It is known before it is analysed, since a record may hold an array of itself.
      Result := THostType.Create;
      KnownTypes.Add(Info, Result);
      Result.Analyse(Info);
    end;
  finally
    KnownTypesLock.Leave;
  end;
end;

function PlainTypeOf(Info: PTypeInfo): THostType;
begin
  Result := HostTypeOf(Info);
  if not Result.IsPlain then
    Refuse(GX_ERROR_ARGUMENT,
      'Device memory cannot hold %s. Use numbers, and records and static arrays of them. ' +
      'For records that hold dynamic arrays, use Run or TGxMirror.', [Result.Name]);
end;

function THostType.IsPlain: Boolean;
begin
  Result := Id <> GX_TYPE_UNKNOWN;
end;

procedure THostType.Analyse(Info: PTypeInfo);
begin
  if Info = nil then
  begin
    Name := 'a value for which Delphi keeps no RTTI (a static array needs a type with a name, ' +
      'and an enumeration must have no explicit values)';
    Exit;
  end;
  Name := Info.Name;
  if NumberType(Info) <> GX_TYPE_UNKNOWN then
    SetNumber(NumberType(Info))
  else if Info.Kind = tkRecord then
    AnalyseRecord(Info)
  else if Info.Kind = tkInterface then
    Kind := THostKind.Reference
  else if Info.Kind = tkArray then
  begin
    Element := HostTypeOf(ElementOf(Info));
    AnalyseFixedArray(GetTypeData(Info));
  end
  else if Info.Kind = tkDynArray then
  begin
    Kind := THostKind.DynamicArray;
    ElementSize := GetTypeData(Info).elSize;
    Element := HostTypeOf(ElementOf(Info));
  end
  else
    Name := UnsupportedText(Info);
end;

procedure THostType.SetNumber(Number: gx_type);
begin
  Kind := THostKind.Number;
  Id := Number;
  Size := NumberSizes[Number];
end;

procedure THostType.AnalyseRecord(Info: PTypeInfo);
begin
  Size := GetTypeData(Info).RecSize;
  Fields := FieldsOf(Info);
  if IsKnownOnlyBySize(Info, Fields) then
  begin
    Kind := THostKind.Struct;
    Fields := nil;
    DefinePlain([]);
  end
  else if Fields = nil then
    Name := 'a record with no fields in its RTTI'
  else if Fields[0].FieldType.IsWrapped then
    Kind := THostKind.Reference
  else
  begin
    Kind := THostKind.Struct;
    DefinePlain(Fields);
  end;
end;

procedure THostType.AnalyseFixedArray(Data: PTypeData);
var
  Whole: THostField;
begin
  Kind := THostKind.FixedArray;
  Size := Data.ArrayData.Size;
  ElementCount := Data.ArrayData.ElCount;
  ElementSize := Size div ElementCount;
  Whole := Default(THostField);
  Whole.FieldType := Self;
  DefinePlain([Whole]);
end;

// Gives the type an id, if all its parts are plain.
procedure THostType.DefinePlain(const Parts: array of THostField);
var
  Table: TArray<gx_field>;
  Part: THostType;
  I: Integer;
begin
  Table := nil;
  SetLength(Table, Length(Parts));
  for I := 0 to High(Parts) do
  begin
    Part := Parts[I].FieldType;
    if Part.Kind = THostKind.FixedArray then
    begin
      Table[I].length := ToUInt32(Part.ElementCount);
      Part := Part.Element;
    end;
    if not Part.IsPlain then
      Exit;
    Table[I].name := NameOrNil(Parts[I]);
    Table[I].offset := Parts[I].Offset;
    Table[I].&type := Part.Id;
  end;
  Check(gx_type_define(PAnsiChar(Name), Size, Pointer(Table), Length(Table), Id));
end;

function THostType.TexelShape(Width, Height, Depth: Int64): gx_texel_shape;
var
  Channel: THostType;
  Field: THostField;
begin
  if (Kind = THostKind.Struct) and (Fields = nil) then
    Refuse(GX_ERROR_ARGUMENT, '%s cannot be a texel: its fields have no RTTI.', [Name]);
  Channel := Self;
  if Kind = THostKind.FixedArray then
    Channel := Element
  else if Kind = THostKind.Struct then
    Channel := Fields[0].FieldType;
  for Field in Fields do
    if (Kind = THostKind.Struct) and (Field.FieldType.Id <> Channel.Id) then
      Refuse(GX_ERROR_ARGUMENT, '%s cannot be a texel: its fields must be of one type.', [Name]);
  Result := Default(gx_texel_shape);
  Result.struct_size := SizeOf(Result);
  Result.&type := Channel.Id;
  Result.channels := Size div Channel.Size;
  Result.width := ToUInt32(Width);
  Result.height := ToUInt32(Height);
  Result.depth := ToUInt32(Depth);
end;

initialization
  KnownTypes := TObjectDictionary<Pointer, THostType>.Create([doOwnsValues]);
  KnownTypesLock := TCriticalSection.Create;

finalization
  KnownTypesLock.Free;
  KnownTypes.Free;

end.
