// Compiling, linking, modules and programs.
unit Gx.Modules;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Types, Gx.Api;

type
  // gx_module_compile or gx_module_compile_file.
  TCompileFunction = function(Context: gx_context; Text: PAnsiChar; Options: Pgx_compile_options;
    out Module: gx_module): gx_status; cdecl;

function WrapModule(const Context: IGxContext; Handle: gx_module): IGxModule;
function CompileModule(const Context: IGxContext; Call: TCompileFunction; const Text: string;
  const Options: TGxCompileOptions): IGxModule;
function CompileBytes(const Context: IGxContext; const Source: array of Byte;
  const Options: TGxCompileOptions): IGxModule;
// Text is a path or a source.
procedure StartCompile(const Context: IGxContext; Kind: TGxInputKind; const Text: string;
  const Options: TGxCompileOptions; const Handler: TGxModuleEvent; Thread: TGxThread);
function LinkModule(const Context: IGxContext; const Inputs: array of TGxLinkInput;
  const Options: TGxCompileOptions): IGxModule;
function BuildProgramFile(const Path: string; const Architectures: array of UInt32;
  const Options: TGxCompileOptions): IGxProgram;
function OpenProgramFile(const Path: string): IGxProgram;

implementation

uses
  {$IFDEF FPC}SysUtils, SyncObjs, Generics.Collections
  {$ELSE}System.SysUtils, System.SyncObjs, System.Generics.Collections{$ENDIF},
  Gx.Errors, Gx.Handles, Gx.Callbacks, Gx.Arguments, Gx.Signatures, Gx.Kernels;

{$I Gx.Dictionary.inc}

type
  PSignatures = ^Pgx_signature;

  // Compile options as the library takes them, with the memory that they point to.
  TRawOptions = record
  private
    FTexts: TArray<RawByteString>;
    FLists: TArray<TArray<PAnsiChar>>;
    FHeaders: TArray<gx_header>;
    function KeepList(const Texts: array of string; out Count: UInt32): PPAnsiChar;
  public
    Value: gx_compile_options;
    function Keep(const Text: string): PAnsiChar;
    procedure Assign(const Options: TGxCompileOptions);
  end;

  TGxCompiled = class(TGxOwner)
  private
    function Info: gx_module_info;
  protected
    function ReadInfo(Target: Pgx_module_info): gx_status; virtual; abstract;
  public
    function Log: string;
    function IsFromCache: Boolean;
    function Signatures: TArray<TGxSignature>;
  end;

  TGxModule = class(TGxCompiled, IGxModule)
  private
    FContext: IGxContext;
    FLock: TCriticalSection;
    FKernels: TDictionary<string, IGxKernel>;
    FReferents: TDictionary<string, TGxArg>;
    function FindKernel(const Name: string): IGxKernel;
  protected
    function ReadInfo(Target: Pgx_module_info): gx_status; override;
  public
    constructor Create(const Owner: IGxContext; Module: gx_module);
    destructor Destroy; override;
    function Context: IGxContext;
    function GetKernel(const Name: string): IGxKernel;
    procedure WriteSymbol(const Name: string; const Value: TGxArg); overload;
    procedure ReadSymbol(const Name: string; const Target: TGxArg); overload;
    procedure WriteSymbol(const Name: string; const Data; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; out Data; Bytes: Int64); overload;
    procedure WriteSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64); overload;
    procedure WriteSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64); overload;
    procedure WriteSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64); overload;
    procedure ReadSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64); overload;
    procedure Bind(const Name: string; const Texture: IGxTexture); overload;
    procedure Bind(const Name: string; const Surface: IGxSurface); overload;
  end;

  TGxProgram = class(TGxCompiled, IGxProgram)
  protected
    function ReadInfo(Target: Pgx_module_info): gx_status; override;
  public
    function Image: TBytes;
  end;

  TCompileNotice = class(TNotice)
  private
    FContext: IGxContext;
    FModule: gx_module;
  protected
    procedure Call(const Handler: TMethod; Error: EGxError); override;
  public
    destructor Destroy; override;
  end;

