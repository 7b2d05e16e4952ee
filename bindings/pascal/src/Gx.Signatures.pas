// Kernel signatures, and the layouts in them.
unit Gx.Signatures;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Api;

// The layouts keep Owner alive, since they point into its memory.
function ReadSignature(const Raw: gx_signature; const Owner: IInterface): TGxSignature;

implementation

uses
  Gx.Errors, Gx.Types;

type
  PMembers = ^gx_member;

  TGxLayout = class(TInterfacedObject, IGxLayout)
  private
    FRaw: Pgx_layout;
    FOwner: IInterface;
  public
    function Kind: TGxLayoutKind;
    function Number: TGxNumber;
    function Name: string;
    function Size: Int64;
    function Alignment: Int64;
    function Element: IGxLayout;
    function ElementIsConst: Boolean;
    function ElementCount: Int64;
    function Fields: TArray<TGxMember>;
  end;

function WrapLayout(Raw: Pgx_layout; const Owner: IInterface): IGxLayout;
var
  Layout: TGxLayout;
begin
  if Raw = nil then
    Exit(nil);
  Layout := TGxLayout.Create;
  Layout.FRaw := Raw;
  Layout.FOwner := Owner;
  Result := Layout;
end;

function ReadMembers(Raw: Pgx_member; Count: Integer; const Owner: IInterface): TArray<TGxMember>;
var
  I: Integer;
begin
  Result := nil;
  SetLength(Result, Count);
  for I := 0 to Count - 1 do
  begin
    Result[I].Name := FromUtf8(PMembers(Raw)[I].name);
    Result[I].Offset := PMembers(Raw)[I].offset;
    Result[I].Layout := WrapLayout(PMembers(Raw)[I].layout, Owner);
  end;
end;

function ReadSignature(const Raw: gx_signature; const Owner: IInterface): TGxSignature;
begin
  Result.Name := FromUtf8(Raw.name);
  Result.Symbol := FromUtf8(Raw.symbol);
  Result.Text := FromUtf8(Raw.text);
  Result.Level := TGxSignatureLevel(Raw.level);
  Result.Parameters := ReadMembers(Raw.parameters, Raw.parameter_count, Owner);
end;

function TGxLayout.Kind: TGxLayoutKind;
begin
  Result := TGxLayoutKind(FRaw.kind);
end;

function TGxLayout.Number: TGxNumber;
begin
  Result := TGxNumber(FRaw.number);
end;

function TGxLayout.Name: string;
begin
  Result := FromUtf8(FRaw.name);
end;

function TGxLayout.Size: Int64;
begin
  Result := FRaw.size;
end;

function TGxLayout.Alignment: Int64;
begin
  Result := FRaw.alignment;
end;

function TGxLayout.Element: IGxLayout;
begin
  Result := WrapLayout(FRaw.element, FOwner);
end;

function TGxLayout.ElementIsConst: Boolean;
begin
  Result := FRaw.element_is_const <> 0;
end;

function TGxLayout.ElementCount: Int64;
begin
  Result := FRaw.length;
end;

function TGxLayout.Fields: TArray<TGxMember>;
begin
  Result := ReadMembers(FRaw.fields, FRaw.field_count, FOwner);
end;

end.
