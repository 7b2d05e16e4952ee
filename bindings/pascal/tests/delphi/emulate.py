#!/usr/bin/env python3
"""Builds a Pascal program with Free Pascal taking the Delphi branches of gx's units.

The sources are copied and changed on the way: FPC is undefined, strings are UTF-16, the project's
options are hostile, a unit name with no scope is not found, and the units in this folder stand in
for Delphi's. It is still Free Pascal's parser, generics and code.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE_SUFFIXES = {".pas", ".dpr", ".inc"}

AS_DELPHI = "{$MODE DELPHIUNICODE}{$UNDEF FPC}{$UNDEF UNIX}"
HOSTILE_OPTIONS = "{$T+}{$B+}{$R+}{$Q+}{$A1}{$Z4}{$J-}"

# Delphi's units, and what takes their places. Any other is not found.
UNITS = {
    "System.Classes": "Classes",
    "System.Generics.Collections": "Generics.Collections",
    "System.Math": "Math",
    "System.Rtti": "DelphiRtti",
    "System.SyncObjs": "SyncObjs",
    "System.SysUtils": "SysUtils",
    "System.TypInfo": "DelphiTypInfo",
    "Posix.Dlfcn": "DelphiDlfcn",
    "Winapi.Windows": "Windows",
}

COMMENT = re.compile(r"//.*|\{[^}]*\}")
USES = re.compile(r"^uses\b[^;]*;", re.MULTILINE)
UNIT_NAME = re.compile(r"//.*|\{[^}]*\}|[\w.]+")
RECORD = re.compile(r"(\w+)(?:<[^>]*>)? = (?:packed )?record\b(.*?)\bend;", re.DOTALL)
ROUTINE = re.compile(r"\b(?:function|procedure|constructor|operator|property)\b[^;(]*(\([^)]*\))?")
EXPLICIT_ENUMERATION = re.compile(r"(\w+) = \([\w\s,]*=")


def with_scopes_checked(text: str, own_units: set[str]) -> str:
    """Renames each unit that `text` uses, so that only those which Delphi would find are found."""

    def rename(word: re.Match[str]) -> str:
        name = word[0]
        is_kept = name == "uses" or name[0] in "{/" or name.lower() in own_units
        return name if is_kept else UNITS.get(name, f"UnknownToDelphi_{name.replace('.', '_')}")

    text = USES.sub(lambda clause: UNIT_NAME.sub(rename, clause[0]), text)
    for scoped, stand_in in UNITS.items():
        text = text.replace(f"{scoped}.", f"{stand_in}.")
    return text


def with_delphi_system(text: str) -> str:
    """Puts DelphiSystem before every other unit, as System is. Lines keep their numbers."""
    first = re.search(r"^(uses|implementation)\b", text, re.MULTILINE)
    if first and first[1] == "uses":
        return f"{text[: first.end()]} DelphiSystem,{text[first.end() :]}"
    return text.replace("\ninterface\n", "\ninterface uses DelphiSystem;\n", 1)


def as_delphi(file: Path, own_units: set[str]) -> str:
    text = with_scopes_checked(file.read_text(encoding="utf-8"), own_units)
    if file.suffix == ".inc":
        return text
    return AS_DELPHI + HOSTILE_OPTIONS + with_delphi_system(text)


def as_client(file: Path) -> str:
    """A test that needs Free Pascal's own library gets only Delphi's strings."""
    return file.read_text(encoding="utf-8").replace("{$MODE DELPHI}", "{$MODE DELPHIUNICODE}")


def field_names(body: str) -> Iterator[str]:
    body = ROUTINE.sub("~", body)
    body = re.sub(r"\bcase\s+(\w+\s*:)?[^;]*?\bof\b", lambda tag: f"{tag[1] or ''};", body)
    body = re.sub(r"[\w, ]+:\s*\(|(?<!&)\b(?:strict|private|public|type|var)\b", ";", body)
    for declaration in body.split(";"):
        if found := re.match(r"\s*([\w&,\s]+):", declaration):
            yield from re.findall(r"\w+", found[1])


def declarations(texts: list[str]) -> str:
    """A unit that has what Delphi's RTTI tells and Free Pascal's does not."""
    text = COMMENT.sub("", "\n".join(texts))
    records = {" ".join([name, *field_names(body)]) for name, body in RECORD.findall(text)}
    entries = ",\n".join(f"'{record}'" for record in sorted(records))
    enumerations = " ".join(EXPLICIT_ENUMERATION.findall(text))
    return (
        "unit Declarations; {$MODE DELPHI} interface const\n"
        f"RecordFields: array[1..{len(records)}] of string = (\n{entries});\n"
        f"ExplicitEnumerations = ' {enumerations} ';\nimplementation end.\n"
    )


def sources_in(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.iterdir()) if file.suffix in SOURCE_SUFFIXES]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--units", type=Path, default=HERE.parents[1] / "src", help="gx's units")
    parser.add_argument("--out", type=Path, required=True, help="a folder for the results")
    parser.add_argument("--fpc", action="append", default=[], help="a flag for the compiler")
    parser.add_argument("programs", type=Path, nargs="+", help="each becomes delphi_NAME")
    arguments = parser.parse_args()

    folders = {arguments.units, *(program.parent for program in arguments.programs)}
    files = [file for folder in sorted(folders) for file in sources_in(folder)]
    own_units = {file.stem.lower() for file in files}
    texts = {
        file.name: as_client(file)
        if file.parent.resolve() == HERE.parent
        else as_delphi(file, own_units)
        for file in files
    }
    texts["Declarations.pas"] = declarations(list(texts.values()))
    work = arguments.out / "delphi-sources"
    work.mkdir(parents=True, exist_ok=True)
    for stale in work.iterdir():
        stale.unlink()
    for name, text in texts.items():
        (work / name).write_text(text, encoding="utf-8")
    for resource in (each for folder in folders for each in folder.glob("*.res")):
        (work / resource.name).write_bytes(resource.read_bytes())

    suffix = ".exe" if "-Twin64" in arguments.fpc else ""
    flags = ["-l-", "-v0e", "-gh", "-dDELPHI_STAND_IN", f"-Fu{HERE}", f"-FU{work}", *arguments.fpc]
    for program in arguments.programs:
        output = [f"-FE{arguments.out}", f"-odelphi_{program.stem}{suffix}"]
        if subprocess.run(["fpc", *flags, *output, work / program.name], check=False).returncode:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