function TRawOptions.Keep(const Text: string): PAnsiChar;
begin
  SetLength(FTexts, Length(FTexts) + 1);
  FTexts[High(FTexts)] := ToUtf8(Text);
  Result := PAnsiChar(FTexts[High(FTexts)]);
end;

function TRawOptions.KeepList(const Texts: array of string; out Count: UInt32): PPAnsiChar;
var
  List: TArray<PAnsiChar>;
  I: Integer;
begin
  List := nil;
  SetLength(List, Length(Texts));
  for I := 0 to High(Texts) do
    List[I] := Keep(Texts[I]);
  SetLength(FLists, Length(FLists) + 1);
  FLists[High(FLists)] := List;
  Count := Length(List);
  Result := Pointer(List);
end;

procedure TRawOptions.Assign(const Options: TGxCompileOptions);
var
  I: Integer;
begin
  Value := Default(gx_compile_options);
  Value.struct_size := SizeOf(Value);
  if Options.NoCache then
    Value.flags := GX_COMPILE_NO_CACHE;
  if Options.Relocatable then
    Value.flags := Value.flags or GX_COMPILE_RELOCATABLE;
  if Options.AsWritten then
    Value.flags := Value.flags or GX_COMPILE_AS_WRITTEN;
  if Options.Name <> '' then
    Value.name := Keep(Options.Name);
  Value.options := KeepList(Options.Options, Value.option_count);
  Value.defines := KeepList(Options.Defines, Value.define_count);
  Value.include_folders := KeepList(Options.IncludeFolders, Value.include_folder_count);
  Value.instantiations := KeepList(Options.Instantiations, Value.instantiation_count);
  SetLength(FHeaders, Length(Options.Headers));
  for I := 0 to High(FHeaders) do
  begin
    FHeaders[I].name := Keep(Options.Headers[I].Name);
    FHeaders[I].text := Keep(Options.Headers[I].Text);
  end;
  Value.headers := Pointer(FHeaders);
  Value.header_count := Length(FHeaders);
end;

function WrapModule(const Context: IGxContext; Handle: gx_module): IGxModule;
begin
  Result := TGxModule.Create(Context, Handle);
end;

function CompileModule(const Context: IGxContext; Call: TCompileFunction; const Text: string;
  const Options: TGxCompileOptions): IGxModule;
var
  Raw: TRawOptions;
  Module: gx_module;
begin
  Raw.Assign(Options);
  Check(Call(Context.Handle, Raw.Keep(Text), @Raw.Value, Module));
  Result := WrapModule(Context, Module);
end;

function CompileBytes(const Context: IGxContext; const Source: array of Byte;
  const Options: TGxCompileOptions): IGxModule;
var
  Raw: TRawOptions;
  Module: gx_module;
begin
  Raw.Assign(Options);
  Check(gx_module_compile_bytes(Context.Handle, @Source, Length(Source), @Raw.Value, Module));
  Result := WrapModule(Context, Module);
end;

procedure TCompileNotice.Call(const Handler: TMethod; Error: EGxError);
var
  Module: IGxModule;
begin
  Module := nil;
  if Error = nil then
    Module := WrapModule(FContext, FModule);
  FModule := nil;
  FContext := nil;
  TGxModuleEvent(Handler)(Module, Error);
end;

// The handler may have been cancelled.
destructor TCompileNotice.Destroy;
begin
  if FModule <> nil then
    gx_module_release(FModule);
  inherited;
end;

procedure StartCompile(const Context: IGxContext; Kind: TGxInputKind; const Text: string;
  const Options: TGxCompileOptions; const Handler: TGxModuleEvent; Thread: TGxThread);
var
  Raw: TRawOptions;
  Bytes: RawByteString;
  Notice: TCompileNotice;
