unit MemoryTests;

{$MODE DELPHI}

interface

implementation

uses
  testregistry, Gx, Support;

type
  TMemoryTest = class(TDeviceTest)
  private
    FWarnings: string;
    procedure Warn(const Text: string);
  published
    procedure SlicesShareTheirBuffer;
    procedure AViewReadsTheBytesAsAnotherType;
    procedure APartOfARegionIsFilled;
    procedure UnequalLengthsAreRefused;
    procedure AnEmptyCopyWarnsTheHandler;
    procedure LargeCopiesArrive;
    procedure SizesHave64Bits;
    procedure APitchedImageGoesUpAndDown;
    procedure RegionsCopyBetweenBuffers;
    procedure CopiesConvertNumbers;
    procedure KernelsReachHostMemory;
    procedure PinningKeepsTheArrayAlive;
    procedure BorrowedMemoryIsCheckedAndNotFreed;
    procedure BuffersCopyBetweenContexts;
    procedure DroppedBuffersAreFreed;
    procedure ChildrenOutliveTheirContextVariable;
    procedure ABufferReleasedInUseCorruptsNothing;
  end;

procedure TMemoryTest.Warn(const Text: string);
begin
  FWarnings := FWarnings + Text;
end;

procedure TMemoryTest.SlicesShareTheirBuffer;
var
  Buffer: TGxBuffer<Integer>;
begin
  Buffer := TGxBuffer<Integer>.Allocate(Gpu, 6);
  Buffer.Fill(0);
  Buffer.Slice(2, 3).CopyFrom([7, 8, 9]);
  Buffer.Slice(0, 1).CopyFrom(Buffer.Slice(4, 1));
  Same([9, 0, 7, 8, 9, 0], Buffer.ToArray);
  try
    Buffer.Slice(4, 3);
    Accepted;
  except
    Refused(EGxArgumentError, ['3 elements from index 4', '6']);
  end;
end;

procedure TMemoryTest.AViewReadsTheBytesAsAnotherType;
var
  Bytes: TGxBuffer<Byte>;
begin
  Bytes := TGxBuffer<Byte>.Upload(Gpu, [1, 0, 0, 0, 0, 1, 0, 0]);
  Kernels['add'].Launch(One, [TGxView<Byte, Integer>.OfBuffer(Bytes), 2]);
  Same([3, 256], TGxView<Byte, Integer>.OfBuffer(Bytes).ToArray);
  try
    TGxView<Byte, Integer>.OfBuffer(Bytes.Slice(0, 7));
    Accepted;
  except
    Refused(EGxArgumentError, ['7 bytes', 'whole number']);
  end;
end;

procedure TMemoryTest.APartOfARegionIsFilled;
var
  Image: TGxPitchedBuffer<Integer>;
begin
  Image := TGxPitchedBuffer<Integer>.Allocate(Gpu, 3, 2);
  Image.Region.Fill(1);
  Image.Region.Part(1, 0, 1, 2).Fill(7);
  Same([1, 7, 1, 1, 7, 1], Image.Region.ToArray);
end;

procedure TMemoryTest.UnequalLengthsAreRefused;
var
  Buffer: TInts;
  Empty: TArray<Integer>;
begin
  Buffer := TInts.Upload(Gpu, [1, 2, 3]);
  Empty := nil;
  try
    Buffer.CopyFrom([1, 2]);
    Accepted;
  except
    Refused(EGxArgumentError, ['2 elements into 3']);
  end;
  try
    Buffer.CopyTo(Empty);
    Accepted;
  except
    Refused(EGxArgumentError, ['3 elements into 0']);
  end;
  Same([1, 2, 3], Buffer.ToArray);
  AssertEquals(0, Length(TInts.Upload(Gpu, Empty).ToArray));
end;

procedure TMemoryTest.AnEmptyCopyWarnsTheHandler;
var
  Buffer: TInts;
begin
  Buffer := TInts.Allocate(Gpu, 3);
  TGx.SetWarningHandler(Warn);
  try
    Buffer.Slice(0, 0).CopyFromPointer(@Buffer, 0);
  finally
    TGx.SetWarningHandler(nil);
  end;
  AssertTrue(FWarnings, Pos('0 bytes', FWarnings) > 0);
end;

procedure TMemoryTest.LargeCopiesArrive;
var
  Values, Back: TArray<Integer>;
  I: Integer;
