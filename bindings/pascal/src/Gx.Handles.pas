// Ownership of the C ABI's handles.
unit Gx.Handles;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Api, Gx.Values;

type
  IGxOwner = interface(IGxObject)
    // Releases the handle now. Later calls do nothing.
    function Close: gx_status;
  end;

  TGxOwner = class(TInterfacedObject, IGxObject, IGxOwner)
  private
    FRelease: function(Handle: Pointer): gx_status; cdecl;
    FKept: IInterface;
  protected
    FHandle: Pointer;
    function ReleaseHandle(Released: Pointer): gx_status; virtual;
  public
    // Release is the handle's gx_..._release function. Kept stays alive until it has been called.
    constructor Create(Owned, Release: Pointer; const Kept: IInterface = nil);
    destructor Destroy; override;
    function Handle: Pointer;
    function Close: gx_status;
  end;

  // A texture, surface or mirror.
  TGxHandleArgument = class(TGxOwner, IGxArgument)
  public
    procedure Describe(var Value: gx_value; var Tree: TValueTree);
  end;

// Refuses a buffer, mirror or other object that was never assigned.
procedure RequireAssigned(Instance: Pointer);

implementation

uses
  Gx.Errors;

procedure RequireAssigned(Instance: Pointer);
begin
  if Instance = nil then
    Refuse(GX_ERROR_HANDLE, 'A gx variable was used before anything was assigned to it.', []);
end;

constructor TGxOwner.Create(Owned, Release: Pointer; const Kept: IInterface);
begin
  inherited Create;
  FHandle := Owned;
  @FRelease := Release;
  FKept := Kept;
end;

destructor TGxOwner.Destroy;
begin
  Close;
  inherited;
end;

function TGxOwner.Handle: Pointer;
begin
  Result := FHandle;
end;

function TGxOwner.ReleaseHandle(Released: Pointer): gx_status;
begin
  Result := FRelease(Released);
end;

function TGxOwner.Close: gx_status;
var
  Released: Pointer;
begin
  Released := {$IFDEF FPC}InterlockedExchange{$ELSE}AtomicExchange{$ENDIF}(FHandle, nil);
  if Released = nil then
    Exit(GX_OK);
  Result := ReleaseHandle(Released);
  FKept := nil;
end;

procedure TGxHandleArgument.Describe(var Value: gx_value; var Tree: TValueTree);
begin
  Value.kind := GX_VALUE_HANDLE;
  Value.bits := NativeUInt(FHandle);
end;

end.
