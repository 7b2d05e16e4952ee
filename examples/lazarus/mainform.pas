unit MainForm;

{$MODE DELPHI}

interface

uses
  SysUtils, Classes, Controls, Forms, Graphics, GraphType, ExtCtrls, ComCtrls, Gx;

type
  TFractalForm = class(TForm)
    Picture: TPaintBox;
    Status: TStatusBar;
    Heartbeat: TTimer;
    procedure FormCreate(Sender: TObject);
    procedure FormDestroy(Sender: TObject);
    procedure HeartbeatTimer(Sender: TObject);
    procedure PictureMouseDown(Sender: TObject; Button: TMouseButton; Shift: TShiftState;
      X, Y: Integer);
    procedure PicturePaint(Sender: TObject);
  private
    FGpu: IGxContext;
    FRender: IGxKernel;
    FStream: IGxStream;
    FPixels: TGxBuffer<TGxUChar4>;
    FHostPixels: TGxHostBuffer<TGxUChar4>;
    FBitmap: TBitmap;
    FCentre: TGxDouble2;
    FSpan: Double;
    FIsRendering, FIsStale: Boolean;
    FFrames, FFramesWanted, FBusyTicks: Integer;
    procedure StartFrame;
    procedure FrameDone(Error: EGxError);
    procedure ShowPixels;
    procedure EndTrial;
  end;

var
  FractalForm: TFractalForm;

implementation

{$R *.lfm}

const
  Columns = 640;
  Rows = 480;

procedure TFractalForm.FormCreate(Sender: TObject);
begin
  FBitmap := TBitmap.Create;
  FCentre := TGxDouble2.Create(-0.7436, 0.1318);
  FSpan := 3;
  FFramesWanted := StrToIntDef(ParamStr(1), 0);
  if GetEnvironmentVariable('GX_DEVICE') = '' then
    FGpu := TGx.Open('any')
  else
    FGpu := TGx.Open;
  FRender := FGpu.CompileResource('FRACTAL')['render'];
  FStream := FGpu.CreateStream;
  FPixels := TGxBuffer<TGxUChar4>.Allocate(FGpu, Columns * Rows);
  FHostPixels := TGxHostBuffer<TGxUChar4>.Allocate(FGpu, Columns * Rows);
  StartFrame;
end;

procedure TFractalForm.FormDestroy(Sender: TObject);
begin
  TGx.CancelNotifications(Self);
  FBitmap.Free;
end;

// It only queues the work, so the message loop goes on.
procedure TFractalForm.StartFrame;
begin
  FIsStale := FIsRendering;
  if FIsRendering then
    Exit;
  FRender.Launch(GxGrid(Columns, Rows).OnStream(FStream),
    [FPixels, Columns, Rows, TGxArg.From<TGxDouble2>(FCentre), FSpan]);
  FHostPixels.Buffer.CopyFrom(FPixels, FStream);
  FStream.Notify(FrameDone, TGxThread.Main);
  FIsRendering := True;
end;

procedure TFractalForm.FrameDone(Error: EGxError);
begin
  FIsRendering := False;
  if Error <> nil then
    raise Error;
  Inc(FFrames);
  ShowPixels;
  if FFrames = FFramesWanted then
    EndTrial
  else if FFramesWanted > 0 then
    PictureMouseDown(Picture, mbLeft, [], Columns div 2, Rows div 2)
  else if FIsStale then
    StartFrame;
end;

procedure TFractalForm.ShowPixels;
var
  Image: TRawImage;
begin
  Image.Init;
  Image.Description.Init_BPP32_B8G8R8_BIO_TTB(Columns, Rows);
  Image.Data := PByte(FHostPixels.Data);
  Image.DataSize := FHostPixels.Count * SizeOf(TGxUChar4);
  FBitmap.LoadFromRawImage(Image, False);
  Picture.Invalidate;
end;

// On a GPU, the frames may all be done before the timer's first tick.
procedure TFractalForm.EndTrial;
var
  HasFrozen, IsBlank: Boolean;
begin
  HasFrozen := (FBusyTicks = 0) and not FGpu.Info.IsGpu;
  IsBlank := FBitmap.Canvas.Pixels[0, 0] = FBitmap.Canvas.Pixels[Columns - 1, Rows - 1];
  ExitCode := Ord(HasFrozen or IsBlank);
  Close;
end;

procedure TFractalForm.HeartbeatTimer(Sender: TObject);
begin
  if FGpu = nil then
    Exit;
  if FIsRendering then
    Inc(FBusyTicks);
  Status.SimpleText := Format(' %s. Frame %d. The timer has ticked %d times during kernels.',
    [FGpu.Info.Name, FFrames, FBusyTicks]);
end;

procedure TFractalForm.PictureMouseDown(Sender: TObject; Button: TMouseButton; Shift: TShiftState;
  X, Y: Integer);
begin
  FCentre.X := FCentre.X + (X - Columns / 2) * FSpan / Columns;
  FCentre.Y := FCentre.Y + (Y - Rows / 2) * FSpan / Columns;
  if Button = mbLeft then
    FSpan := FSpan / 3
  else
    FSpan := FSpan * 3;
  StartFrame;
end;

procedure TFractalForm.PicturePaint(Sender: TObject);
begin
  Picture.Canvas.Draw(0, 0, FBitmap);
end;

end.
