#!/usr/bin/env python3
"""Runs built test programs and examples on GX_DEVICE's device, and adds up their results.

Run it from the repository's root. It needs no SDK or compiler.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

SKIPPED_EXIT_CODE = 77
TIME_LIMIT_SECONDS = 600
SHOWN_CHARACTERS = 6000
EXAMPLE_PREFIXES = ("c_", "cpp_", "pascal_", "delphi_")


@dataclass
class Tally:
    passed: int = 0
    failed: int = 0
    skipped: int = 0
    failures: list[str] = field(default_factory=list)
    skip_reasons: set[str] = field(default_factory=set)

    def add(self, other: "Tally") -> None:
        self.passed += other.passed
        self.failed += other.failed
        self.skipped += other.skipped

    def count(self, failure: str | None, skip_reason: str | None) -> None:
        if failure is not None:
            self.failed += 1
            self.failures.append(failure[:SHOWN_CHARACTERS])
        elif skip_reason is not None:
            self.skipped += 1
            self.skip_reasons.add(skip_reason.strip().rpartition("\n")[2])
        else:
            self.passed += 1

    def __str__(self) -> str:
        return f"{self.passed} passed, {self.failed} failed, {self.skipped} skipped"


def text_of(problem: ElementTree.Element) -> str:
    """GoogleTest repeats the message in the text, where xUnit has only the stack."""
    message, text = problem.get("message", ""), problem.text or ""
    return text if message in text else f"{message}\n{text}"


def read_junit(report: ElementTree.Element) -> Tally:
    tally = Tally()
    for test in report.iter("testcase"):
        problems = [text_of(each) for each in test if each.tag in ("failure", "error")]
        name = f"{test.get('name')}, of {test.get('classname')}"
        skip = test.find("skipped")
        tally.count(
            failure="\n".join([name, *problems]) if problems else None,
            skip_reason=None if skip is None else skip.get("message") or skip.text or "",
        )
    return tally


def read_fpcunit(report: ElementTree.Element) -> Tally:
    tally = Tally()
    for test in report.iter("Test"):
        result, message = test.get("Result"), test.findtext("Message", "")
        tally.count(
            failure=None if result in ("OK", "Ignored") else f"{test.get('Name')}\n{message}",
            skip_reason=re.sub(r"^\w+\.\w+: ", "", message) if result == "Ignored" else None,
        )
    return tally


@dataclass
class Runner:
    """A test framework: how to ask it for a report, and how to read that."""

    ask: Callable[[Path], list[str]]
    read: Callable[[ElementTree.Element], Tally]


# Under Wine, only a relative path means the same file.
GOOGLETEST = Runner(lambda file: [f"--gtest_output=xml:{os.path.relpath(file)}"], read_junit)
FPCUNIT = Runner(lambda file: ["--report", os.path.relpath(file)], read_fpcunit)
XUNIT = Runner(lambda file: ["-result-junit", str(file)], read_junit)


def runner_of(program: Path) -> Runner | None:
    """An example has none, and its exit code is its whole result."""
    if program.suffix == ".dll":
        return XUNIT
    if not program.stem.endswith("_tests"):
        return None
    return FPCUNIT if program.name.startswith(("pascal_", "delphi_")) else GOOGLETEST


def tally_of(exit_code: int, runner: Runner | None, report: Path) -> Tally:
    if runner is None:
        is_skipped = exit_code == SKIPPED_EXIT_CODE
        return Tally(skipped=1) if is_skipped else Tally(int(exit_code == 0), int(exit_code != 0))
    try:
        tally = runner.read(ElementTree.parse(report).getroot())
    except (OSError, ElementTree.ParseError):
        tally = Tally()
    # A program may crash or leak after its report, or end before it has run anything.
    if exit_code != 0 or tally.passed + tally.skipped == 0:
        tally.failed = max(tally.failed, 1)
    return tally


def run(program: Path, through: list[str]) -> Tally:
    started = time.monotonic()
    runner = runner_of(program)
    launcher = [*through, "dotnet"] if program.suffix == ".dll" else through
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xml")
        command = [*launcher, str(program.resolve()), *(runner.ask(report) if runner else [])]
        result = subprocess.run(
            ["timeout", str(TIME_LIMIT_SECONDS), *command],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            env={**os.environ, "GTEST_BRIEF": "1", "NO_COLOR": "1"},
            check=False,
        )
        tally = tally_of(result.returncode, runner, report)
    if runner is None and tally.skipped:
        tally.skip_reasons.add(result.stdout.strip().removeprefix("Skipped: "))
    lines = [f"FAILED {failure}" for failure in tally.failures]
    if tally.failed and not lines:
        lines.append(f"{result.stdout[-SHOWN_CHARACTERS:]}\nIts exit code was {result.returncode}.")
    lines.append(f"  {program.name:<22} {tally} ({time.monotonic() - started:.1f} s)")
    lines += [f"      skipped: {reason}" for reason in sorted(tally.skip_reasons)]
    print("\n".join(lines), flush=True)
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
    parser.add_argument("--through", default="", help="a command that runs each, such as wine")
    parser.add_argument("--without", nargs="+", default=[], help="programs to leave out, by name")
    parser.add_argument("--jobs", type=int, default=1, help="how many to run at once")
    arguments = parser.parse_args()

    programs = [program for path in arguments.paths for program in find_programs(path)]
    programs = [program for program in programs if program.name not in arguments.without]
    total = Tally()
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for tally in pool.map(lambda program: run(program, arguments.through.split()), programs):
            total.add(tally)
    print(f"suite: {total}")
    if tally_file := os.environ.get("GX_TALLY"):
        with open(tally_file, "a", encoding="utf-8") as file:
            print(total.passed, total.failed, total.skipped, file=file)
    return 1 if total.failed else 0


if __name__ == "__main__":
    sys.exit(main())
