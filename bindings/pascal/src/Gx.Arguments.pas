// A kernel's arguments, and how they become gx_values.
unit Gx.Arguments;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}TypInfo{$ELSE}System.TypInfo{$ENDIF},
  Gx.Raw, Gx.HostTypes, Gx.Values;

type
  // One argument. Numbers, buffers, textures, surfaces, mirrors and TArrays of numbers become one
  // by themselves. It keeps what it refers to alive: Free Pascal would otherwise release a
  // function's result while it is still building the list of arguments.
  TGxArg = record
  private
    // When it is nil, the argument is the number below.
    FSource: IGxArgument;
    FBits: UInt64;
    FType: gx_type;
    procedure SetNumber(Number: gx_type; Bits: UInt64); inline;
  public
    // With no operator for Single, a literal such as 0.1 keeps its full precision.
    class operator Implicit(Value: Boolean): TGxArg; inline;
    class operator Implicit(Value: Int32): TGxArg; inline;
    class operator Implicit(Value: UInt32): TGxArg; inline;
    class operator Implicit(Value: Int64): TGxArg; inline;
    class operator Implicit(Value: UInt64): TGxArg; inline;
    class operator Implicit(Value: Double): TGxArg; inline;
    class operator Implicit(const Value: IGxArgument): TGxArg; inline;
    class operator Implicit(const Values: TArray<Boolean>): TGxArg;
    class operator Implicit(const Values: TArray<Int8>): TGxArg;
    class operator Implicit(const Values: TArray<UInt8>): TGxArg;
    class operator Implicit(const Values: TArray<Int16>): TGxArg;
    class operator Implicit(const Values: TArray<UInt16>): TGxArg;
    class operator Implicit(const Values: TArray<Int32>): TGxArg;
    class operator Implicit(const Values: TArray<UInt32>): TGxArg;
    class operator Implicit(const Values: TArray<Int64>): TGxArg;
    class operator Implicit(const Values: TArray<UInt64>): TGxArg;
    class operator Implicit(const Values: TArray<Single>): TGxArg;
    class operator Implicit(const Values: TArray<Double>): TGxArg;
    // A copy of any value. The copy shares the value's dynamic arrays, so Run writes to them.
    class function From<T>(Value: T): TGxArg; static;
    // The variable itself, so that Run writes to its plain fields and static arrays too. A number
    // then serves for a pointer to one.
    class function Ref<T>(var Variable: T): TGxArg; static;
    // A device address, of which the element type is not checked.
    class function Address(Value: UInt64): TGxArg; static;
    class function Null: TGxArg; static;
    // The same argument, which Run never copies back.
    function AsReadOnly: TGxArg;
    // For other types' conversions. It spares them a temporary record; Source is not nil.
    procedure SetSource(const Source: IGxArgument); inline;
  end;

  // A variable that lives elsewhere.
  TGxVariable = class(TInterfacedObject, IGxArgument)
  protected
    FData: Pointer;
    FType: THostType;
  public
    constructor Create(Data: Pointer; Info: PTypeInfo);
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

  // A copy of a value of any type.
  TGxCopy = class(TGxVariable)
  private
    FInfo: PTypeInfo;
  public
    constructor Create(Data: Pointer; Info: PTypeInfo; Size: NativeInt);
    destructor Destroy; override;
  end;

  // The gx_values of one call. It has no managed fields, which would slow every launch.
  TValueList = record
  private
    FTree: TValueTree;
    FRoom: array[0..15] of gx_value;
  public
    Values: Pgx_value;
    // Call it inside the try block whose finally calls Clear.
    procedure Fill(const Arguments: array of TGxArg);
    procedure Clear; inline;
  end;

function VariableAt(Data: Pointer; Info: PTypeInfo): TGxArg;

implementation

{$IFNDEF FPC}
uses
  System.Rtti;
{$ELSE}
// Free Pascal 3.2 has no public CopyArray.
procedure AddReferences(Data, Info: Pointer); external name 'FPC_ADDREF';
procedure ReleaseReferences(Data, Info: Pointer); external name 'FPC_FINALIZE';
{$ENDIF}

type
  TUsersVariable = class(TGxVariable, IGxArgument)
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

  TReadOnlyArgument = class(TInterfacedObject, IGxArgument)
  private
    FInner: IGxArgument;
  public
    constructor Create(const Inner: IGxArgument);
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

procedure TGxArg.SetSource(const Source: IGxArgument);
begin
  FSource := Source;
end;

function VariableAt(Data: Pointer; Info: PTypeInfo): TGxArg;
begin
  Result.FSource := TUsersVariable.Create(Data, Info);
end;

procedure TGxArg.SetNumber(Number: gx_type; Bits: UInt64);
begin
  if FSource <> nil then
    FSource := nil;
  FType := Number;
  FBits := Bits;
end;

class operator TGxArg.Implicit(Value: Boolean): TGxArg;
begin
  Result.SetNumber(GX_TYPE_BOOL, Ord(Value));
