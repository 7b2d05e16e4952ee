unit NestingTests;

{$MODE DELPHI}

interface

implementation

uses
  Classes, testregistry, Gx, Support;

type
  TMesh = record
    Points: array of TGxFloat3;
    PointCount: Integer;
  end;

  TScene = record
    Meshes: array of TMesh;
    MeshCount, Frames: Integer;
  end;

  TJob = record
    &In: TFloats;
    &Out: TArray<Single>;
    Scale: Single;
  end;

  TMatrix = array[0..1, 0..1] of Single;
  TInputs = array[0..1] of TFloats;

  TTransform = record
    Matrix: TMatrix;
    Inputs: TInputs;
  end;

  TNode = record
    Value: Integer;
    Next: array of TNode;
  end;

  TNamed = record
    Width: Integer;
    Height: string;
  end;

  TRows = array of array of Integer;
  TBufferList = array of TInts;

  TNestingTest = class(TDeviceTest)
  published
    procedure JaggedRowsAreSummed;
    procedure MeshesAreCounted;
    procedure AReferenceGetsItsPlainFieldsBack;
    procedure ConstIsShallow;
    procedure WhatIsConstIsNotCopiedBack;
    procedure AListOfBuffersIsUsedInPlace;
    procedure StaticArraysHoldNumbersAndBuffers;
    procedure AnArrayThatAppearsTwiceStaysOne;
    procedure ChainsWorkAndCyclesAreRefused;
    procedure StringsAndObjectsAreRefusedByPath;
    procedure AMirrorStaysOnTheDevice;
  end;

function TwoMeshes: TScene;
begin
  Result := Default(TScene);
  SetLength(Result.Meshes, 2);
  Result.MeshCount := 2;
  SetLength(Result.Meshes[0].Points, 1);
  Result.Meshes[0].PointCount := 1;
  SetLength(Result.Meshes[1].Points, 3);
  Result.Meshes[1].PointCount := 3;
end;

procedure TNestingTest.JaggedRowsAreSummed;
var
  Rows: TRows;
  Sums: TArray<Integer>;
begin
  Rows := [[5], [], [1, 2]];
  Sums := [-1, -1, -1];
  Kernels['sum_rows'].Run(GxGrid(3), [TGxArg.From<TRows>(Rows), 3, Sums]);
  Same([5, 0, 3], Sums);
end;

procedure TNestingTest.MeshesAreCounted;
var
  Count: TArray<Integer>;
begin
  Count := [0];
  Kernels['count_points'].Run(One, [TGxArg.From<TScene>(TwoMeshes), Count]);
  Same([4], Count);
end;

procedure TNestingTest.AReferenceGetsItsPlainFieldsBack;
var
  Scene: TScene;
begin
  Scene := TwoMeshes;
  Kernels['lift'].Run(One, [TGxArg.Ref<TScene>(Scene), 2.5]);
  AssertEquals(1, Scene.Frames);
  AssertEquals(2.5, Scene.Meshes[1].Points[2].Y, 0);
  Kernels['lift'].Run(One, [TGxArg.From<TScene>(Scene), 1]);
  Kernels['lift'].Run(One, [TGxArg.Ref<TScene>(Scene).AsReadOnly, 100]);
  AssertEquals(1, Scene.Frames);
  AssertEquals(3.5, Scene.Meshes[1].Points[2].Y, 0);
end;

procedure TNestingTest.ConstIsShallow;
var
  Job: TJob;
begin
  Job.&In := TFloats.Upload(Gpu, [1, 2]);
  Job.&Out := [0, 0];
  Job.Scale := 3;
  Kernels['do_job'].Run(GxBlocks(1, 2), [TGxArg.From<TJob>(Job)]);
  Same([3.0, 6.0], Job.&Out);
end;

procedure TNestingTest.WhatIsConstIsNotCopiedBack;
var
  Input, Output: TArray<Single>;
begin
  Input := [5];
  Output := [0];
  Kernels['break_promise'].Run(One, [Input, Output]);
  Same([5.0, 1.0], [Input[0], Output[0]]);
end;

procedure TNestingTest.AListOfBuffersIsUsedInPlace;
var
  List: TBufferList;
