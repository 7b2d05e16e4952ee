// The algorithms without their element types, so that the generic buffers stay thin.
unit Gx.Algorithms;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Api, Gx.Arguments, Gx.Memory;

type
  // CUDA C++, and the values that it knows by name. A string becomes one by itself.
  TGxExpression = record
  private
    FText: string;
    FNames: TArray<string>;
    FValues: TArray<TGxArg>;
  public
    class operator Implicit(const Text: string): TGxExpression;
    // The value is the kernel's argument, and never its text. A buffer is a pointer to const there.
    function WithValue(const Name: string; const Value: TGxArg): TGxExpression;
  end;

  PGxExpression = ^TGxExpression;

  // A buffer or a region of any element type. Each becomes one by itself, and stays alive in it.
  TGxAnyBuffer = record
  private
    FBuffer: gx_buffer;
    FKept: IInterface;
  public
    class function None: TGxAnyBuffer; static;
    class function Describing(const Buffer: gx_buffer; const Kept: IInterface): TGxAnyBuffer; static;
    // For the C ABI. It is nil for None.
    function Raw: Pgx_buffer;
  end;

// Count elements in ordinary host memory.
function HostElements(Element: gx_type; Data: Pointer; Count: Int64): TGxAnyBuffer;
function HostCounts(Data: Pointer; Count: Int64): TGxAnyBuffer;

procedure MapMemory(const Target: IGxMemory; const Expression: TGxExpression;
  const Inputs: array of TGxAnyBuffer; const Stream: IGxStream);
procedure SumMemory(const Total: TGxAnyBuffer; const Source: IGxMemory; const Stream: IGxStream);
procedure FindExtremes(const Values, Positions: TGxAnyBuffer; const Source: IGxMemory;
  const Stream: IGxStream);
procedure ReduceMemory(const Total: TGxAnyBuffer; const Source: IGxMemory;
  const Combine: TGxExpression; Initial: Pointer; const Stream: IGxStream);
// Combine and Initial may be nil.
procedure ScanMemory(const Totals, Source: IGxMemory; Combine: PGxExpression; Initial: Pointer;
  const Stream: IGxStream);
procedure SelectMemory(const Selected: IGxMemory; const Count: TGxAnyBuffer; const Source: IGxMemory;
  const Condition: TGxExpression; const Stream: IGxStream);
function SelectIntoNew(const Source: IGxMemory; const Condition: TGxExpression;
  const Stream: IGxStream): IGxMemory;
procedure SortMemory(const Keys: IGxMemory; const Values: TGxAnyBuffer; Descending: Boolean;
  const Stream: IGxStream);
procedure CountInBins(const Counts: TGxAnyBuffer; const Source: IGxMemory; Least, Limit: Double;
  const Stream: IGxStream);
procedure FillUniformMemory(const Target: IGxMemory; Seed: UInt64; Least, Limit: Double;
  const Stream: IGxStream);
procedure FillNormalMemory(const Target: IGxMemory; Seed: UInt64; Mean, Deviation: Double;
  const Stream: IGxStream);

implementation

uses
  Gx.Errors, Gx.Handles, Gx.Values;

type
  // The expression as the C ABI takes it, for as long as the reference lives.
  IRawExpression = interface
    function Raw: Pgx_expression;
  end;

  TRawExpression = class(TInterfacedObject, IRawExpression)
  private
    FText: RawByteString;
    FNames: TArray<RawByteString>;
    FList: TValueList;
    FRaw: gx_expression;
  public
    constructor Create(const Expression: TGxExpression);
    destructor Destroy; override;
    function Raw: Pgx_expression;
  end;

constructor TRawExpression.Create(const Expression: TGxExpression);
var
  I: Integer;
begin
  inherited Create;
  FText := ToUtf8(Expression.FText);
  FList.Fill(Expression.FValues);
  SetLength(FNames, Length(Expression.FNames));
  for I := 0 to High(FNames) do
  begin
    FNames[I] := ToUtf8(Expression.FNames[I]);
    PValues(FList.Values)[I].name := PAnsiChar(FNames[I]);
  end;
  FRaw.struct_size := SizeOf(FRaw);
  FRaw.value_count := Length(FNames);
  FRaw.text := PAnsiChar(FText);
  FRaw.values := FList.Values;
end;

destructor TRawExpression.Destroy;
begin
  FList.Clear;
  inherited Destroy;
end;

function TRawExpression.Raw: Pgx_expression;
begin
  Result := @FRaw;
end;

class operator TGxExpression.Implicit(const Text: string): TGxExpression;
begin
  Result.FText := Text;
  Result.FNames := nil;
  Result.FValues := nil;
end;

function TGxExpression.WithValue(const Name: string; const Value: TGxArg): TGxExpression;
var
  Last: Integer;
begin
  Last := Length(FNames);
  Result := Self;
  SetLength(Result.FNames, Last + 1);
  SetLength(Result.FValues, Last + 1);
  Result.FNames[Last] := Name;
  Result.FValues[Last] := Value;
end;

class function TGxAnyBuffer.None: TGxAnyBuffer;
begin
  Result := Describing(Default(gx_buffer), nil);
