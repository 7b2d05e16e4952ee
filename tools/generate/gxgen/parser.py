"""Parses the small dialect of C that gx.h is written in, and stops at anything else."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from .model import (
    NUMBER_SIZES,
    POINTER_SIZE,
    Constant,
    Field,
    Function,
    Header,
    HeaderError,
    Parameter,
    Struct,
    Type,
)

_COMMENT_TEXT = r"(?:(?!\*/).)*"
_DOC = rf"(?:/\*\*(?!<)(?P<doc>{_COMMENT_TEXT})\*/\s*)?"
_TRAILING_DOC = rf"(?:\s*/\*\*<(?P<trailing>{_COMMENT_TEXT})\*/)?"
_TYPE = r"(?P<type>[\w\s*]+?[\s*])"
_PARAMETERS = r"\((?P<parameters>[^()]*)\);"


def _declaration(pattern: str) -> re.Pattern[str]:
    return re.compile(_DOC + pattern + _TRAILING_DOC, re.DOTALL)


_CONSTANT = _declaration(r"#define (?P<name>GX_\w+) +(?P<value>0|[1-9]\d*)(?= *(?:\n|/\*))")
_HANDLE = _declaration(r"typedef struct (?P<name>gx_\w+)_t\* (?P=name);")
_ALIAS = _declaration(r"typedef (?P<number>\w+) (?P<name>gx_\w+);")
_CALLBACK = _declaration(rf"typedef {_TYPE}\(\*(?P<name>gx_\w+)\){_PARAMETERS}")
_STRUCT = _declaration(r"typedef struct (?P<name>gx_\w+) \{(?P<body>.*?)\n\} (?P=name);")
_FUNCTION = _declaration(rf"GX_API\((?P<since>\d+)\)\s+{_TYPE}(?P<name>gx_\w+){_PARAMETERS}")
_FIELD = _declaration(rf"{_TYPE}(?P<name>\w+)(?:\[(?P<length>[1-9]\d*)\])?;")
_PARAMETER = re.compile(rf"{_TYPE}(?P<name>\w+)")
_TYPE_PARTS = re.compile(
    r"(?P<const>const\s+)?(?P<struct>struct\s+)?(?P<base>\w+)(?P<stars>(?:\s*\*(?:\s*const)?)*)"
)
_SPACE = re.compile(rf"(?:\s+|/\*(?!\*){_COMMENT_TEXT}\*/)*", re.DOTALL)
_LINE_MARK = re.compile(r'#line (?P<line>\d+) "(?P<file>[^"]+)"\n')
_BOILERPLATE = re.compile(
    r"#ifndef GX_GX_H\n#define GX_GX_H\n"
    r"|#include <stdint\.h>\n"
    rf"|{_LINE_MARK.pattern}"
    r"|#if [^\n]*\n(?:#define GX_API\(since\) [^\n]*\n|#elif [^\n]*\n|#else\n)+#endif\n"
    r'|#ifdef __cplusplus\n(?:extern "C" \{|\})\n#endif\n'
    r"|#endif\s*\Z"
)


def read_header(path: Path) -> str:
    """The text of gx.h with its parts in place, and #line marks that say where each is from."""
    text = ""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if part := re.fullmatch(r'#include "(.+)"', line):
            text += f'#line 1 "{part[1]}"\n'
            text += (path.parent / part[1]).read_text(encoding="utf-8")
            text += f'#line {number + 1} "{path.name}"\n'
        else:
            text += f"{line}\n"
    return text


def parse(text: str) -> Header:
    """Reads the text of gx.h. A HeaderError gives the line of whatever is not understood."""
    return _Parser(text).parse()


