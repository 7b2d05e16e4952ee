// Uses the unit that `gx embed` wrote for blur.cu.
program Photo;

{$IFDEF FPC}{$MODE DELPHI}{$ENDIF}

uses
  Gx, BlurModule;

var
  Gpu: IGxContext;
  Blur: TBlurModule;
  Image: TGxBuffer<Single>;
  Pixel: Single;

begin
  Gpu := TGx.Open;
  Image := TGxBuffer<Single>.Upload(Gpu, [1, 2, 3]);
  Blur := TBlurModule.Create(Gpu);
  Blur.Lift := 10;
  Blur.Sharpen(GxGrid(3), Image, 3);
  for Pixel in Image.ToArray do
    Write(Round(Pixel), ' ');
  WriteLn(Round(Blur.Lift));
  ExitCode := Ord(Image.ToArray[0] <= Blur.Lift);
end.