end;

class function TGxAnyBuffer.Describing(const Buffer: gx_buffer;
  const Kept: IInterface): TGxAnyBuffer;
begin
  Result.FBuffer := Buffer;
  Result.FKept := Kept;
end;

function TGxAnyBuffer.Raw: Pgx_buffer;
begin
  if FBuffer.struct_size = 0 then
    Exit(nil);
  Result := @FBuffer;
end;

function HostElements(Element: gx_type; Data: Pointer; Count: Int64): TGxAnyBuffer;
begin
  Result := TGxAnyBuffer.Describing(HostBuffer(Element, Data, Count), nil);
end;

function HostCounts(Data: Pointer; Count: Int64): TGxAnyBuffer;
begin
  Result := HostElements(GX_TYPE_INT64, Data, Count);
end;

procedure MapMemory(const Target: IGxMemory; const Expression: TGxExpression;
  const Inputs: array of TGxAnyBuffer; const Stream: IGxStream);
var
  Elements: gx_buffer;
  Sources: TArray<gx_buffer>;
  Pinned: IRawExpression;
  I: Integer;
begin
  Elements := Target.Buffer;
  Sources := nil;
  SetLength(Sources, Length(Inputs));
  for I := 0 to High(Inputs) do
    Sources[I] := Inputs[I].FBuffer;
  Pinned := TRawExpression.Create(Expression);
  Check(gx_map(@Elements, Pointer(Sources), Length(Sources), Pinned.Raw, HandleOf(Stream)));
end;

procedure SumMemory(const Total: TGxAnyBuffer; const Source: IGxMemory; const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_sum(Total.Raw, @Elements, HandleOf(Stream)));
end;

procedure FindExtremes(const Values, Positions: TGxAnyBuffer; const Source: IGxMemory;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_find_extremes(Values.Raw, Positions.Raw, @Elements, HandleOf(Stream)));
end;

procedure ReduceMemory(const Total: TGxAnyBuffer; const Source: IGxMemory;
  const Combine: TGxExpression; Initial: Pointer; const Stream: IGxStream);
var
  Elements: gx_buffer;
  Pinned: IRawExpression;
begin
  Elements := Source.Buffer;
  Pinned := TRawExpression.Create(Combine);
  Check(gx_reduce(Total.Raw, @Elements, Pinned.Raw, Initial, HandleOf(Stream)));
end;

procedure ScanMemory(const Totals, Source: IGxMemory; Combine: PGxExpression; Initial: Pointer;
  const Stream: IGxStream);
var
  Elements, Target: gx_buffer;
  Pinned: IRawExpression;
  Raw: Pgx_expression;
begin
  Elements := Source.Buffer;
  Target := Totals.Buffer;
  Raw := nil;
  if Combine <> nil then
  begin
    Pinned := TRawExpression.Create(Combine^);
    Raw := Pinned.Raw;
  end;
  Check(gx_scan(@Target, @Elements, Raw, Initial, HandleOf(Stream)));
end;

procedure SelectMemory(const Selected: IGxMemory; const Count: TGxAnyBuffer; const Source: IGxMemory;
  const Condition: TGxExpression; const Stream: IGxStream);
var
  Elements, Target: gx_buffer;
  Pinned: IRawExpression;
begin
  Elements := Source.Buffer;
  Target := Selected.Buffer;
  Pinned := TRawExpression.Create(Condition);
  Check(gx_select(@Target, Count.Raw, @Elements, Pinned.Raw, HandleOf(Stream)));
end;

function SelectIntoNew(const Source: IGxMemory; const Condition: TGxExpression;
  const Stream: IGxStream): IGxMemory;
var
  Elements: gx_buffer;
  Pinned: IRawExpression;
begin
  Elements := Source.Buffer;
  Pinned := TRawExpression.Create(Condition);
  Check(gx_select_alloc(@Elements, Pinned.Raw, HandleOf(Stream), @Elements));
  Result := OwnMemory(Source.Context, Source.Element, Elements);
end;

procedure SortMemory(const Keys: IGxMemory; const Values: TGxAnyBuffer; Descending: Boolean;
  const Stream: IGxStream);
const
  Flags: array[Boolean] of UInt32 = (0, GX_SORT_DESCENDING);
var
  Elements: gx_buffer;
begin
  Elements := Keys.Buffer;
  Check(gx_sort(@Elements, Values.Raw, Flags[Descending], HandleOf(Stream)));
end;

procedure CountInBins(const Counts: TGxAnyBuffer; const Source: IGxMemory; Least, Limit: Double;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_histogram(Counts.Raw, @Elements, Least, Limit, HandleOf(Stream)));
end;

procedure FillUniformMemory(const Target: IGxMemory; Seed: UInt64; Least, Limit: Double;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Target.Buffer;
  Check(gx_fill_uniform(@Elements, Seed, Least, Limit, HandleOf(Stream)));
end;

procedure FillNormalMemory(const Target: IGxMemory; Seed: UInt64; Mean, Deviation: Double;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Target.Buffer;
  Check(gx_fill_normal(@Elements, Seed, Mean, Deviation, HandleOf(Stream)));
end;

end.
