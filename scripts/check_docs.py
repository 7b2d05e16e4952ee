#!/usr/bin/env python3
"""Checks that the docs' code is code that the tests run, and that their links lead somewhere.

A fenced block of source must follow a line `<!-- from: path -->`, and appear in that file.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE_LANGUAGES = {"c", "cpp", "csharp", "cuda", "pascal"}
BLOCK = re.compile(r"(?:<!-- from: (\S+) -->\n)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\(([^)#:]+)(?:#[^)]*)?\)")


def without_layout(code: str) -> str:
    return "\n".join(line.strip() for line in code.splitlines() if line.strip())


def find_problems(page: Path) -> Iterator[str]:
    text = page.read_text(encoding="utf-8")
    for block in BLOCK.finditer(text):
        origin, language, code = block.groups()
        line = text.count("\n", 0, block.start()) + 1
        if origin is None:
            if language in SOURCE_LANGUAGES:
                yield f"{page}:{line}: this code does not say which file it is from"
        elif not Path(origin).is_file():
            yield f"{page}:{line}: there is no {origin}"
        elif without_layout(code) not in without_layout(Path(origin).read_text(encoding="utf-8")):
            yield f"{page}:{line}: this code is not in {origin}"
    for target in LINK.findall(BLOCK.sub("", text)):
        if not (page.parent / target).exists():
            yield f"{page}: the link to {target} leads nowhere"


def main() -> int:
    pages = [Path("README.md"), Path("bindings/csharp/Gx/README.md")]
    pages += sorted(Path("docs").glob("*.md"))
    problems = [problem for page in pages for problem in find_problems(page)]
    for problem in problems:
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
