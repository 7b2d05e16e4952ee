"""Helpers that all the writers share."""

import textwrap
from collections.abc import Iterable

NOTICE = "Written by tools/generate. Do not edit."
WIDTH = 100


def lines(parts: Iterable[str]) -> str:
    """Joins the parts as the text of a file."""
    return "\n".join(parts).rstrip("\n") + "\n"


def indent(parts: Iterable[str], prefix: str) -> list[str]:
    return [textwrap.indent(part, prefix) for part in parts]


def comment(text: str) -> list[str]:
    """Wraps text in the // comments that C# and Pascal share."""
    return [f"// {line}" for line in textwrap.wrap(text, WIDTH - 8, break_on_hyphens=False)]


def camel_case(name: str) -> str:
    """Turns gx_host_memory into HostMemory."""
    return "".join(word.capitalize() for word in name.removeprefix("gx_").split("_"))