def _doc(match: re.Match[str]) -> str:
    text = match["doc"] or match["trailing"] or ""
    return " ".join(re.sub(r"\n\s*\*", " ", text).split())


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0
        self._header = Header()
        self._names: set[str] = set()

    def parse(self) -> Header:
        while self._skip_space() < len(self._text):
            self._read_declaration()
        self._check_whole()
        return self._header

    def _error(self, problem: str) -> HeaderError:
        before = self._text[: self._position]
        marks = list(_LINE_MARK.finditer(before))
        start, first_line = (marks[-1].end(), int(marks[-1]["line"])) if marks else (0, 1)
        line = first_line + before.count("\n", start)
        file = f" of {marks[-1]['file']}" if marks else ""
        return HeaderError(f"line {line}{file}: {problem}")

    def _unknown(self) -> HeaderError:
        rest = re.sub(_DOC, "", self._text[self._position :], count=1, flags=re.DOTALL)
        first_line = rest.partition("\n")[0]
        return self._error(f"this is not in the header's dialect: {first_line}")

    def _skip_space(self) -> int:
        if space := _SPACE.match(self._text, self._position):
            self._position = space.end()
        return self._position

    def _read_declaration(self) -> None:
        if boilerplate := _BOILERPLATE.match(self._text, self._position):
            self._position = boilerplate.end()
            return
        readers: list[tuple[re.Pattern[str], Callable[[re.Match[str]], None]]] = [
            (_CONSTANT, self._add_constant),
            (_HANDLE, self._add_handle),
            (_ALIAS, self._add_alias),
            (_CALLBACK, self._add_callback),
            (_STRUCT, self._add_struct),
            (_FUNCTION, self._add_function),
        ]
        for pattern, add in readers:
            if match := pattern.match(self._text, self._position):
                self._claim(match["name"])
                add(match)
                self._position = match.end()
                return
        raise self._unknown()

    def _claim(self, name: str) -> None:
        if name in self._names:
            raise self._error(f"{name} is declared twice")
        self._names.add(name)

    def _add_constant(self, match: re.Match[str]) -> None:
        name, value = match["name"], int(match["value"])
        if value >= 2**31:
            raise self._error(f"{name} does not fit a signed 32-bit integer")
        self._header.constants[name] = Constant(name, value, _doc(match))

    def _add_handle(self, match: re.Match[str]) -> None:
        self._header.handles.append(match["name"])

    def _add_alias(self, match: re.Match[str]) -> None:
        if match["number"] not in NUMBER_SIZES:
            raise self._error(f"{match['number']} is not a number of fixed width")
        self._header.aliases[match["name"]] = match["number"]

    def _add_callback(self, match: re.Match[str]) -> None:
        self._header.callbacks[match["name"]] = self._function(match, since=0)

    def _add_function(self, match: re.Match[str]) -> None:
        self._header.functions[match["name"]] = self._function(match, int(match["since"]))

    def _function(self, match: re.Match[str], since: int) -> Function:
        returns_nothing = match["type"].strip() == "void"
        result = Type("void") if returns_nothing else self._type(match["type"])
        texts = [] if match["parameters"] == "void" else match["parameters"].split(",")
        parameters = tuple(self._parameter(text.strip()) for text in texts)
        return Function(match["name"], result, parameters, since, _doc(match))

    def _parameter(self, text: str) -> Parameter:
        match = _PARAMETER.fullmatch(text)
        if not match:
            raise self._error(f"'{text}' is not a type followed by a name")
        return Parameter(match["name"], self._type(match["type"]))

    def _add_struct(self, match: re.Match[str]) -> None:
        fields: list[Field] = []
        size = 0
        alignment = 1
        self._position = match.start("body")
        while self._skip_space() < match.end("body"):
            member = self._field(offset=size)
            fields.append(member)
            size += member.size
            alignment = max(alignment, self._size(member.type))
        name = match["name"]
        if size == 0 or size % alignment != 0:
            raise self._error(f"{name} is empty or ends in padding: add a reserved field")
        self._header.structs[name] = Struct(name, tuple(fields), size, _doc(match))

    def _field(self, offset: int) -> Field:
        match = _FIELD.match(self._text, self._position)
        if not match:
            raise self._unknown()
        type_ = self._type(match["type"])
        size = self._size(type_)
        member = Field(match["name"], type_, 0, offset, size, _doc(match))
        if offset % size != 0:
            raise self._error(f"padding comes before '{member.name}': add a reserved field")
        if match["length"]:
            if type_.pointers or not self._header.is_number(type_.base):
                raise self._error(f"the array '{member.name}' must hold numbers")
            length = int(match["length"])
            member = replace(member, length=length, size=size * length)
        self._position = match.end()
        return member

    def _size(self, type_: Type) -> int:
        if type_.pointers or not self._header.is_number(type_.base):
            return POINTER_SIZE
        return NUMBER_SIZES[self._header.aliases.get(type_.base, type_.base)]

    def _type(self, text: str) -> Type:
        parts = _TYPE_PARTS.fullmatch(text.strip())
        if not parts:
            raise self._error(f"the type '{text.strip()}' is not known")
        header = self._header
        type_ = Type(parts["base"], parts["stars"].count("*"), bool(parts["const"]))
        base = type_.base
        if type_.pointers > 2:
            raise self._error(f"the type '{text.strip()}' has more than two levels of pointer")
        if header.is_number(base) or base in header.handles or base in header.callbacks:
            return type_
        if not (parts["struct"] or base in header.structs or base in ("void", "char")):
            raise self._error(f"the type '{base}' is not known")
        if type_.pointers == 0:
            raise self._error(f"'{base}' can only be used through a pointer")
        if parts["struct"] and f"typedef struct {base} {{" not in self._text:
            raise self._error(f"struct {base} is never defined")
        return type_

    def _check_whole(self) -> None:
        version = self._header.constants.get("GX_ABI_VERSION")
        if not version:
            raise HeaderError("GX_ABI_VERSION is not defined")
        for function in self._header.functions.values():
            if not 1 <= function.since <= version.value:
                raise HeaderError(
                    f"{function.name} is marked as since version {function.since}, "
                    f"but GX_ABI_VERSION is {version.value}"
                )
        for handle in self._header.handles:
            self._header.release_function(handle)