begin
  List := [TInts.Upload(Gpu, [1]), TInts.Upload(Gpu, [2]), TInts.Upload(Gpu, [3])];
  Kernels['bump_firsts'].Run(One, [TGxArg.From<TBufferList>(List), 3]);
  Same([2, 3, 4], [List[0].ToArray[0], List[1].ToArray[0], List[2].ToArray[0]]);
end;

procedure TNestingTest.StaticArraysHoldNumbersAndBuffers;
var
  Transform: TTransform;
  Output: TFloats;
begin
  Transform := Default(TTransform);
  Transform.Matrix[0, 1] := 2;
  Transform.Matrix[1, 0] := 3;
  Transform.Inputs[0] := TFloats.Upload(Gpu, [10]);
  Transform.Inputs[1] := TFloats.Upload(Gpu, [100]);
  Output := TFloats.Allocate(Gpu, 1);
  Kernels['transform'].Launch(One, [TGxArg.From<TTransform>(Transform), Output]);
  Same([320.0], Output.ToArray);
end;

procedure TNestingTest.AnArrayThatAppearsTwiceStaysOne;
var
  Rows: TRows;
begin
  Rows := [[1], nil];
  Rows[1] := Rows[0];
  Kernels['bump_firsts'].Run(One, [TGxArg.From<TRows>(Rows), 2]);
  Same([3], Rows[0]);
end;

function Chain(Links: Integer): TNode;
begin
  Result := Default(TNode);
  Result.Value := Links;
  if Links > 0 then
    Result.Next := [Chain(Links - 1)];
end;

procedure TNestingTest.ChainsWorkAndCyclesAreRefused;
var
  Node: TNode;
begin
  Node := Chain(2);
  Kernels['bump_list'].Run(One, [TGxArg.Ref<TNode>(Node)]);
  Same([3, 2, 1], [Node.Value, Node.Next[0].Value, Node.Next[0].Next[0].Value]);
  RunIsRefused('bump_list', [TGxArg.From<TNode>(Chain(400))], ['levels deep']);

  Node.Next[0].Next := Node.Next;
  RunIsRefused('bump_list', [TGxArg.Ref<TNode>(Node)], ['node.next[0].next', 'cycle']);
  Node.Next[0].Next := nil;
end;

procedure TNestingTest.StringsAndObjectsAreRefusedByPath;
begin
  RunIsRefused('read_size', [TGxArg.From<TNamed>(Default(TNamed)), nil],
    ['size.height', 'a string']);
  RunIsRefused('take_pointer', [TGxArg.From<TStringList>(nil)], ['pointer', 'TStringList']);
  try
    TGxBuffer<TScene>.Allocate(Gpu, 1);
    Accepted;
  except
    Refused(EGxArgumentError, ['TScene', 'TGxMirror']);
  end;
end;

procedure TNestingTest.AMirrorStaysOnTheDevice;
var
  Scene: TScene;
  Mirror: TGxMirror<TScene>;
  Step: Integer;
begin
  Scene := TwoMeshes;
  Mirror := TGxMirror<TScene>.Upload(Kernels['lift'], 0, Scene);
  for Step := 1 to 3 do
    Kernels['lift'].Launch(One, [Mirror, 0.5]);
  Mirror.Pull(Scene);
  AssertEquals(3, Scene.Frames);
  AssertEquals(1.5, Scene.Meshes[0].Points[0].Y, 0);

  SetLength(Scene.Meshes[0].Points, 5);
  Scene.Meshes[0].PointCount := 5;
  Mirror.Push(Scene);
  Kernels['lift'].Launch(One, [Mirror, 1]);
  Mirror.Pull(Scene);
  AssertEquals(1, Scene.Meshes[0].Points[4].Y, 0);

  Kernels['lift'].Launch(One, [Mirror, 1]);
  Scene.Frames := 100;
  Mirror.PushField('frames', Scene);
  Kernels['lift'].Launch(One, [Mirror, 1]);
  Mirror.PullField('meshes', Scene);
  AssertEquals(3, Scene.Meshes[0].Points[4].Y, 0);
  AssertEquals(100, Scene.Frames);
  Mirror.Release;
  try
    Mirror.Pull(Scene);
    Accepted;
  except
    Refused(EGxHandleError, ['mirror']);
  end;
end;

initialization
  RegisterTest(TNestingTest);

end.
