#!/usr/bin/env python3
"""Runs built test programs and examples on GX_DEVICE's device, and adds up their results.

Run it from the repository's root. It needs no SDK or compiler.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

SKIPPED_EXIT_CODE = 77
TIME_LIMIT_SECONDS = 600
EXAMPLE_PREFIXES = ("c_", "cpp_", "pascal_")


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def add(self, other: "Tally") -> None:
        self.passed += other.passed
        self.failed += other.failed
        self.skipped += other.skipped

    def __str__(self) -> str:
        return f"{self.passed} passed, {self.failed} failed, {self.skipped} skipped"


def last_number(pattern: str, output: str) -> int:
    matches = re.findall(pattern, output, re.MULTILINE)
    return int(matches[-1]) if matches else 0


def read_tally(output: str) -> Tally | None:
    """Reads the summary of GoogleTest, xUnit or the Pascal runner. An example has none."""
    if "[  PASSED  ]" in output:
        ran = last_number(r"^\[=+\] (\d+) tests? from", output)
        passed = last_number(r"^\[  PASSED  \] (\d+) test", output)
        skipped = last_number(r"^\[  SKIPPED \] (\d+) test", output)
        return Tally(passed, ran - passed - skipped, skipped)
    if found := re.search(r"Total: (\d+), Errors: \d+, Failed: (\d+), Skipped: (\d+)", output):
        total, failed, skipped = map(int, found.groups())
        return Tally(total - failed - skipped, failed, skipped)
    if found := re.search(r"^(\d+) passed, (\d+) failed, (\d+) skipped", output, re.MULTILINE):
        return Tally(*map(int, found.groups()))
    return None


def skip_reasons(output: str) -> list[str]:
    on_next_line = r"(?:: Skipped|\[SKIP\])\r?\n\s*(.+)"
    on_same_line = r"^(?:Skipped:?|SKIPPED \S+) (.+)"
    found = re.findall(f"{on_next_line}|{on_same_line}", output, re.MULTILINE)
    return sorted({(after or beside).strip() for after, beside in found})


def run(name: str, command: list[str]) -> Tally:
    started = time.monotonic()
    result = subprocess.run(
        ["timeout", str(TIME_LIMIT_SECONDS), *command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        env={**os.environ, "GTEST_BRIEF": "1", "NO_COLOR": "1"},
        check=False,
    )
    tally = read_tally(result.stdout)
    if result.returncode == SKIPPED_EXIT_CODE:
        tally = Tally(skipped=1)
    elif result.returncode != 0:
        print(result.stdout[-6000:])
        tally = tally or Tally()
        tally.failed = max(tally.failed, 1)
    elif tally is None:
        tally = Tally(passed=1)
    print(f"  {name:<22} {tally} ({time.monotonic() - started:.1f} s)", flush=True)
    for reason in skip_reasons(result.stdout):
        print(f"      skipped: {reason}")
    return tally


def find_programs(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    programs = [
        file
        for file in sorted(path.iterdir())
        if file.is_file()
        and file.suffix in ("", ".exe")
        and (file.stem.endswith("_tests") or file.name.startswith(EXAMPLE_PREFIXES))
        and file.stem != "pascal_launch"  # A benchmark.
    ]
    if not programs:
        sys.exit(f"{path} holds no tests or examples. Build them first.")
    return programs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--through", help="a command that runs each program, such as wine")
    arguments = parser.parse_args()

    total = Tally()
    for path in arguments.paths:
        for program in find_programs(path):
            launcher = ["dotnet"] if program.suffix == ".dll" else (arguments.through or "").split()
            total.add(run(program.name, [*launcher, str(program.resolve())]))
    print(f"suite: {total}")
    if tally_file := os.environ.get("GX_TALLY"):
        with open(tally_file, "a", encoding="utf-8") as file:
            print(total.passed, total.failed, total.skipped, file=file)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
