// Describes Pascal data to gx as a tree of gx_values, which point into the data itself.
unit Gx.Values;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}Generics.Collections{$ELSE}System.Generics.Collections{$ENDIF},
  Gx.Raw, Gx.HostTypes;

{$I Gx.Dictionary.inc}

type
  PValues = ^gx_value;

  // Owns the nodes.
  TValueTree = class
  private
    FBlocks: TList<Pointer>;
    FLists: TDictionary<Pointer, Pointer>;
    procedure DescribeRecord(var Value: gx_value; Data: PByte; Host: THostType; Depth: Integer);
    procedure DescribeArray(var Value: gx_value; Data: PByte; Count: NativeInt; Host: THostType;
      Depth: Integer);
    procedure DescribeReference(var Value: gx_value; const Reference: IInterface);
  public
    constructor Create;
    destructor Destroy; override;
    // Makes the tree on first need, so that a launch of numbers and buffers allocates nothing.
    class function Need(var Tree: TValueTree): TValueTree; static;
    function NewValues(Count: NativeInt): Pointer;
    procedure Describe(var Value: gx_value; Data: Pointer; Host: THostType; Depth: Integer);
  end;

  // What can be passed to a kernel.
  IGxArgument = interface
    ['{6B0B5F0E-3C0B-4A53-9F0C-7D1E2A9C4402}']
    // Fills in a zeroed value.
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

implementation

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF};

{$I Gx.Dictionary.inc}

const
  // Spares the stack. The library's own limit is lower, and it is the one that is reported.
  DeepestValue = 256;

procedure SetUnsupported(var Value: gx_value; Text: PAnsiChar);
begin
  Value.kind := GX_VALUE_UNSUPPORTED;
  Value.data := Text;
end;

constructor TValueTree.Create;
begin
  inherited Create;
  FBlocks := TList<Pointer>.Create;
  FLists := TDictionary<Pointer, Pointer>.Create;
end;

destructor TValueTree.Destroy;
var
  Block: Pointer;
begin
  if FBlocks <> nil then
    for Block in FBlocks do
      FreeMem(Block);
  FBlocks.Free;
  FLists.Free;
  inherited;
end;

class function TValueTree.Need(var Tree: TValueTree): TValueTree;
begin
  if Tree = nil then
    Tree := TValueTree.Create;
  Result := Tree;
end;

function TValueTree.NewValues(Count: NativeInt): Pointer;
begin
  Result := AllocMem(Count * SizeOf(gx_value));
  FBlocks.Add(Result);
end;

procedure TValueTree.Describe(var Value: gx_value; Data: Pointer; Host: THostType; Depth: Integer);
begin
  if Depth > DeepestValue then
    SetUnsupported(Value, 'nested too deeply')
  else if Host.Kind = THostKind.FixedArray then
    DescribeArray(Value, Data, Host.ElementCount, Host, Depth)
  else if Host.Kind = THostKind.DynamicArray then
    DescribeArray(Value, PPointer(Data)^, Length(TBytes(Data^)), Host, Depth)
  else if Host.IsPlain then
  begin
    Value.kind := GX_VALUE_PLAIN;
    Value.&type := Host.Id;
    Value.data := Data;
  end
  else if Host.Kind = THostKind.Struct then
    DescribeRecord(Value, Data, Host, Depth)
  else if Host.Kind = THostKind.Reference then
    DescribeReference(Value, IInterface(Data^))
  else
    SetUnsupported(Value, PAnsiChar(Host.Name));
end;

procedure TValueTree.DescribeRecord(var Value: gx_value; Data: PByte; Host: THostType;
  Depth: Integer);
var
  Fields: PValues;
  I: Integer;
begin
  Fields := NewValues(Length(Host.Fields));
  Value.kind := GX_VALUE_RECORD;
  Value.data := Fields;
  Value.count := Length(Host.Fields);
  for I := 0 to High(Host.Fields) do
  begin
    Describe(Fields[I], Data + Host.Fields[I].Offset, Host.Fields[I].FieldType, Depth + 1);
    Fields[I].name := NameOrNil(Host.Fields[I]);
  end;
end;

procedure TValueTree.DescribeArray(var Value: gx_value; Data: PByte; Count: NativeInt;
  Host: THostType; Depth: Integer);
var
  IsShareable: Boolean;
  I: NativeInt;
begin
  Value.count := Count;
  if Host.Element.IsPlain then
  begin
    Value.kind := GX_VALUE_ARRAY;
    Value.&type := Host.Element.Id;
    Value.data := Data;
    Exit;
  end;

  // An array that is met again gets the same nodes, by which gx sees sharing and cycles.
  Value.kind := GX_VALUE_LIST;
  IsShareable := Host.Kind = THostKind.DynamicArray;
  if (Count = 0) or (IsShareable and FLists.TryGetValue(Data, Value.data)) then
    Exit;
  Value.data := NewValues(Count);
  if IsShareable then
    FLists.Add(Data, Value.data);
  for I := 0 to Count - 1 do
    Describe(PValues(Value.data)[I], Data + I * Host.ElementSize, Host.Element, Depth + 1);
end;

procedure TValueTree.DescribeReference(var Value: gx_value; const Reference: IInterface);
var
  Argument: IGxArgument;
  Tree: TValueTree;
begin
  Tree := Self;
  if Supports(Reference, IGxArgument, Argument) then
    Argument.Describe(Value, Tree)
  else if Reference <> nil then
    SetUnsupported(Value, 'an interface that is not a buffer, texture, surface or mirror');
end;

end.