begin
  Raw.Assign(Options);
  Bytes := ToUtf8(Text);
  Notice := TCompileNotice.Create(TMethod(Handler), Thread);
  Notice.FContext := Context;
  if Kind = TGxInputKind.Path then
    CheckSubscription(Notice, gx_module_compile_file_async(Context.Handle, PAnsiChar(Bytes),
      @Raw.Value, OnDone, Notice, Notice.FModule))
  else
    CheckSubscription(Notice, gx_module_compile_async(Context.Handle, PAnsiChar(Bytes),
      Length(Bytes), @Raw.Value, OnDone, Notice, Notice.FModule));
end;

function LinkModule(const Context: IGxContext; const Inputs: array of TGxLinkInput;
  const Options: TGxCompileOptions): IGxModule;
var
  Raw: TRawOptions;
  Table: TArray<gx_link_input>;
  Module: gx_module;
  I: Integer;
begin
  Raw.Assign(Options);
  Table := nil;
  SetLength(Table, Length(Inputs));
  for I := 0 to High(Inputs) do
  begin
    Table[I].kind := Ord(Inputs[I].Kind);
    Table[I].name := Raw.Keep(Inputs[I].Name);
    Table[I].data := Pointer(Inputs[I].Data);
    Table[I].bytes := Length(Inputs[I].Data);
  end;
  Check(gx_module_link(Context.Handle, Pointer(Table), Length(Table), @Raw.Value, Module));
  Result := WrapModule(Context, Module);
end;

function BuildProgramFile(const Path: string; const Architectures: array of UInt32;
  const Options: TGxCompileOptions): IGxProgram;
var
  Raw: TRawOptions;
  Built: gx_program;
begin
  GxLoad;
  Raw.Assign(Options);
  Check(gx_program_build(Raw.Keep(Path), @Raw.Value, @Architectures, Length(Architectures), Built));
  Result := TGxProgram.Create(Built, @gx_program_release);
end;

function OpenProgramFile(const Path: string): IGxProgram;
var
  Opened: gx_program;
begin
  GxLoad;
  Check(gx_program_open(PAnsiChar(ToUtf8(Path)), Opened));
  Result := TGxProgram.Create(Opened, @gx_program_release);
end;

function TGxCompiled.Info: gx_module_info;
begin
  Result := Default(gx_module_info);
  Result.struct_size := SizeOf(Result);
  Check(ReadInfo(@Result));
end;

function TGxCompiled.Log: string;
begin
  Result := FromUtf8(Info.log);
end;

function TGxCompiled.IsFromCache: Boolean;
begin
  Result := Info.is_from_cache <> 0;
end;

function TGxCompiled.Signatures: TArray<TGxSignature>;
var
  Raw: gx_module_info;
  I: Integer;
begin
  Raw := Info;
  Result := nil;
  SetLength(Result, Raw.kernel_count);
  for I := 0 to High(Result) do
    Result[I] := ReadSignature(PSignatures(Raw.kernels)[I]^, Self);
end;

constructor TGxModule.Create(const Owner: IGxContext; Module: gx_module);
begin
  inherited Create(Module, @gx_module_release);
  FContext := Owner;
  FLock := TCriticalSection.Create;
  FKernels := TDictionary<string, IGxKernel>.Create;
  FReferents := TDictionary<string, TGxArg>.Create;
end;

destructor TGxModule.Destroy;
begin
  FKernels.Free;
  FReferents.Free;
  FLock.Free;
  inherited;
end;

function TGxModule.ReadInfo(Target: Pgx_module_info): gx_status;
begin
  Result := gx_module_get_info(FHandle, Target);
end;

function TGxModule.Context: IGxContext;
begin
  Result := FContext;
end;

function TGxModule.FindKernel(const Name: string): IGxKernel;
var
  Kernel: gx_kernel;
begin
  Check(gx_module_get_kernel(FHandle, PAnsiChar(ToUtf8(Name)), Kernel));
  Result := WrapKernel(Kernel);
  FKernels.Add(Name, Result);
