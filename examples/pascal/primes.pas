// Runs a kernel from a file that has its own main, as written for nvcc. Run it from the
// repository's root.
program Primes;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx;

type
  TRange = record
    First, Count: UInt32;
  end;

procedure Run;
const
  Limit = 100000;
var
  Gpu: IGxContext;
  Module: IGxModule;
  Range: TRange;
  Total: TArray<Integer>;
begin
  Gpu := TGx.Open;
  Module := Gpu.CompileFile('examples/kernels/primes.cu');
  Range.First := 0;
  Range.Count := Limit;
  Total := TArray<Integer>.Create(0);
  // The launch in main makes this instance of the template.
  Module['count_primes<int>'].Run(GxGrid(Limit), [TGxArg.From<TRange>(Range), Total]);

  if Total[0] <> 9592 then
    raise Exception.CreateFmt('The count is wrong: %d.', [Total[0]]);
  WriteLn('primes: there are ', Total[0], ' below ', Limit, ', on ', Gpu.Info.Id, '.');
end;

begin
  try
    Run;
  except
    on Error: Exception do
    begin
      WriteLn(ErrOutput, Error.Message);
      ExitCode := 1;
    end;
  end;
end.