begin
  Values := nil;
  SetLength(Values, 3000001);
  for I := 0 to High(Values) do
    Values[I] := I;
  TGx.SetCopyThreads(3);
  Back := TInts.Upload(Gpu, Values).ToArray;
  TGx.SetCopyThreads(0);
  AssertEquals(0, CompareDWord(Values[0], Back[0], Length(Values)));
end;

procedure TMemoryTest.SizesHave64Bits;
var
  Image: TGxPitchedBuffer<Byte>;
begin
  Image := TGxPitchedBuffer<Byte>.Allocate(Gpu, 50000, 50000);
  Image.Region.Part(49999, 49999, 1, 1).CopyFrom([42]);
  AssertEquals(42, Image.Region.Part(49998, 49999, 2, 1).ToArray[1]);
  try
    TFloats.Allocate(Gpu, High(Int64) div 2);
    Accepted;
  except
    Refused(EGxArgumentError, ['overflows']);
  end;
  try
    TFloats.Allocate(Gpu, -1);
    Accepted;
  except
    Refused(EGxArgumentError, ['negative']);
  end;
  try
    TFloats.Allocate(Gpu, Int64(1) shl 44);
    Accepted;
  except
    Refused(EGxOutOfMemoryError, []);
  end;
end;

procedure TMemoryTest.APitchedImageGoesUpAndDown;
var
  Image: TGxPitchedBuffer<Word>;
  Column, Padded: TArray<Word>;
