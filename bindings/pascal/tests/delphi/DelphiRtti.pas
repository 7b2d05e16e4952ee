// System.Rtti, as far as it reads records.
unit DelphiRtti;

{$MODE DELPHI}

interface

uses
  DelphiTypInfo;

type
  TRttiType = class;

  TRttiField = class
  private
    FName: UnicodeString;
    FOffset: Integer;
    FFieldType: TRttiType;
  public
    property Name: UnicodeString read FName;
    property Offset: Integer read FOffset;
    // Nil where the field's type has no RTTI.
    property FieldType: TRttiType read FFieldType;
  end;

  TRttiType = class
  private
    FHandle: PTypeInfo;
    FPool: TObject;
  public
    function GetFields: TArray<TRttiField>;
    property Handle: PTypeInfo read FHandle;
  end;

  // What it gives out is freed with it.
  TRttiContext = record
  private
    FPool: IInterface;
  public
    function GetType(Info: Pointer): TRttiType;
  end;

function IsManaged(Info: PTypeInfo): Boolean;

implementation

uses
  SysUtils, Contnrs, Declarations;

type
  TPool = class(TInterfacedObject)
    Objects: TObjectList;
    constructor Create;
    destructor Destroy; override;
    function NewType(Info: Pointer): TRttiType;
  end;

constructor TPool.Create;
begin
  Objects := TObjectList.Create;
end;

destructor TPool.Destroy;
begin
  Objects.Free;
  inherited;
end;

function TPool.NewType(Info: Pointer): TRttiType;
begin
  if (Info = nil) or not HasTypeInfo(Info) then
    Exit(nil);
  Result := TRttiType.Create;
  Objects.Add(Result);
  Result.FHandle := Info;
  Result.FPool := Self;
end;

function TRttiContext.GetType(Info: Pointer): TRttiType;
begin
  if FPool = nil then
    FPool := TPool.Create;
  Result := (FPool as TPool).NewType(Info);
end;

// A record is known by its name, without type arguments, and by how many fields it has.
function FieldNames(Info: PTypeInfo): TStringArray;
var
  RecordName, Entry: string;
  Words: TStringArray;
  Matches: Integer;
begin
  RecordName := Info.Name;
  RecordName := RecordName.Split(['<', '$'])[0];
  Result := nil;
  Matches := 0;
  for Entry in RecordFields do
  begin
    Words := Entry.Split([' ']);
    if (Words[0] = RecordName) and (High(Words) = FieldCount(Info)) then
    begin
      Result := Copy(Words, 1, MaxInt);
      Inc(Matches);
    end;
  end;
  if Matches <> 1 then
    raise Exception.CreateFmt('The stand-in for System.Rtti knows %d records called %s with %d ' +
      'fields. Give this one a name of its own.', [Matches, RecordName, FieldCount(Info)]);
end;

function TRttiType.GetFields: TArray<TRttiField>;
var
  Names: TStringArray;
  I: Integer;
begin
  Names := FieldNames(FHandle);
  Result := nil;
  SetLength(Result, Length(Names));
  for I := 0 to High(Result) do
  begin
    Result[I] := TRttiField.Create;
    TPool(FPool).Objects.Add(Result[I]);
    Result[I].FName := UnicodeString(Names[I]);
    Result[I].FOffset := FieldOffset(FHandle, I);
    Result[I].FFieldType := TPool(FPool).NewType(FieldInfo(FHandle, I));
  end;
end;

function IsManaged(Info: PTypeInfo): Boolean;
begin
  Result := (Info <> nil) and NeedsFinalization(Info);
end;

end.
