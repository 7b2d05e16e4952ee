// The algorithms of Gx's buffers.

function GxExpression(const Text: string): TGxExpression;
begin
  Result := Text;
end;

procedure TGxBuffer<T>.MapFrom(const Expression: TGxExpression; const Inputs: array of TGxArg;
  const Stream: IGxStream);
begin
  MapMemory(Memory, Expression, Inputs, Stream);
end;

function TGxBuffer<T>.Sum(const Stream: IGxStream): T;
begin
  Result := Default(T);
  SumMemory(HostBufferLike(Memory, @Result, 1), Memory, Stream);
end;

procedure TGxBuffer<T>.SumTo(const Total: TGxArg; const Stream: IGxStream);
begin
  SumMemory(BufferOf(Total), Memory, Stream);
end;

procedure TGxBuffer<T>.MinMax(out Least, Most: T; const Stream: IGxStream);
var
  Found: array[0..1] of T;
begin
  FindExtremes(HostBufferLike(Memory, @Found, 2), BufferOf(TGxArg.Null), Memory, Stream);
  Least := Found[0];
  Most := Found[1];
end;

procedure TGxBuffer<T>.IndexOfMinMax(out Least, Most: Int64; const Stream: IGxStream);
var
  Found: array[0..1] of Int64;
begin
  FindExtremes(BufferOf(TGxArg.Null), HostCounts(@Found, 2), Memory, Stream);
  Least := Found[0];
  Most := Found[1];
end;

procedure TGxBuffer<T>.MinMaxTo(const Values, Positions: TGxArg; const Stream: IGxStream);
begin
  FindExtremes(BufferOf(Values), BufferOf(Positions), Memory, Stream);
end;

function TGxBuffer<T>.Reduce(const Combine: TGxExpression; Initial: T; const Stream: IGxStream): T;
begin
  Result := Initial;
  ReduceMemory(HostBufferLike(Memory, @Result, 1), Memory, Combine, @Initial, Stream);
end;

procedure TGxBuffer<T>.ReduceTo(const Total: TGxBuffer<T>; const Combine: TGxExpression; Initial: T;
  const Stream: IGxStream);
begin
  ReduceMemory(Total.Memory.Buffer, Memory, Combine, @Initial, Stream);
end;

function TGxBuffer<T>.Scan(const Stream: IGxStream): TGxBuffer<T>;
var
  Totals: IGxMemory;
begin
  Totals := AllocateMemory(Memory.Context, TypeInfo(T), Count);
  ScanMemory(Totals, Memory, nil, nil, Stream);
  Result.FMemory := Totals;
end;

procedure TGxBuffer<T>.ScanTo(const Totals: TGxBuffer<T>; const Stream: IGxStream);
begin
  ScanMemory(Totals.Memory, Memory, nil, nil, Stream);
end;

procedure TGxBuffer<T>.ScanTo(const Totals: TGxBuffer<T>; const Combine: TGxExpression;
  const Stream: IGxStream);
begin
  ScanMemory(Totals.Memory, Memory, @Combine, nil, Stream);
end;

procedure TGxBuffer<T>.ExclusiveScanTo(const Totals: TGxBuffer<T>; Initial: T;
  const Stream: IGxStream);
begin
  ScanMemory(Totals.Memory, Memory, nil, @Initial, Stream);
end;

procedure TGxBuffer<T>.ExclusiveScanTo(const Totals: TGxBuffer<T>; const Combine: TGxExpression;
  Initial: T; const Stream: IGxStream);
begin
  ScanMemory(Totals.Memory, Memory, @Combine, @Initial, Stream);
end;

function TGxBuffer<T>.Where(const Condition: TGxExpression; const Stream: IGxStream): TGxBuffer<T>;
var
  Selected: IGxMemory;
begin
  Selected := SelectIntoNew(Memory, Condition, Stream);
  Result.FMemory := Selected;
end;

procedure TGxBuffer<T>.WhereTo(const Selected: TGxBuffer<T>; const SelectedCount: TGxArg;
  const Condition: TGxExpression; const Stream: IGxStream);
begin
  SelectMemory(Selected.Memory, BufferOf(SelectedCount), Memory, Condition, Stream);
end;

procedure TGxBuffer<T>.Sort(Descending: Boolean; const Stream: IGxStream);
begin
  SortWith(TGxArg.Null, Descending, Stream);
end;

procedure TGxBuffer<T>.SortWith(const Values: TGxArg; Descending: Boolean; const Stream: IGxStream);
begin
  SortMemory(Memory, BufferOf(Values), Descending, Stream);
end;

function TGxBuffer<T>.Histogram(Bins: Integer; Least, Limit: Double;
  const Stream: IGxStream): TArray<Int64>;
begin
  Result := nil;
  SetLength(Result, ToSize(Bins));
  CountInBins(HostCounts(Pointer(Result), Bins), Memory, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.HistogramTo(const Counts: TGxArg; Least, Limit: Double;
  const Stream: IGxStream);
begin
  CountInBins(BufferOf(Counts), Memory, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.FillUniform(Seed: UInt64; Least, Limit: Double; const Stream: IGxStream);
begin
  FillUniformMemory(Memory, Seed, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.FillNormal(Seed: UInt64; Mean, Deviation: Double; const Stream: IGxStream);
begin
  FillNormalMemory(Memory, Seed, Mean, Deviation, Stream);
end;
