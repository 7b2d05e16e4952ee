unit ThreadTests;

{$MODE DELPHI}

interface

implementation

uses
  SysUtils, Classes, SyncObjs, testregistry, Gx, Support;

type
  TShared = record
    Buffer: TFloats;
    Value: Integer; // What the buffer is filled with.
    Stream: IGxStream;
    Kernel: IGxKernel;
  end;

  TWorker = class(TThread)
  private
    FSeed: Int64;
    function Draw(Limit: Integer): Integer;
    function Fresh: TShared;
    function Take: TShared;
    procedure Step;
  protected
    procedure Execute; override;
  end;

  TReader = class(TThread)
  protected
    procedure Execute; override;
  public
    Buffer: TInts;
    Values: TArray<Integer>;
  end;

  TThreadTest = class(TDeviceTest)
  published
    procedure AnotherThreadReadsABuffer;
    procedure EightThreadsShareObjectsAtRandom;
  end;

const
  Steps = 400;

var
  Shelf: array[0..7] of TShared;
  ShelfLock: TCriticalSection;

// Random is not safe on several threads.
function TWorker.Draw(Limit: Integer): Integer;
begin
  FSeed := FSeed * 48271 mod 2147483647;
  Result := FSeed mod Limit;
end;

function TWorker.Fresh: TShared;
begin
  Result.Value := Draw(1000);
  Result.Buffer := TFloats.Allocate(Gpu, 1 + Draw(500));
  Result.Buffer.Fill(Result.Value);
  Result.Stream := Gpu.CreateStream;
  Result.Kernel := Kernels['saxpy'];
end;

// One time in three it replaces the entry, whose objects are then released by their last user.
function TWorker.Take: TShared;
var
  Index: Integer;
  Replacement: TShared;
begin
  Index := Draw(Length(Shelf));
  Replacement := Default(TShared);
  if Draw(3) = 0 then
    Replacement := Fresh;
  ShelfLock.Enter;
  Result := Shelf[Index];
  if Replacement.Stream <> nil then
    Shelf[Index] := Replacement;
  ShelfLock.Leave;
  if Result.Stream = nil then
    Result := Fresh;
end;

procedure TWorker.Step;
var
  Shared: TShared;
  Own: TFloats;
  Values: TArray<Single>;
begin
  Shared := Take;
  Own := TFloats.Allocate(Gpu, Shared.Buffer.Count);
  Own.CopyFrom(Shared.Buffer);
  Shared.Kernel.Launch(GxGrid(Own.Count).OnStream(Shared.Stream),
    [Own.Count, 2, Shared.Buffer, Own]);
  if Draw(4) = 0 then
    Exit; // With the work in flight.
  Shared.Stream.Synchronize;
  Values := Own.ToArray;
  if Draw(2) = 0 then
    Shared.Kernel.Run(GxGrid(Own.Count), [Own.Count, 0, Own, Values]);
  if Values[High(Values)] <> 3 * Shared.Value then
    raise Exception.CreateFmt('%g is not 3 x %d.', [Values[High(Values)], Shared.Value]);
end;

procedure TWorker.Execute;
var
  I: Integer;
begin
  for I := 1 to Steps do
    Step;
end;

procedure TReader.Execute;
begin
  Values := Buffer.ToArray;
end;

procedure TThreadTest.AnotherThreadReadsABuffer;
var
  Reader: TReader;
begin
  Reader := TReader.Create(True);
  try
    Reader.Buffer := TInts.Upload(Gpu, [4, 5]);
    Reader.Start;
    Reader.WaitFor;
    Same([4, 5], Reader.Values);
  finally
    Reader.Free;
  end;
end;

procedure TThreadTest.EightThreadsShareObjectsAtRandom;
var
  Workers: array[0..7] of TWorker;
  Worker: TWorker;
  Problems: string;
  I: Integer;
begin
  ShelfLock := TCriticalSection.Create;
  for I := 0 to High(Workers) do
  begin
    Workers[I] := TWorker.Create(True);
    Workers[I].FSeed := I + 1;
    Workers[I].Start;
  end;
  Problems := '';
  for Worker in Workers do
  begin
    Worker.WaitFor;
    if Worker.FatalException <> nil then
      Problems := Problems + (Worker.FatalException as Exception).Message + LineEnding;
    Worker.Free;
  end;
  Finalize(Shelf);
  ShelfLock.Free;
  AssertEquals('', Problems);
end;

initialization
  RegisterTest(TThreadTest);

end.
