// A form that shows a kernel's picture, and stays responsive while the kernel runs.
// With a number as its argument, it closes after so many frames, and fails if it froze.
program Fractal;

{$MODE DELPHI}

uses
  {$IFDEF UNIX}cthreads,{$ENDIF}
  Interfaces, Forms, MainForm;

// Lazarus writes this from the project, which lists fractal.cu among its resources.
{$R *.res}

begin
  RequireDerivedFormResource := True;
  Application.Initialize;
  Application.CreateForm(TFractalForm, FractalForm);
  Application.Run;
end.
