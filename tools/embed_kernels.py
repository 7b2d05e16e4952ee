#!/usr/bin/env python3
"""Writes the C++ file that holds the algorithms' kernels: their source, and their PTX.

Each kernel gets PTX of its own, so that a device loads only what is used. With no NVRTC at hand
there is no PTX, and the library compiles the source when it first needs a kernel.
"""

import argparse
import ctypes
import hashlib
import os
import re
import sys
from pathlib import Path

MAIN_SOURCE = "built_in.cu"

# The oldest that every NVRTC in use can make, and that the CPU device runs.
ARCHITECTURE = "compute_75"

# That of CUDA 12.0. The code needs nothing newer, and a driver refuses a number above its own.
PTX_VERSION = "8.0"

# MSVC's limit for a string literal is 16 KiB.
LONGEST_LITERAL = 16000


def compile_to_ptx(library: Path, source: Path, includes: list[Path]) -> str:
    # NVRTC looks for its other half by name alone.
    for builtins in library.parent.glob("*nvrtc-builtins*"):
        if builtins.suffix not in (".a", ".lib") and ".alt" not in builtins.name:
            ctypes.CDLL(str(builtins))
    nvrtc = ctypes.CDLL(str(library))
    program = ctypes.c_void_p()

    def fetch(what: str) -> str:
        size = ctypes.c_size_t()
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, text)
        return text.value.decode()

    nvrtc.nvrtcCreateProgram(
        ctypes.byref(program), source.read_bytes(), source.name.encode(), 0, None, None
    )
    flags = [f"-arch={ARCHITECTURE}", "-std=c++17", "-DNDEBUG"]
    flags += [f"-I{folder}" for folder in [source.parent, *includes]]
    encoded = (ctypes.c_char_p * len(flags))(*map(os.fsencode, flags))
    if nvrtc.nvrtcCompileProgram(program, len(flags), encoded) != 0:
        sys.exit(fetch("ProgramLog"))
    return fetch("PTX")


def end_of_body(entry: str) -> int:
    depth = 0
    for brace in re.finditer(r"[{}]", entry):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end()
    raise ValueError(f"This kernel has no end: {entry[:80]}")


def split_kernels(ptx: str) -> tuple[str, dict[str, str]]:
    """Gives what all the kernels need before them, and each one's own text."""
    ptx = re.sub(r"[ \t]*//.*", "", ptx)
    ptx = re.sub(r'\.pragma "used_bytes_mask.*', "", ptx)  # A hint that came with version 8.3.
    ptx = re.sub(r"^\.version .*", f".version {PTX_VERSION}", ptx, flags=re.MULTILINE)
    preamble, *entries = re.split(r"^(?=\.visible \.entry )", ptx, flags=re.MULTILINE)
    kernels = {}
    for entry in entries:
        end = end_of_body(entry)
        kernels[entry.split()[2].rstrip("(")] = entry[:end]
        preamble += entry[end:]

    # A variable goes with the kernels that name it. CUB leaves dozens that none does.
    variable = re.compile(
        r"^\.(?:global|shared|const) .*?([\w$]+)(?:\[\d*\])?(?: =.*)?;$", re.MULTILINE
    )
    variables = {found[1]: found[0] for found in variable.finditer(preamble)}
    for name, text in kernels.items():
        named = sorted(variables.keys() & set(re.findall(r"[\w$]+", text)))
        kernels[name] = compact("\n".join([*(variables[each] for each in named), text]))
    return compact(variable.sub("", preamble)), kernels


def compact(ptx: str) -> str:
    lines = (" ".join(line.split()).replace(", ", ",") for line in ptx.splitlines())
    return "".join(f"{line}\n" for line in lines if line)


def table(name: str, texts: dict[str, str]) -> str:
    rows = [
        f'    {{"{key}", R"gx({text[start : start + LONGEST_LITERAL]})gx"sv}},\n'
        for key, text in texts.items()
        for start in range(0, len(text), LONGEST_LITERAL)
    ]
    definition = f"constexpr EmbeddedPart all_{name}[] = {{\n{''.join(rows)}    {{}},\n}};\n"
    return f"{definition}std::span<const EmbeddedPart> {name}() {{ return all_{name}; }}\n\n"


def generate(sources: dict[str, str], ptx: str) -> str:
    preamble, kernels = split_kernels(ptx)
    return (
        f"// Written by {Path(__file__).name}.\n// NOLINTBEGIN\n"
        '#include "algorithms/embedded.hpp"\n\nnamespace gx::algorithms {\n\n'
        "using namespace std::literals;\n\n"
        + table("kernel_sources", sources)
        + table("precompiled_preamble", {"": preamble})
        + table("precompiled_kernels", kernels)
        + "} // namespace gx::algorithms\n// NOLINTEND\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", type=Path, help="the folder of the kernels' source")
    parser.add_argument("output", type=Path)
    parser.add_argument("--nvrtc", type=Path, help="NVRTC's library")
    parser.add_argument("--include", type=Path, action="append", default=[])
    arguments = parser.parse_args()
    files = sorted(arguments.kernels.iterdir())
    sources = {file.name: file.read_text(encoding="utf-8") for file in files}

    # Several builds of one checkout can share the compile, which takes most of a minute.
    library = arguments.nvrtc and arguments.nvrtc.resolve()
    digest = hashlib.sha256(repr((sources, library, ARCHITECTURE)).encode()).hexdigest()
    cache = Path(os.environ.get("GX_CACHE_DIR", arguments.output.parent))
    kept = cache / f"built_in-{digest[:16]}.ptx"
    ptx = kept.read_text(encoding="utf-8") if kept.exists() else ""
    if library and not ptx:
        ptx = compile_to_ptx(library, arguments.kernels / MAIN_SOURCE, arguments.include)
        cache.mkdir(parents=True, exist_ok=True)
        unfinished = kept.with_suffix(f".{os.getpid()}")
        unfinished.write_text(ptx, encoding="utf-8")
        unfinished.replace(kept)
    arguments.output.write_text(generate(sources, ptx), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
