"""Writes CUDA's vector types for Pascal."""

from .text import NOTICE, lines

# The start of the name, and the components' type.
_NUMBERS = {
    "Char": "Int8",
    "UChar": "UInt8",
    "Short": "Int16",
    "UShort": "UInt16",
    "Int": "Int32",
    "UInt": "UInt32",
    "Long": "Int64",
    "ULong": "UInt64",
    "Float": "Single",
    "Double": "Double",
}

_VECTORS = [
    (f"TGx{name}{len(components)}", number, components)
    for name, number in _NUMBERS.items()
    for components in ("XY", "XYZ", "XYZW")
]


def unit() -> str:
    types = []
    constructors = []
    for name, number, components in _VECTORS:
        create = f"Create({', '.join(f'A{component}' for component in components)}: {number});"
        fields = f"{', '.join(components)}: {number};"
        types += [f"  {name} = record", f"    {fields}", f"    constructor {create}", "  end;", ""]
        assignments = [f"  {component} := A{component};" for component in components]
        constructors += [f"constructor {name}.{create}", "begin", *assignments, "end;", ""]
    head = [
        f"// {NOTICE}",
        "//",
        "// CUDA's vector types. TGxLong2 and its kin are longlong2 and its kin.",
        "unit Gx.Vectors;",
        "",
        "{$I Gx.Settings.inc}",
        "",
    ]
    return lines(
        [*head, "interface", "", "type", *types, "implementation", "", *constructors, "end."]
    )


def aliases() -> str:
    """The declarations by which the unit Gx passes the types on."""
    return lines([f"// {NOTICE}", *(f"{name} = Gx.Vectors.{name};" for name, _, _ in _VECTORS)])
