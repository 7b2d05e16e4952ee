"""Writes the raw Pascal unit."""

import textwrap

from .model import Function, Header, HeaderError, Parameter, Struct, Type
from .text import NOTICE, WIDTH, comment, indent, lines

_NUMBERS = {
    "int32_t": "Int32",
    "uint32_t": "UInt32",
    "int64_t": "Int64",
    "uint64_t": "UInt64",
    "float": "Single",
    "double": "Double",
}

_KEYWORDS = """
    and array as asm begin case class constref constructor destructor dispinterface div downto
    end except exports file finalization finally function implementation in inherited initialization
    interface is label library mod nil not object of on operator or out packed private procedure
    program property protected public published raise record repeat resourcestring set shl shr
    strict string then threadvar to try type unit until uses var with xor
"""

# Pascal ignores case, so this constant would clash with the function gx_abi_version.
_RENAMED = {"GX_ABI_VERSION": "GX_HEADER_ABI_VERSION"}

INDENT = "  "

_HEAD = f"""\
// {NOTICE}
//
// The C ABI of gx, name for name: include/gx/gx.h has the rules. Call GxLoad first.
unit Gx.Raw;

{{$I Gx.Settings.inc}}

interface

uses
  Gx.Loader;
"""

_LOAD_DECLARATION = """\
// Loads the library and sets the variables above, unless that is done. Raises EGxLoadError.
procedure GxLoad;

implementation

var
  Loaded: Boolean;
"""

_LOAD = """\
// Threads that meet here all store the same addresses, so no lock is needed.
procedure GxLoad;
begin
  if not Loaded then
  begin
    FindFunctions(TGxLibrary.Open(GX_HEADER_ABI_VERSION));
    Loaded := True;
  end;
end;

end.
"""


def name_of(name: str) -> str:
    return f"&{name}" if name.lower() in _KEYWORDS.split() else _RENAMED.get(name, name)


def _type(type_: Type) -> str:
    if type_.base == "void":
        return "P" * (type_.pointers - 1) + "Pointer"
    base = "AnsiChar" if type_.base == "char" else _NUMBERS.get(type_.base, type_.base)
    return "P" * type_.pointers + base


def _parameter(header: Header, parameter: Parameter) -> str:
    type_, name = parameter.type, name_of(parameter.name)
    if header.is_output(type_):
        return f"out {name}: {_type(Type(type_.base))}"
    return f"{name}: {_type(type_)}"


def _routine(header: Header, lead: str, function: Function) -> list[str]:
    # Lines break between parameters alone.
    each = [_parameter(header, one).replace(" ", "~") for one in function.parameters]
    parameters = f"({'; '.join(each)})" if each else ""
    if function.result == Type("void"):
        text = f"{lead} procedure{parameters}; cdecl;"
    else:
        text = f"{lead} function{parameters}:~{_type(function.result)}; cdecl;"
    wrapped = textwrap.wrap(text, WIDTH - len(INDENT), subsequent_indent=INDENT)
    return [*comment(function.doc), *(line.replace("~", " ") for line in wrapped)]


def _record(struct: Struct) -> list[str]:
    fields: list[str] = []
    for member in struct.fields:
        array = f"array[0..{member.length - 1}] of " if member.length else ""
        fields += [*comment(member.doc), f"{name_of(member.name)}: {array}{_type(member.type)};"]
    return [*comment(struct.doc), f"{struct.name} = record", *indent(fields, INDENT), "end;", ""]


def _pointer_types(header: Header) -> list[str]:
    used = [member.type for struct in header.structs.values() for member in struct.fields]
    for function in [*header.callbacks.values(), *header.functions.values()]:
        used += [each.type for each in function.parameters if not header.is_output(each.type)]
        used.append(function.result)
    declarations = {
        f"{_type(Type(type_.base, depth))} = ^{_type(Type(type_.base, depth - 1))};": None
        for type_ in used
        if type_.base not in ("void", "char")
        for depth in range(1, type_.pointers + 1)
    }
    return list(declarations)


def _types(header: Header) -> list[str]:
    body = ["EGxLoadError = Gx.Loader.EGxLoadError;", ""]
    body += [f"{name} = {_NUMBERS[number]};" for name, number in header.aliases.items()]
    body += ["", *(f"{handle} = type Pointer;" for handle in header.handles), ""]
    body += [*_pointer_types(header), ""]
    for callback in header.callbacks.values():
        body += [*_routine(header, f"{callback.name} =", callback), ""]
    for struct in header.structs.values():
        body += _record(struct)
    return ["type", *indent(body, INDENT)]


def _constants(header: Header) -> list[str]:
    body: list[str] = []
    for constant in header.constants.values():
        body += [*comment(constant.doc), f"{name_of(constant.name)} = Int32({constant.value});"]
    return ["const", *indent(body, INDENT), ""]


def _variables(header: Header) -> list[str]:
    body: list[str] = []
    for function in header.functions.values():
        body += _routine(header, f"{function.name}:", function)
    return ["var", *indent(body, INDENT), ""]


def _find_functions(header: Header) -> list[str]:
    body = [f"@{name} := Source.Find('{name}');" for name in header.functions]
    head = "procedure FindFunctions(const Source: TGxLibrary);"
    return [head, "begin", *indent(body, INDENT), "end;", ""]


def _refuse_clashes(header: Header) -> None:
    names = [*header.constants, *header.aliases, *header.handles]
    names += [*header.callbacks, *header.structs, *header.functions]
    seen: dict[str, str] = {}
    for name in names:
        first = seen.setdefault(name_of(name).lower(), name)
        if first != name:
            raise HeaderError(f"{first} and {name} are one name in Pascal, which ignores case")


def unit(header: Header) -> str:
    _refuse_clashes(header)
    interface = [_HEAD, *_constants(header), *_types(header), *_variables(header)]
    return lines([*interface, _LOAD_DECLARATION, *_find_functions(header), _LOAD])
