// Finds and opens gx's native library, for Gx.Raw.
unit Gx.Loader;

{$I Gx.Settings.inc}

interface

uses
  {$IFDEF FPC}SysUtils{$ELSE}System.SysUtils{$ENDIF};

{$IF SizeOf(Pointer) <> 8}{$MESSAGE FATAL 'gx needs a 64-bit target.'}{$IFEND}

type
  // The library is missing or unusable. The message lists what was tried.
  EGxLoadError = class(Exception);

  // The library stays loaded until the process ends, since it has threads of its own.
  TGxLibrary = record
  private
    FHandle: NativeUInt;
    FPath: UnicodeString;
    function TryOpen(const Path: UnicodeString; var Problems: UnicodeString): Boolean;
    procedure RequireVersion(Needed: UInt32);
  public
    // Opens the file that GX_LIBRARY names, else looks beside the program and asks the system.
    class function Open(AbiVersion: UInt32): TGxLibrary; static;
    class procedure LookFirstIn(const Folder: UnicodeString); static;
    function Find(const Name: AnsiString): Pointer;
  end;

implementation

uses
  {$IFDEF MSWINDOWS}{$IFDEF FPC}Windows{$ELSE}Winapi.Windows{$ENDIF}
  {$ELSE}{$IFDEF FPC}dl{$ELSE}Posix.Dlfcn{$ENDIF}{$ENDIF};

const
{$IFDEF MSWINDOWS}
  FileNames: array[0..0] of UnicodeString = ('gx.dll');
{$ELSE}
  FileNames: array[0..1] of UnicodeString = ('libgx.so.1', 'libgx.so');
{$ENDIF}

var
  ChosenFolder: UnicodeString;

{$IFDEF MSWINDOWS}

function OpenFile(const Path: UnicodeString; out Problem: UnicodeString): NativeUInt;
var
  Code: DWORD;
begin
  Result := LoadLibraryW(PWideChar(Path));
  Code := GetLastError;
  if Code = ERROR_BAD_EXE_FORMAT then
    Problem := Path + ': it is not a 64-bit Windows library'
  else
    Problem := Path + ': ' + UnicodeString(SysErrorMessage(Code));
end;

function FindSymbol(Handle: NativeUInt; const Name: AnsiString): Pointer;
begin
  Result := GetProcAddress(Handle, PAnsiChar(Name));
end;

function ProgramFolder: UnicodeString;
var
  Buffer: array[0..32767] of WideChar;
  Path: UnicodeString;
begin
  SetString(Path, PWideChar(@Buffer), GetModuleFileNameW(HInstance, @Buffer, Length(Buffer)));
  Result := ExtractFilePath(Path);
end;

function NamedLibrary: UnicodeString;
var
  Buffer: array[0..32767] of WideChar;
begin
  SetString(Result, PWideChar(@Buffer), GetEnvironmentVariableW('GX_LIBRARY', @Buffer,
    Length(Buffer)));
end;

{$ELSE}

// Paths are bytes here. Free Pascal widens and narrows them alike, so they come back unchanged.
function OpenFile(const Path: UnicodeString; out Problem: UnicodeString): NativeUInt;
begin
  Result := NativeUInt(dlopen(PAnsiChar(AnsiString(Path)), RTLD_NOW));
  Problem := UnicodeString(AnsiString(dlerror()));
end;

function FindSymbol(Handle: NativeUInt; const Name: AnsiString): Pointer;
begin
  Result := dlsym({$IFDEF FPC}Pointer{$ENDIF}(Handle), PAnsiChar(Name));
end;

function ProgramFolder: UnicodeString;
begin
  Result := UnicodeString(ExtractFilePath(ParamStr(0)));
end;

function NamedLibrary: UnicodeString;
begin
  Result := UnicodeString(GetEnvironmentVariable('GX_LIBRARY'));
end;

{$ENDIF}

function TGxLibrary.TryOpen(const Path: UnicodeString; var Problems: UnicodeString): Boolean;
var
  Problem: UnicodeString;
begin
  FPath := Path;
  FHandle := OpenFile(Path, Problem);
  Result := FHandle <> 0;
  if not Result then
    Problems := Problems + sLineBreak + '  ' + Problem;
end;

procedure TGxLibrary.RequireVersion(Needed: UInt32);
var
  GetVersion: function: UInt32; cdecl;
begin
  @GetVersion := Find('gx_abi_version');
  if GetVersion() < Needed then
    raise EGxLoadError.CreateFmt(
      '%s has ABI version %d, but this program needs %d. Install a newer gx.',
      [FPath, GetVersion(), Needed]);
end;

class procedure TGxLibrary.LookFirstIn(const Folder: UnicodeString);
begin
  ChosenFolder := IncludeTrailingPathDelimiter(ExpandFileName(Folder));
end;

function Candidates: TArray<UnicodeString>;

  procedure AddFolder(const Folder: UnicodeString);
  var
    Name: UnicodeString;
  begin
    for Name in FileNames do
    begin
      SetLength(Result, Length(Result) + 1);
      Result[High(Result)] := Folder + Name;
    end;
  end;

begin
  Result := nil;
  if NamedLibrary <> '' then
    Exit(TArray<UnicodeString>.Create(NamedLibrary));
  if ChosenFolder <> '' then
    AddFolder(ChosenFolder);
  AddFolder(ProgramFolder);
  AddFolder('');
end;

class function TGxLibrary.Open(AbiVersion: UInt32): TGxLibrary;
var
  Path, Problems: UnicodeString;
begin
  Result := Default(TGxLibrary);
  Problems := '';
  for Path in Candidates do
    if Result.TryOpen(Path, Problems) then
    begin
      Result.RequireVersion(AbiVersion);
      Exit;
    end;
  raise EGxLoadError.CreateFmt(
    'Cannot load the gx library. Tried:%s%sPut the 64-bit %s beside the program, ' +
    'or set GX_LIBRARY to its path.', [Problems, sLineBreak, FileNames[0]]);
end;

function TGxLibrary.Find(const Name: AnsiString): Pointer;
begin
  Result := FindSymbol(FHandle, Name);
  if Result = nil then
    raise EGxLoadError.CreateFmt('%s lacks %s, so it is not a complete gx library.', [FPath, Name]);
end;

end.
