"""Writes the linker's version script, which gives each function the version that added it."""

from .model import Header


def version_script(header: Header) -> str:
    text = "/* Written by tools/generate from gx.h. Do not edit. */\n"
    for version in sorted({function.since for function in header.functions.values()}):
        names = [each.name for each in header.functions.values() if each.since == version]
        text += f"GX_{version} {{\n  global:\n"
        text += "".join(f"    {name};\n" for name in sorted(names))
        text += "  local: *;\n};\n" if version == 1 else f"}} GX_{version - 1};\n"
    return text
