// Prices a European call option by simulation, with a random fill, a map and a sum.
program MonteCarlo;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}
{$IFDEF MSWINDOWS}{$APPTYPE CONSOLE}{$ENDIF}

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF},
  Gx;

const
  Spot = 100.0;
  Strike = 105.0;
  Rate = 0.05;
  Volatility = 0.2;
  // What the Black-Scholes formula gives for these, one year ahead.
  Exact = 8.0214;

procedure Run;
var
  Gpu: IGxContext;
  Paths: TGxBuffer<Double>;
  Payoff: TGxExpression;
  Price: Double;
begin
  Gpu := TGx.Open;
  Paths := TGxBuffer<Double>.Allocate(Gpu, 500000);
  Payoff := GxExpression('fmax(spot * exp(x) - strike, 0.0)')
    .WithValue('spot', Spot).WithValue('strike', Strike);

  Paths.FillNormal(2026, Rate - Sqr(Volatility) / 2, Volatility);
  Paths.MapFrom(Payoff, [Paths]);
  Price := Exp(-Rate) * Paths.Sum / Paths.Count;

  WriteLn(Format('montecarlo: %d paths give %.4f, and the formula %.4f, on %s.',
    [Paths.Count, Price, Exact, Gpu.Info.Name]));
  if Abs(Price - Exact) > 0.1 then
    raise Exception.Create('That is more than five standard errors away.');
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
