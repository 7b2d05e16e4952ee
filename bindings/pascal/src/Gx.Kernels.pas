// Kernels and mirrors.
unit Gx.Kernels;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Api, Gx.HostTypes, Gx.Values, Gx.Arguments;

type
  // TGxMirror without its type.
  IGxMirror = interface(IGxArgument)
    procedure Push(const Value: TGxArg);
    procedure Pull(const Value: TGxArg);
    procedure PushField(const Field: string; const Value: TGxArg);
    procedure PullField(const Field: string; const Value: TGxArg);
    function Close: gx_status;
  end;

function WrapKernel(Handle: gx_kernel): IGxKernel;
function NewMirror(const Kernel: IGxKernel; Parameter: Integer; const Value: TGxArg): IGxMirror;

implementation

uses
  Gx.Errors, Gx.Types, Gx.Handles, Gx.Callbacks, Gx.Signatures;

type
  TLaunchFunction = function(Kernel: gx_kernel; Config: Pgx_launch_config; Values: Pgx_value;
    Count: UInt32): gx_status; cdecl;
  TFieldFunction = function(Mirror: gx_mirror; Field: PAnsiChar; Value: Pgx_value): gx_status; cdecl;
  TTransferFunction = function(Mirror: gx_mirror; Value: Pgx_value): gx_status; cdecl;

  TGxKernel = class(TGxOwner, IGxKernel)
  private
    procedure Start(Call: TLaunchFunction; const Grid: TGxGrid; const Arguments: array of TGxArg);
    function RawInfo: gx_kernel_info;
  public
    procedure Launch(const Grid: TGxGrid; const Arguments: array of TGxArg);
    procedure Run(const Grid: TGxGrid; const Arguments: array of TGxArg);
    procedure RunAsync(const Grid: TGxGrid; const Arguments: array of TGxArg;
      const Handler: TGxDoneEvent; Thread: TGxThread);
    procedure LaunchRaw(const Grid: TGxGrid; const Params: array of Pointer);
    function Signature: TGxSignature;
    function Info: TGxKernelInfo;
    function SuggestBlock(SharedBytes: Integer): Integer;
    function Occupancy(Threads, SharedBytes: Integer): Integer;
  end;

  // Keeps a run's arguments alive until its data is back.
  TRunNotice = class(TNotice)
  private
    FArguments: TArray<TGxArg>;
  protected
    procedure Call(const Handler: TMethod; Error: EGxError); override;
  end;

  TGxMirrorObject = class(TGxHandleArgument, IGxMirror)
  private
    procedure Transfer(Call: TTransferFunction; const Value: TGxArg);
    procedure TransferField(Call: TFieldFunction; const Field: string; const Value: TGxArg);
  public
    procedure Push(const Value: TGxArg);
    procedure Pull(const Value: TGxArg);
    procedure PushField(const Field: string; const Value: TGxArg);
    procedure PullField(const Field: string; const Value: TGxArg);
  end;

function WrapKernel(Handle: gx_kernel): IGxKernel;
begin
  Result := TGxKernel.Create(Handle, @gx_kernel_release);
end;

procedure TGxKernel.Start(Call: TLaunchFunction; const Grid: TGxGrid;
  const Arguments: array of TGxArg);
var
  List: TValueList;
begin
  try
    List.Fill(Arguments);
    Check(Call(FHandle, @Grid.Config, List.Values, Length(Arguments)));
  finally
    List.Clear;
  end;
end;

procedure TGxKernel.Launch(const Grid: TGxGrid; const Arguments: array of TGxArg);
begin
  Start(gx_launch_values, Grid, Arguments);
end;

procedure TGxKernel.Run(const Grid: TGxGrid; const Arguments: array of TGxArg);
begin
  Start(gx_run, Grid, Arguments);
end;

procedure TRunNotice.Call(const Handler: TMethod; Error: EGxError);
begin
  FArguments := nil;
  inherited Call(Handler, Error);
end;

