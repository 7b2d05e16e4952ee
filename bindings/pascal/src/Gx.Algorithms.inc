// The algorithms of Gx's buffers.

function GxExpression(const Text: string): TGxExpression;
begin
  Result := Text;
end;

class operator TGxBuffer<T>.Implicit(const Buffer: TGxBuffer<T>): TGxAnyBuffer;
begin
  Result := TGxAnyBuffer.Describing(Buffer.Memory.Buffer, Buffer.FMemory);
end;

class operator TGxRegion<T>.Implicit(const Region: TGxRegion<T>): TGxAnyBuffer;
begin
  Result := TGxAnyBuffer.Describing(Region.FBox.Buffer, Region.FBox.Holder);
end;

class operator TGxPitchedBuffer<T>.Implicit(const Buffer: TGxPitchedBuffer<T>): TGxAnyBuffer;
begin
  Result := Buffer.FRegion;
end;

procedure TGxBuffer<T>.MapFrom(const Expression: TGxExpression; const Inputs: array of TGxAnyBuffer;
  const Stream: IGxStream);
begin
  MapMemory(Memory, Expression, Inputs, Stream);
end;

function TGxBuffer<T>.Sum(const Stream: IGxStream): T;
begin
  Result := Default(T);
  SumMemory(HostElements(Memory.Element.Id, @Result, 1), Memory, Stream);
end;

procedure TGxBuffer<T>.SumTo(const Total: TGxAnyBuffer; const Stream: IGxStream);
begin
  SumMemory(Total, Memory, Stream);
end;

procedure TGxBuffer<T>.MinMax(out Least, Most: T; const Stream: IGxStream);
var
  Found: array[0..1] of T;
begin
  FindExtremes(HostElements(Memory.Element.Id, @Found, 2), TGxAnyBuffer.None, Memory, Stream);
  Least := Found[0];
  Most := Found[1];
end;

procedure TGxBuffer<T>.IndexOfMinMax(out Least, Most: Int64; const Stream: IGxStream);
var
  Found: array[0..1] of Int64;
begin
  FindExtremes(TGxAnyBuffer.None, HostCounts(@Found, 2), Memory, Stream);
  Least := Found[0];
  Most := Found[1];
end;

procedure TGxBuffer<T>.MinMaxTo(const Values, Positions: TGxAnyBuffer; const Stream: IGxStream);
begin
  FindExtremes(Values, Positions, Memory, Stream);
end;

function TGxBuffer<T>.Reduce(const Combine: TGxExpression; Initial: T; const Stream: IGxStream): T;
begin
  Result := Initial;
  ReduceMemory(HostElements(Memory.Element.Id, @Result, 1), Memory, Combine, @Initial, Stream);
end;

procedure TGxBuffer<T>.ReduceTo(const Total: TGxBuffer<T>; const Combine: TGxExpression; Initial: T;
  const Stream: IGxStream);
begin
  ReduceMemory(Total, Memory, Combine, @Initial, Stream);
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

procedure TGxBuffer<T>.WhereTo(const Selected: TGxBuffer<T>; const SelectedCount: TGxAnyBuffer;
  const Condition: TGxExpression; const Stream: IGxStream);
begin
  SelectMemory(Selected.Memory, SelectedCount, Memory, Condition, Stream);
end;

procedure TGxBuffer<T>.Sort(Descending: Boolean; const Stream: IGxStream);
begin
  SortWith(TGxAnyBuffer.None, Descending, Stream);
end;

procedure TGxBuffer<T>.SortWith(const Values: TGxAnyBuffer; Descending: Boolean; const Stream: IGxStream);
begin
  SortMemory(Memory, Values, Descending, Stream);
end;

function TGxBuffer<T>.Histogram(Bins: Integer; Least, Limit: Double;
  const Stream: IGxStream): TArray<Int64>;
begin
  Result := nil;
  SetLength(Result, ToSize(Bins));
  CountInBins(HostCounts(Pointer(Result), Bins), Memory, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.HistogramTo(const Counts: TGxAnyBuffer; Least, Limit: Double;
  const Stream: IGxStream);
begin
  CountInBins(Counts, Memory, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.FillUniform(Seed: UInt64; Least, Limit: Double; const Stream: IGxStream);
begin
  FillUniformMemory(Memory, Seed, Least, Limit, Stream);
end;

procedure TGxBuffer<T>.FillNormal(Seed: UInt64; Mean, Deviation: Double; const Stream: IGxStream);
begin
  FillNormalMemory(Memory, Seed, Mean, Deviation, Stream);
end;
