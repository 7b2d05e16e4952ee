// Posix.Dlfcn, whose handles are numbers.
unit DelphiDlfcn;

{$MODE DELPHI}

interface

const
  RTLD_NOW = 2;

function dlopen(Filename: PAnsiChar; Flag: Integer): NativeUInt; cdecl; external 'dl';
function dlsym(Handle: NativeUInt; Symbol: PAnsiChar): Pointer; cdecl; external 'dl';
function dlerror: PAnsiChar; cdecl; external 'dl';

implementation

end.
