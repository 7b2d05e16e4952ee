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

// It refuses an argument that is not a buffer. TGxArg.Null gives a struct_size of 0.
function BufferOf(const Argument: TGxArg): gx_buffer;
// Count elements like those of Model, in ordinary host memory.
function HostBufferLike(const Model: IGxMemory; Data: Pointer; Count: Int64): gx_buffer;
function HostCounts(Data: Pointer; Count: Int64): gx_buffer;

procedure MapMemory(const Target: IGxMemory; const Expression: TGxExpression;
  const Inputs: array of TGxArg; const Stream: IGxStream);
procedure SumMemory(const Total: gx_buffer; const Source: IGxMemory; const Stream: IGxStream);
// An output whose struct_size is 0 is left out.
procedure FindExtremes(const Values, Positions: gx_buffer; const Source: IGxMemory;
  const Stream: IGxStream);
procedure ReduceMemory(const Total: gx_buffer; const Source: IGxMemory;
  const Combine: TGxExpression; Initial: Pointer; const Stream: IGxStream);
// Combine and Initial may be nil.
procedure ScanMemory(const Totals, Source: IGxMemory; Combine: PGxExpression; Initial: Pointer;
  const Stream: IGxStream);
procedure SelectMemory(const Selected: IGxMemory; const Count: gx_buffer; const Source: IGxMemory;
  const Condition: TGxExpression; const Stream: IGxStream);
function SelectIntoNew(const Source: IGxMemory; const Condition: TGxExpression;
  const Stream: IGxStream): IGxMemory;
procedure SortMemory(const Keys: IGxMemory; const Values: gx_buffer; Descending: Boolean;
  const Stream: IGxStream);
procedure CountInBins(const Counts: gx_buffer; const Source: IGxMemory; Least, Limit: Double;
  const Stream: IGxStream);
procedure FillUniformMemory(const Target: IGxMemory; Seed: UInt64; Least, Limit: Double;
  const Stream: IGxStream);
procedure FillNormalMemory(const Target: IGxMemory; Seed: UInt64; Mean, Deviation: Double;
  const Stream: IGxStream);

implementation

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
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

function BufferOf(const Argument: TGxArg): gx_buffer;
var
  Memory: IGxMemory;
begin
  if Supports(Argument.Referent, IGxMemory, Memory) then
    Exit(Memory.Buffer);
  if not Argument.IsNull then
    Refuse(GX_ERROR_MISMATCH, 'An algorithm takes a buffer here. Upload the values first.', []);
  Result := Default(gx_buffer);
end;

function OrNil(Buffer: Pgx_buffer): Pgx_buffer;
begin
  if Buffer^.struct_size = 0 then
    Exit(nil);
  Result := Buffer;
end;

function HostBufferLike(const Model: IGxMemory; Data: Pointer; Count: Int64): gx_buffer;
begin
  Result := HostBuffer(Model.Element.Id, Data, Count);
end;

function HostCounts(Data: Pointer; Count: Int64): gx_buffer;
begin
  Result := HostBuffer(GX_TYPE_INT64, Data, Count);
end;

procedure MapMemory(const Target: IGxMemory; const Expression: TGxExpression;
  const Inputs: array of TGxArg; const Stream: IGxStream);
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
    Sources[I] := BufferOf(Inputs[I]);
  Pinned := TRawExpression.Create(Expression);
  Check(gx_map(@Elements, Pointer(Sources), Length(Sources), Pinned.Raw, HandleOf(Stream)));
end;

procedure SumMemory(const Total: gx_buffer; const Source: IGxMemory; const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_sum(@Total, @Elements, HandleOf(Stream)));
end;

procedure FindExtremes(const Values, Positions: gx_buffer; const Source: IGxMemory;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_find_extremes(OrNil(@Values), OrNil(@Positions), @Elements, HandleOf(Stream)));
end;

procedure ReduceMemory(const Total: gx_buffer; const Source: IGxMemory;
  const Combine: TGxExpression; Initial: Pointer; const Stream: IGxStream);
var
  Elements: gx_buffer;
  Pinned: IRawExpression;
begin
  Elements := Source.Buffer;
  Pinned := TRawExpression.Create(Combine);
  Check(gx_reduce(@Total, @Elements, Pinned.Raw, Initial, HandleOf(Stream)));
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

procedure SelectMemory(const Selected: IGxMemory; const Count: gx_buffer; const Source: IGxMemory;
  const Condition: TGxExpression; const Stream: IGxStream);
var
  Elements, Target: gx_buffer;
  Pinned: IRawExpression;
begin
  Elements := Source.Buffer;
  Target := Selected.Buffer;
  Pinned := TRawExpression.Create(Condition);
  Check(gx_select(@Target, @Count, @Elements, Pinned.Raw, HandleOf(Stream)));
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

procedure SortMemory(const Keys: IGxMemory; const Values: gx_buffer; Descending: Boolean;
  const Stream: IGxStream);
const
  Flags: array[Boolean] of UInt32 = (0, GX_SORT_DESCENDING);
var
  Elements: gx_buffer;
begin
  Elements := Keys.Buffer;
  Check(gx_sort(@Elements, OrNil(@Values), Flags[Descending], HandleOf(Stream)));
end;

procedure CountInBins(const Counts: gx_buffer; const Source: IGxMemory; Least, Limit: Double;
  const Stream: IGxStream);
var
  Elements: gx_buffer;
begin
  Elements := Source.Buffer;
  Check(gx_histogram(@Counts, @Elements, Least, Limit, HandleOf(Stream)));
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