end;

function TGxModule.GetKernel(const Name: string): IGxKernel;
begin
  FLock.Enter;
  try
    if not FKernels.TryGetValue(Name, Result) then
      Result := FindKernel(Name);
  finally
    FLock.Leave;
  end;
end;

procedure TGxModule.WriteSymbol(const Name: string; const Value: TGxArg);
var
  List: TValueList;
  MayRefer: Boolean;
begin
  try
    List.Fill([Value]);
    Check(gx_module_write_value(FHandle, PAnsiChar(ToUtf8(Name)), List.Values));
    MayRefer := not (List.Values.kind in [GX_VALUE_NULL, GX_VALUE_PLAIN, GX_VALUE_ARRAY]);
  finally
    List.Clear;
  end;
  FLock.Enter;
  try
    if MayRefer then
      FReferents.AddOrSetValue(Name, Value)
    else
      FReferents.Remove(Name);
  finally
    FLock.Leave;
  end;
end;

procedure TGxModule.ReadSymbol(const Name: string; const Target: TGxArg);
var
  List: TValueList;
begin
  try
    List.Fill([Target]);
    Check(gx_module_read_value(FHandle, PAnsiChar(ToUtf8(Name)), List.Values));
  finally
    List.Clear;
  end;
end;

procedure RequireArraySize(Actual, Stated: Int64);
begin
  if Actual <> Stated then
    Refuse(GX_ERROR_ARGUMENT, 'The array has %d bytes, not %d. Leave Bytes out.', [Actual, Stated]);
end;

procedure TGxModule.WriteSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Single), Bytes);
  WriteSymbol(Name, Values);
end;

procedure TGxModule.ReadSymbol(const Name: string; const Values: TArray<Single>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Single), Bytes);
  ReadSymbol(Name, Values);
end;

procedure TGxModule.WriteSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Double), Bytes);
  WriteSymbol(Name, Values);
end;

procedure TGxModule.ReadSymbol(const Name: string; const Values: TArray<Double>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Double), Bytes);
  ReadSymbol(Name, Values);
end;

procedure TGxModule.WriteSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Int32), Bytes);
  WriteSymbol(Name, Values);
end;

procedure TGxModule.ReadSymbol(const Name: string; const Values: TArray<Int32>; Bytes: Int64);
begin
  RequireArraySize(Length(Values) * SizeOf(Int32), Bytes);
  ReadSymbol(Name, Values);
end;

procedure TGxModule.WriteSymbol(const Name: string; const Data; Bytes: Int64);
begin
  Check(gx_module_write_symbol(FHandle, PAnsiChar(ToUtf8(Name)), @Data, ToSize(Bytes)));
end;

procedure TGxModule.ReadSymbol(const Name: string; out Data; Bytes: Int64);
begin
  Check(gx_module_read_symbol(FHandle, PAnsiChar(ToUtf8(Name)), @Data, ToSize(Bytes)));
end;

procedure TGxModule.Bind(const Name: string; const Texture: IGxTexture);
begin
  Check(gx_module_bind_texture(FHandle, PAnsiChar(ToUtf8(Name)), HandleOf(Texture as TGxOwner)));
end;

procedure TGxModule.Bind(const Name: string; const Surface: IGxSurface);
begin
  Check(gx_module_bind_surface(FHandle, PAnsiChar(ToUtf8(Name)), HandleOf(Surface as TGxOwner)));
end;

function TGxProgram.ReadInfo(Target: Pgx_module_info): gx_status;
begin
  Result := gx_program_get_info(FHandle, Target);
end;

function TGxProgram.Image: TBytes;
var
  Data: Pointer;
  Bytes: UInt64;
begin
  Check(gx_program_get_image(FHandle, @Data, Bytes));
  Result := nil;
  SetLength(Result, Bytes);
  Move(Data^, Pointer(Result)^, Bytes);
end;

end.