end;

class operator TGxArg.Implicit(Value: Int32): TGxArg;
begin
  Result.SetNumber(GX_TYPE_INT32, UInt32(Value));
end;

class operator TGxArg.Implicit(Value: UInt32): TGxArg;
begin
  Result.SetNumber(GX_TYPE_UINT32, Value);
end;

class operator TGxArg.Implicit(Value: Int64): TGxArg;
begin
  Result.SetNumber(GX_TYPE_INT64, UInt64(Value));
end;

class operator TGxArg.Implicit(Value: UInt64): TGxArg;
begin
  Result.SetNumber(GX_TYPE_UINT64, Value);
end;

class operator TGxArg.Implicit(Value: Double): TGxArg;
begin
  Result.SetNumber(GX_TYPE_FLOAT64, PUInt64(@Value)^);
end;

class operator TGxArg.Implicit(const Value: IGxArgument): TGxArg;
begin
  Result.FSource := Value;
  Result.FType := GX_TYPE_UNKNOWN;
end;

class operator TGxArg.Implicit(const Values: TArray<Boolean>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Boolean>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Int8>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Int8>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<UInt8>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<UInt8>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Int16>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Int16>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<UInt16>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<UInt16>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Int32>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Int32>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<UInt32>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<UInt32>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Int64>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Int64>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<UInt64>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<UInt64>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Single>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Single>), SizeOf(Values));
end;

class operator TGxArg.Implicit(const Values: TArray<Double>): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Values, TypeInfo(TArray<Double>), SizeOf(Values));
end;

class function TGxArg.From<T>(Value: T): TGxArg;
begin
  Result.FSource := TGxCopy.Create(@Value, TypeInfo(T), SizeOf(T));
end;

class function TGxArg.Ref<T>(var Variable: T): TGxArg;
begin
  Result := VariableAt(@Variable, TypeInfo(T));
end;

class function TGxArg.Address(Value: UInt64): TGxArg;
begin
  Result.SetNumber(GX_TYPE_POINTER, Value);
end;

class function TGxArg.Null: TGxArg;
begin
  Result.SetNumber(GX_TYPE_UNKNOWN, 0);
end;

function TGxArg.AsReadOnly: TGxArg;
begin
  Result := Self;
  if FSource <> nil then
    Result.FSource := TReadOnlyArgument.Create(FSource);
end;

constructor TGxVariable.Create(Data: Pointer; Info: PTypeInfo);
begin
  inherited Create;
  FData := Data;
  FType := HostTypeOf(Info);
end;

procedure TGxVariable.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  TValueTree.Need(Tree).Describe(Value, FData, FType, 0);
end;

procedure TUsersVariable.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  inherited Describe(Value, Tree);
  Value.flags := Value.flags or GX_VALUE_VARIABLE;
end;

constructor TGxCopy.Create(Data: Pointer; Info: PTypeInfo; Size: NativeInt);
begin
  inherited Create(nil, Info);
  FInfo := Info;
  FData := AllocMem(Size);
{$IFDEF FPC}
  Move(Data^, FData^, Size);
  AddReferences(FData, Info);
{$ELSE}
  if IsManaged(Info) then
    CopyArray(FData, Data, Info, 1)
  else
    Move(Data^, FData^, Size);
{$ENDIF}
end;

destructor TGxCopy.Destroy;
begin
{$IFDEF FPC}
  if FData <> nil then
    ReleaseReferences(FData, FInfo);
{$ELSE}
  if (FData <> nil) and IsManaged(FInfo) then
    FinalizeArray(FData, FInfo, 1);
{$ENDIF}
  FreeMem(FData);
  inherited;
end;

constructor TReadOnlyArgument.Create(const Inner: IGxArgument);
begin
  inherited Create;
  FInner := Inner;
end;

procedure TReadOnlyArgument.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  FInner.Describe(Value, Tree);
  Value.flags := Value.flags or GX_VALUE_READ_ONLY;
end;

procedure TValueList.Fill(const Arguments: array of TGxArg);
var
  I: Integer;
begin
  FTree := nil;
  Values := @FRoom[0];
  if Length(Arguments) > Length(FRoom) then
    Values := TValueTree.Need(FTree).NewValues(Length(Arguments))
  else
    FillChar(FRoom, Length(Arguments) * SizeOf(gx_value), 0);
  for I := 0 to High(Arguments) do
    if Arguments[I].FSource <> nil then
      Arguments[I].FSource.Describe(PValues(Values)[I], FTree)
    else if Arguments[I].FType <> GX_TYPE_UNKNOWN then
    begin
      PValues(Values)[I].kind := GX_VALUE_PLAIN;
      PValues(Values)[I].&type := Arguments[I].FType;
      PValues(Values)[I].bits := Arguments[I].FBits;
    end;
end;

procedure TValueList.Clear;
begin
  if FTree <> nil then
    FTree.Free;
end;

end.
