"""Writes the raw C# and Pascal layers, their layout tests and the list of exports, from gx.h."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import (
    csharp,
    csharp_families,
    exports,
    layout_tests,
    pascal,
    pascal_packages,
    pascal_vectors,
)
from .model import Header, HeaderError
from .parser import parse, read_header

ROOT = Path(__file__).resolve().parents[3]
HEADER = "include/gx/gx.h"


def outputs(header: Header) -> dict[str, str]:
    """The text of every generated file, by its path in the repository."""
    units = sorted(file.stem for file in (ROOT / "bindings/pascal/src").glob("*.pas"))
    return {
        "capi/exports.map": exports.version_script(header),
        "bindings/csharp/Gx/Generated/Types.g.cs": csharp.types(header),
        "bindings/csharp/Gx/Generated/Exports.g.cs": csharp.exports(header),
        "bindings/csharp/Gx/Generated/Functions.g.cs": csharp.functions(header),
        "bindings/csharp/Gx/Generated/Vectors.g.cs": csharp_families.vectors(),
        "bindings/csharp/Gx/Generated/Launches.g.cs": csharp_families.launches(),
        "bindings/csharp/Gx.Tests/AbiLayoutTests.g.cs": layout_tests.in_csharp(header),
        "bindings/pascal/src/Gx.Raw.pas": pascal.unit(header),
        "bindings/pascal/src/Gx.Vectors.pas": pascal_vectors.unit(),
        "bindings/pascal/src/Gx.Vectors.inc": pascal_vectors.aliases(),
        "bindings/pascal/gxruntime.lpk": pascal_packages.for_lazarus(units),
        "bindings/pascal/GxRuntime.dpk": pascal_packages.for_delphi(units),
        "tests/layout/layout.c": layout_tests.in_c(header),
        "tests/layout/layout.pas": layout_tests.in_pascal(header),
    }


def _is_current(path: Path, text: str) -> bool:
    return path.is_file() and path.read_text(encoding="utf-8") == text


def main(arguments: Sequence[str] | None = None, root: Path = ROOT) -> int:
    """Returns 0, 1 if --check found a stale file, or 2 if the header cannot be used."""
    options = argparse.ArgumentParser(prog="python3 tools/generate", description=__doc__)
    options.add_argument("--check", action="store_true", help="write nothing; fail if out of date")
    check = options.parse_args(arguments).check
    try:
        files = outputs(parse(read_header(root / HEADER)))
    except (HeaderError, OSError) as error:
        print(f"{HEADER}: {error}", file=sys.stderr)
        return 2

    stale = [name for name, text in files.items() if not _is_current(root / name, text)]
    for name in stale:
        if check:
            print(f"{name} is out of date: run {options.prog}", file=sys.stderr)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(files[name], encoding="utf-8", newline="\n")
            print(f"Wrote {name}")
    return 1 if check and stale else 0