procedure TGxKernel.RunAsync(const Grid: TGxGrid; const Arguments: array of TGxArg;
  const Handler: TGxDoneEvent; Thread: TGxThread);
var
  List: TValueList;
  Notice: TRunNotice;
  I: Integer;
begin
  try
    List.Fill(Arguments);
    Notice := TRunNotice.Create(TMethod(Handler), Thread);
    SetLength(Notice.FArguments, Length(Arguments));
    for I := 0 to High(Arguments) do
      Notice.FArguments[I] := Arguments[I];
    Notice.FAwaitsResults := True;
    CheckSubscription(Notice,
      gx_run_async(FHandle, @Grid.Config, List.Values, Length(Arguments), OnDone, Notice));
  finally
    List.Clear;
  end;
end;

procedure TGxKernel.LaunchRaw(const Grid: TGxGrid; const Params: array of Pointer);
begin
  Check(gx_launch(FHandle, @Grid.Config, @Params, Length(Params)));
end;

function TGxKernel.RawInfo: gx_kernel_info;
begin
  Result := Default(gx_kernel_info);
  Result.struct_size := SizeOf(Result);
  Check(gx_kernel_get_info(FHandle, @Result));
end;

function TGxKernel.Signature: TGxSignature;
begin
  Result := ReadSignature(RawInfo.signature^, Self);
end;

function TGxKernel.Info: TGxKernelInfo;
var
  Raw: gx_kernel_info;
begin
  Raw := RawInfo;
  Result.MaxThreadsPerBlock := Raw.max_threads_per_block;
  Result.Registers := Raw.registers;
  Result.LocalBytes := Raw.local_bytes;
  Result.StaticSharedBytes := Raw.static_shared_bytes;
  Result.MaxDynamicSharedBytes := Raw.max_dynamic_shared_bytes;
end;

function TGxKernel.SuggestBlock(SharedBytes: Integer): Integer;
begin
  Check(gx_kernel_suggest_block(FHandle, ToUInt32(SharedBytes), UInt32(Result)));
end;

function TGxKernel.Occupancy(Threads, SharedBytes: Integer): Integer;
begin
  Check(gx_kernel_get_occupancy(FHandle, ToUInt32(Threads), ToUInt32(SharedBytes), UInt32(Result)));
end;

function NewMirror(const Kernel: IGxKernel; Parameter: Integer; const Value: TGxArg): IGxMirror;
var
  List: TValueList;
  Mirror: gx_mirror;
begin
  try
    List.Fill([Value]);
    Check(gx_mirror_create(HandleOf(Kernel), ToUInt32(Parameter), List.Values, Mirror));
  finally
    List.Clear;
  end;
  Result := TGxMirrorObject.Create(Mirror, @gx_mirror_release);
end;

procedure TGxMirrorObject.Transfer(Call: TTransferFunction; const Value: TGxArg);
var
  List: TValueList;
begin
  try
    List.Fill([Value]);
    Check(Call(FHandle, List.Values));
  finally
    List.Clear;
  end;
end;

procedure TGxMirrorObject.Push(const Value: TGxArg);
begin
  Transfer(gx_mirror_push, Value);
end;

procedure TGxMirrorObject.Pull(const Value: TGxArg);
begin
  Transfer(gx_mirror_pull, Value);
end;

procedure TGxMirrorObject.TransferField(Call: TFieldFunction; const Field: string;
  const Value: TGxArg);
var
  List: TValueList;
begin
  try
    List.Fill([Value]);
    Check(Call(FHandle, PAnsiChar(ToUtf8(Field)), List.Values));
  finally
    List.Clear;
  end;
end;

procedure TGxMirrorObject.PushField(const Field: string; const Value: TGxArg);
begin
  TransferField(gx_mirror_push_field, Field, Value);
end;

procedure TGxMirrorObject.PullField(const Field: string; const Value: TGxArg);
begin
  TransferField(gx_mirror_pull_field, Field, Value);
end;

initialization
  RegisterWrapped(TypeInfo(IGxMirror));

end.
