"""Writes one test in C, C# and Pascal: each compiler must give the same sizes and offsets."""

from . import csharp, pascal
from .model import Header
from .text import NOTICE, camel_case, indent, lines

_C_HEAD = f"""\
/* {NOTICE} */
/* clang-format off */
#include <gx/gx.h>
#include <stddef.h>

/* A wrong size or offset gives an array a negative length, so this file does not compile. */
/* NOLINTBEGIN(bugprone-sizeof-expression): the size of a pointer field is what is meant. */
#define SIZE(type, size) typedef char size_of_##type[sizeof(type) == (size) ? 1 : -1]
#define FIELD(type, field, offset, size) typedef char place_of_##type##_##field \\
    [offsetof(type, field) == (offset) && sizeof(((type*)0)->field) == (size) ? 1 : -1]
"""

_PASCAL_HEAD = f"""\
// {NOTICE}
program Layout;

{{$IFDEF FPC}}{{$MODE DELPHI}}{{$ENDIF}}

uses
  Gx.Raw;

procedure Expect(const What: string; Actual, Expected: NativeUInt);
begin
  if Actual <> Expected then
  begin
    WriteLn(What, ' is ', Actual, ' in Pascal, but ', Expected, ' in C.');
    ExitCode := 1;
  end;
end;
"""


def in_c(header: Header) -> str:
    body = [_C_HEAD]
    for struct in header.structs.values():
        body.append(f"SIZE({struct.name}, {struct.size});")
        for member in struct.fields:
            body.append(f"FIELD({struct.name}, {member.name}, {member.offset}, {member.size});")
        body.append("")
    return lines([*body, "/* NOLINTEND(bugprone-sizeof-expression) */"])


def in_csharp(header: Header) -> str:
    tests = []
    for struct in header.structs.values():
        body = [f"{struct.name} value;", f"Assert.Equal({struct.size}, sizeof({struct.name}));"]
        for member in struct.fields:
            address = ("" if member.length else "&") + f"value.{csharp.name_of(member.name)}"
            body.append(f"Assert.Equal({member.offset}, (byte*){address} - (byte*)&value);")
        tests += ["[Fact]", *csharp.block(f"public void {camel_case(struct.name)}IsAsInC()", body)]
    suite = csharp.block("public sealed unsafe class AbiLayoutTests", tests)
    return csharp.source_file("Gx.Tests", suite, ("Gx.Native", "Xunit"))


def in_pascal(header: Header) -> str:
    variables = []
    checks = []
    for struct in header.structs.values():
        value = f"A{camel_case(struct.name)}"
        variables.append(f"{value}: {struct.name};")
        checks.append(f"Expect('The size of {struct.name}', SizeOf({value}), {struct.size});")
        for member in struct.fields:
            what = f"{struct.name}.{member.name}"
            field = f"{value}.{pascal.name_of(member.name)}"
            offset = f"PAnsiChar(@{field}) - PAnsiChar(@{value})"
            checks.append(f"Expect('The offset of {what}', {offset}, {member.offset});")
            checks.append(f"Expect('The size of {what}', SizeOf({field}), {member.size});")
    declarations = ["var", *indent(variables, pascal.INDENT)]
    return lines([_PASCAL_HEAD, *declarations, "begin", *indent(checks, pascal.INDENT), "end."])
