"""Writes the C# declarations that come in families: vector types and launch overloads."""

from .csharp import INDENT, block, source_file

MOST_ARGUMENTS = 16

# The start of the C# name, the start of CUDA's, and the components' type.
_VECTORS = [
    ("Char", "char", "sbyte"),
    ("UChar", "uchar", "byte"),
    ("Short", "short", "short"),
    ("UShort", "ushort", "ushort"),
    ("Int", "int", "int"),
    ("UInt", "uint", "uint"),
    ("Long", "longlong", "long"),
    ("ULong", "ulonglong", "ulong"),
    ("Float", "float", "float"),
    ("Double", "double", "double"),
]


def _vector(name: str, cuda_name: str, number: str, components: str) -> list[str]:
    fields = []
    for component in components:
        fields.append(f"/// <summary>The {component.lower()} component.</summary>")
        fields.append(f"public {number} {component} = {component};")
    parameters = ", ".join(f"{number} {component}" for component in components)
    return [
        f"/// <summary>CUDA's <c>{cuda_name}{len(components)}</c>.</summary>",
        *block(f"public record struct {name}{len(components)}({parameters})", fields),
    ]


def vectors() -> str:
    body = []
    for name, cuda_name, number in _VECTORS:
        for components in ("XY", "XYZ", "XYZW"):
            body += _vector(name, cuda_name, number, components)
    return source_file("Gx", body)


def _launch(count: int) -> list[str]:
    numbers = range(1, count + 1)
    types = ", ".join(f"T{n}" for n in numbers)
    parameters = ", ".join(f"T{n} arg{n}" for n in numbers)
    described = f"\n{INDENT}&& ".join(
        f"Arguments.TryDescribe(ref arg{n}, values + {n - 1}, ref room)" for n in numbers
    )
    direct = [f"LaunchValues(grid, values, {count});"]
    direct += [f"Arguments.KeepAlive(ref arg{n});" for n in numbers]
    boxed = ", ".join(f"arg{n}" for n in numbers)
    body = [
        f"gx_value* values = stackalloc gx_value[{count} + ValueRoom.Capacity];",
        f"var room = new ValueRoom(values + {count});",
        *block(f"if ({described})", direct)[:-1],
        *block("else", [f"Launch(grid, new object?[] {{ {boxed} }});"]),
    ]
    return [
        '/// <inheritdoc cref="Launch(in Grid)"/>',
        *block(f"public void Launch<{types}>(in Grid grid, {parameters})", body),
    ]


def launches() -> str:
    methods = [line for count in range(1, MOST_ARGUMENTS + 1) for line in _launch(count)]
    return source_file(
        "Gx", block("public sealed unsafe partial class Kernel", methods), ("Gx.Native",)
    )