begin
  Image := TGxPitchedBuffer<Word>.Allocate(Gpu, 5, 3);
  Image.Region.CopyFrom([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
  Kernels['bump_pitched'].Launch(GxBlocks(1, GxDim(5, 3)), [Image, Image.Pitch]);
  Column := Image.Region.Part(1, 0, 1, 3).ToArray;
  Same([3, 8, 13], Column);
  Same([2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16], Image.Region.ToArray);

  Padded := [0, 0, 0, 0, 0];
  Image.Region.Part(3, 1, 2, 2).CopyTo(Padded, 3);
  Same([10, 11, 0, 15, 16], Padded);
  try
    Image.Region.CopyTo(Padded);
    Accepted;
  except
    Refused(EGxArgumentError, ['5 x 3 x 1', '15', 'has 5']);
  end;
  try
    Image.Region.Part(4, 0, 2, 1);
    Accepted;
  except
    Refused(EGxArgumentError, ['does not fit']);
  end;
end;

procedure TMemoryTest.RegionsCopyBetweenBuffers;
var
  Volume: TGxPitchedBuffer<Integer>;
  Corner: TInts;
begin
  Volume := TGxPitchedBuffer<Integer>.Allocate(Gpu, 2, 2, 2);
  Volume.Region.CopyFrom(TInts.Upload(Gpu, [1, 2, 3, 4, 5, 6, 7, 8]).AsRegion(2, 2, 2));
  Corner := TInts.Allocate(Gpu, 2);
  Corner.AsRegion(1, 1, 2).CopyFrom(Volume.Region.Part(GxDim(1, 1, 0), GxDim(1, 1, 2)));
  Same([4, 8], Corner.ToArray);
  try
    Volume.Region.CopyFrom(Corner.AsRegion(2, 1));
    Accepted;
  except
    Refused(EGxArgumentError, ['2 x 1 x 1', '2 x 2 x 2']);
  end;
end;

procedure TMemoryTest.CopiesConvertNumbers;
var
  Image: TGxBuffer<Single>;
  Halves: TGxBuffer<TGxHalf>;
begin
  Image := TGxConvert<Word, Single>.Upload(Gpu, [0, 2, 65535], 0.5, 1);
  Same([1.0, 2.0, 32768.5], Image.ToArray);
  Same([4, 8, 65535], TGxConvert<Word, Single>.Download(Image, 4));
  Halves := TGxConvert<Double, TGxHalf>.Upload(Gpu, [1.0, 1e300, 0]);
  AssertEquals($3C00, Halves.ToArray[0].Bits);
  AssertEquals($7C00, Halves.ToArray[1].Bits);
end;

procedure TMemoryTest.KernelsReachHostMemory;
var
  Kind: TGxHostKind;
  Host: TGxHostBuffer<Integer>;
begin
  for Kind := Low(Kind) to High(Kind) do
  begin
    Host := TGxHostBuffer<Integer>.Allocate(Gpu, 2, Kind);
    Host[0] := 40;
    Kernels['add'].Launch(One, [Host, 2]);
    Gpu.Synchronize;
    AssertEquals(42, Host.Data^);
  end;
  try
    Host[2] := 0;
    Accepted;
  except
    Refused(EGxArgumentError, ['index 2']);
  end;
end;

function Counting(Count: Integer): TArray<Integer>;
var
  I: Integer;
begin
  Result := nil;
  SetLength(Result, Count);
  for I := 0 to Count - 1 do
    Result[I] := I;
end;

procedure TMemoryTest.PinningKeepsTheArrayAlive;
var
  Values: TArray<Integer>;
  Host: TGxHostBuffer<Integer>;
begin
  Values := Copy(Counting(4096));
  Host := TGxHostBuffer<Integer>.Pin(Gpu, Values);
  AssertSame(Pointer(Values), Host.Data);
  Values := nil;
  Kernels['add'].Launch(One, [Host.Buffer.Slice(4095, 1), 5]);
  Gpu.Synchronize;
  AssertEquals(4100, Host[4095]);
end;

procedure TMemoryTest.BorrowedMemoryIsCheckedAndNotFreed;
var
  Owned: TInts;
begin
  Owned := TInts.Upload(Gpu, [1, 2]);
  TInts.Borrow(Gpu, Owned.Address + 4, 1).Fill(9);
  TInts.Borrow(Gpu, Owned.Address, 2).Release;
  Same([1, 9], Owned.ToArray);
  try
    TInts.Borrow(Gpu, Owned.Address, 3);
    Accepted;
  except
    Refused(EGxArgumentError, []);
  end;
end;

procedure TMemoryTest.BuffersCopyBetweenContexts;
var
  Other: IGxContext;
  There: TInts;
begin
  if Gpu.Info.IsGpu then
    Other := TGx.Open(Gpu.Info.Id)
  else
    Other := TGx.Open('cpu:1');
  There := TInts.Allocate(Other, 2);
  There.CopyFrom(TInts.Upload(Gpu, [5, 6]));
  Same([5, 6], There.ToArray);
  if Gpu.Info.IsGpu or not Gpu.CanAccessPeer(Other) then
    Exit;
  Gpu.EnablePeerAccess(Other);
  Kernels['add'].Launch(One, [There, 1]);
  Gpu.Synchronize;
  Same([6, 6], There.ToArray);
end;

procedure TMemoryTest.DroppedBuffersAreFreed;
var
  Buffers: array of TInts;
  Before: Int64;
  I: Integer;
begin
  Before := Gpu.Memory.LiveAllocations;
  Buffers := nil;
  SetLength(Buffers, 100);
  for I := 0 to High(Buffers) do
    Buffers[I] := TInts.Allocate(Gpu, 256);
  Buffers[99].Release; // A temporary of this routine still refers to it.
  AssertEquals(Before + 99, Gpu.Memory.LiveAllocations);
  Buffers := nil;
  AssertEquals(Before, Gpu.Memory.LiveAllocations);
end;

procedure OpenAndDrop(out Buffer: TInts; out Kernel: IGxKernel);
var
  Context: IGxContext;
begin
  Context := TGx.Open;
  Buffer := TInts.Upload(Context, [0, 0]).Slice(1, 1);
  Kernel := LoadKernels(Context)['add'];
end;

procedure TMemoryTest.ChildrenOutliveTheirContextVariable;
var
  Buffer: TInts;
  Add: IGxKernel;
begin
  OpenAndDrop(Buffer, Add);
  Add.Launch(One, [Buffer, 7]);
  Same([7], Buffer.ToArray);
end;

procedure TMemoryTest.ABufferReleasedInUseCorruptsNothing;
var
  Busy, Next, Never: TInts;
begin
  Busy := TInts.Allocate(Gpu, 1);
  Kernels['write_late'].Launch(One.OnStream(Gpu.CreateStream), [30, Busy, 13]);
  Busy.Release;
  Busy.Release;
  Next := TInts.Upload(Gpu, [1]);
  Gpu.Synchronize;
  Same([1], Next.ToArray);
  try
    Kernels['add'].Launch(One, [Busy, 1]);
    Accepted;
  except
    Refused(EGxHandleError, ['after its Release']);
  end;
  Never := Default(TInts);
  try
    Kernels['add'].Launch(One, [Never, 1]);
    Accepted;
  except
    Refused(EGxHandleError, ['before anything was assigned']);
  end;
end;

initialization
  RegisterTest(TMemoryTest);

end.
