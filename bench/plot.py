#!/usr/bin/env python3
"""Plots copy rate against size, from what `bench/run.py --save` wrote. Needs gnuplot."""

import argparse
import json
import subprocess
from pathlib import Path

from report import DIRECTIONS, Samples, format_size

CURVES = {
    "pinned": ("driver, pinned memory", "#999999"),
    "gx": ("gx, ordinary memory", "#0072b2"),
    "driver": ("driver, ordinary memory", "#d55e00"),
}


def gnuplot_script(samples: Samples) -> str:
    sizes = samples.copy_sizes()
    ticks = ", ".join(f"'{format_size(size)}' {size}" for size in sizes[1::2])
    curves = ", ".join(
        f"'-' title '{title}' with linespoints linewidth 2 pointtype 7 pointsize 0.5 lc '{color}'"
        for title, color in CURVES.values()
    )
    lines = [
        "set terminal svg size 900,380 font 'sans-serif,13' background 'white'",
        "set multiplot layout 1,2",
        f"set logscale x; set xrange [{sizes[0]}:{sizes[-1]}]; set xtics ({ticks})",
        "set yrange [0:*]; set ylabel 'GB/s'; set grid; set key below vertical",
    ]
    for direction in DIRECTIONS:
        lines += [f"set title '{direction.capitalize()}'", f"plot {curves}"]
        for who in CURVES:
            lines += [*(f"{size} {samples.rate(direction, size, who)}" for size in sizes), "e"]
    return "\n".join([*lines, "unset multiplot"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    arguments = parser.parse_args()
    samples = Samples(json.loads(arguments.samples.read_text(encoding="utf-8")))
    script = gnuplot_script(samples).encode()
    drawn = subprocess.run(["gnuplot"], input=script, stdout=subprocess.PIPE, check=True)
    arguments.picture.write_bytes(drawn.stdout)


if __name__ == "__main__":
    main()
