// Compiles a file, uploads, launches and downloads. Run it from the repository's root.
program Saxpy;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx;

procedure Run(N: Integer);
var
  Xs, Ys, Results: TArray<Single>;
  Gpu: IGxContext;
  Module: IGxModule;
  X, Y: TGxBuffer<Single>;
  I: Integer;
begin
  Xs := nil;
  Ys := nil;
  SetLength(Xs, N);
  SetLength(Ys, N);
  for I := 0 to N - 1 do
  begin
    Xs[I] := I mod 1000;
    Ys[I] := I mod 7;
  end;

  Gpu := TGx.Open;
  Module := Gpu.CompileFile('examples/kernels/saxpy.cu');
  X := TGxBuffer<Single>.Upload(Gpu, Xs);
  Y := TGxBuffer<Single>.Upload(Gpu, Ys);
  Module['saxpy'].Launch(GxGrid(N), [N, 2.0, X, Y]);
  Results := Y.ToArray;

  for I := 0 to N - 1 do
    if Results[I] <> 2 * Xs[I] + Ys[I] then
      raise Exception.CreateFmt('Result %d is wrong: %g.', [I, Results[I]]);
  WriteLn('saxpy: all ', N, ' results are right, on ', Gpu.Info.Id, ' (', Gpu.Info.Name, ').');
end;

var
  Count: Integer = 64 * 1024 * 1024;

begin
  if (ParamCount > 1) or (ParamCount = 1) and not (TryStrToInt(ParamStr(1), Count) and (Count > 0))
  then
  begin
    WriteLn(ErrOutput, 'Usage: pascal_saxpy [COUNT], where COUNT is from 1 to ', MaxInt, '.');
    Halt(2);
  end;
  try
    Run(Count);
  except
    on Error: Exception do
    begin
      WriteLn(ErrOutput, Error.Message);
      ExitCode := 1;
    end;
  end;
end.
