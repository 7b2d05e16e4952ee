#!/usr/bin/env python3
"""Checks that includes go down only, and never in a circle."""

import graphlib
import re
import sys
from pathlib import Path, PurePosixPath

# From the bottom up. A file may include from its own folder, and from those before it.
LAYERS = [
    "base",
    "platform",
    "driver",
    "ptx",
    "reflect",
    "cpu/runtime",
    "cpu/program",
    "cpu/machine",
    "cpu/codegen",
    "cpu/builtins",
    "cpu/isa",
    "cpu/checks",
    "cpu/loader",
    "cpu/table",
    "cpu",
    "compiler/source",
    "compiler/reader",
    "compiler/formats",
    "compiler/nvrtc",
    "compiler/host_code",
    "compiler",
    "transfer/staging",
    "transfer/packing",
    "core/order",
    "core/device",
    "core/modules",
    "core/arguments",
    "core/images",
    "core/streams",
    "core/operations",
    "core/buffers",
    "algorithms",
    "libraries",
]


def layer_of(file: PurePosixPath) -> str | None:
    return next((str(folder) for folder in file.parents if str(folder) in LAYERS), None)


def read_includes(root: Path) -> dict[PurePosixPath, list[PurePosixPath]]:
    """What each file under `root` includes from there."""
    texts = {
        PurePosixPath(file.relative_to(root)): file.read_text(encoding="utf-8")
        for file in sorted(root.rglob("*.?pp"))
    }
    return {
        file: [
            PurePosixPath(name)
            for name in re.findall(r'^#include "(.+)"', text, re.MULTILINE)
            if PurePosixPath(name) in texts
        ]
        for file, text in texts.items()
    }


def find_problems(includes: dict[PurePosixPath, list[PurePosixPath]]) -> list[str]:
    problems = []
    for file, headers in includes.items():
        layer = layer_of(file)
        if layer is None:
            problems.append(f"{file} is in none of the layers that {Path(__file__).name} lists.")
            continue
        above = LAYERS[LAYERS.index(layer) + 1 :]
        problems += [
            f"{file} includes {header}, which is in a layer above it."
            for header in headers
            if layer_of(header) in above
        ]
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as cycle:
        problems.append(f"These include each other: {', '.join(map(str, cycle.args[1]))}")
    return problems


def main() -> int:
    problems = find_problems(read_includes(Path(sys.argv[1] if sys.argv[1:] else "src")))
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
