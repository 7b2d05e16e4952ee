#!/usr/bin/env python3
"""Compares the C ABI with its committed baseline, and allows only additions.

abidiff compares the functions and types. It reads them from a stub that is compiled from gx.h with
debug information, so the real library needs none. That library gives the list of exports.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tools/generate"))

from gxgen.model import Header
from gxgen.parser import parse, read_header

HEADER = Path("include/gx/gx.h")
TYPES_BASELINE = Path("tests/abi/baseline.abi")
FACTS_BASELINE = Path("tests/abi/baseline.txt")

# Callers state the size of a struct that starts with struct_size, and only gx makes these two.
# Any other may be an array's element, so it can never grow.
MADE_BY_GX = {"gx_layout", "gx_signature", "gx_variable"}
LEADING_COMMENT = r"(^ */\*\* ((?!\*/)[^}])*\*/\n)?"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def may_grow(header: Header, name: str) -> bool:
    return name in MADE_BY_GX or header.structs[name].fields[0].name == "struct_size"


def list_facts(header: Header) -> set[str]:
    """What abidiff cannot see, and the layouts that say where a grown struct used to end."""
    facts = {f"constant {each.name} {each.value}" for each in header.constants.values()}
    facts.remove(f"constant GX_ABI_VERSION {header.constants['GX_ABI_VERSION'].value}")
    for struct in header.structs.values():
        facts.add(f"struct {struct.name} {struct.size}")
        facts |= {f"field {struct.name} {each.name} {each.offset}" for each in struct.fields}
    return facts


def list_exports(library: Path) -> set[str]:
    symbols = output_of("nm", "--dynamic", "--defined-only", "--with-symbol-versions", library)
    soname = re.findall(r"SONAME\s+(\S+)", output_of("objdump", "--private-headers", library))
    rows = (line.split() for line in symbols.splitlines())
    exports = {f"export {name}" for _, kind, name in rows if kind != "A"}
    return exports | {f"soname {name}" for name in soname}


def cut_to_baseline(text: str, baseline: set[str]) -> str:
    """The header without the fields that were rightly added past the end of a struct."""
    header = parse(text)
    for fact in baseline:
        kind, name, *rest = fact.split()
        if kind == "struct" and name in header.structs and may_grow(header, name):
            for field in header.structs[name].fields:
                if field.offset >= int(rest[0]):
                    line = rf"^[^;\n]* {field.name}(\[\d+\])?;.*"
                    place = rf"(struct {name} \{{[^}}]*?){LEADING_COMMENT}{line}"
                    text = re.sub(place, r"\1", text, count=1, flags=re.MULTILINE)
    return text


def build_stub(text: str, folder: Path) -> Path:
    """Makes a library in which each function of the header has an empty body."""
    source = folder / "stub.c"
    source.write_text(re.sub(r"^(GX_API\([^;]*);", r"\1 {}", text, flags=re.MULTILINE), "utf-8")
    output_of("cc", "-g", "-w", "-shared", "-fPIC", "-nostdlib", source, "-o", folder / "stub.so")
    return folder / "stub.so"


def compare_types(text: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-added-syms", "--no-default-suppression", "--leaf-changes-only"]
        command = ["abidiff", *options, str(TYPES_BASELINE), str(build_stub(text, Path(folder)))]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    return [f"abidiff: {result.stdout}{result.stderr}"] if result.returncode != 0 else []


def find_problems(text: str, exports: set[str]) -> list[str]:
    baseline = set(FACTS_BASELINE.read_text(encoding="utf-8").splitlines())
    old_part = cut_to_baseline(text, baseline)
    lost = baseline - list_facts(parse(old_part)) - exports
    exported = {re.split("[ @]", each)[1] for each in exports if each.startswith("export ")}
    unmatched = exported ^ set(parse(text).functions)
    return [
        *(f"No longer true: {fact}" for fact in sorted(lost)),
        *(f"In only one of gx.h and the library: {name}" for name in sorted(unmatched)),
        *compare_types(old_part),
    ]


def write_baseline(text: str, exports: set[str]) -> None:
    facts = sorted(list_facts(parse(text)) | exports)
    FACTS_BASELINE.write_text("".join(f"{fact}\n" for fact in facts), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        options = ["--no-corpus-path", "--no-comp-dir-path", "--no-show-locs", "--short-locs"]
        types = output_of(
            "abidw", *options, "--type-id-style", "hash", build_stub(text, Path(folder))
        )
    TYPES_BASELINE.write_text(types, encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the built libgx.so")
    parser.add_argument("--update", action="store_true", help="add what is new to the baseline")
    arguments = parser.parse_args()

    text = read_header(HEADER)
    exports = list_exports(arguments.library)
    is_first = arguments.update and not FACTS_BASELINE.exists()
    if problems := [] if is_first else find_problems(text, exports):
        print(*problems, "The ABI may only grow. Undo these changes.", sep="\n")
        return 1
    if arguments.update:
        write_baseline(text, exports)
    return 0


if __name__ == "__main__":
    sys.exit(main())
