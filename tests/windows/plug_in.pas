// A plug-in that keeps gx's objects in globals. plug_in.cpp is the same in C++.
library PlugIn;

{$MODE DELPHI}

uses
  SysUtils, Gx;

type
  TListener = class
    class procedure Done(Error: EGxError);
    class procedure Warned(const Text: string);
  end;

var
  Gpu: IGxContext;
  Kernel: IGxKernel;
  Buffer: TGxBuffer<Integer>;

class procedure TListener.Done(Error: EGxError);
begin
end;

class procedure TListener.Warned(const Text: string);
begin
end;

procedure work(Stage: Integer); cdecl;
begin
  Gpu := TGx.Open;
  if Stage >= 1 then
  begin
    Kernel :=
      Gpu.LoadFile(GetEnvironmentVariable('GX_TEST_MODULES') + '/kernels.gxm')['write_late'];
    Buffer := TGxBuffer<Integer>.Allocate(Gpu, 1);
    Kernel.Launch(GxBlocks(1, 1), [100, Buffer, 1]);
  end;
  if Stage >= 2 then
  begin
    TGx.SetWarningHandler(TListener.Warned);
    Gpu.DefaultStream.Notify(TListener.Done);
    Gpu.DefaultStream.Notify(TListener.Done, TGxThread.Main);
  end;
end;

exports
  work;

end.
