"""Turns the benchmarks' samples into a Markdown table."""

import itertools
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, field

LARGE_COPY = 256 << 20
DIRECTIONS = ("upload", "download")

# Each work's title, and who the others are compared with.
WORKS = {
    "launch": ("Launch, 4 arguments", "driver"),
    "graph": ("Kernel in a graph of 100", "launch/driver"),
    "overhead": ("gx's own part of a launch", None),
    "threads": ("Launch, from 8 threads on 8 streams", "driver"),
    f"upload {LARGE_COPY}": ("Upload 256 MiB", "driver"),
    f"download {LARGE_COPY}": ("Download 256 MiB", "driver"),
    "round trip": ("64 Mi floats up, through saxpy, and back", "gx C#"),
    "widen": ("128 Mi 16-bit samples up, as floats", "gx, as floats"),
    "fields": ("A struct of 13 arrays of 4 MiB, up and back", "driver"),
    "rows": ("Upload 10,000 rows of 1 KiB", "driver"),
    "allocate": ("Allocate and free 4 MiB", "driver's pool"),
    "compile": ("Source to module", "cold"),
    "first result": ("Open context to first result, cache warm", None),
    "idle": ("Processor time in an idle second", None),
    "cpu saxpy": ("CPU device: saxpy, 16 Mi floats", "scalar loop"),
    "cpu compute": ("CPU device: arithmetic alone", "gx, 1 core"),
    "cpu small saxpy": ("CPU device: saxpy, 1 Mi floats", "ILGPU"),
    "cpu product": ("CPU device: tiled 128 × 128 product", "ILGPU"),
}

ALGORITHMS = (
    "map",
    "sum",
    "reduce",
    "min and max",
    "scan",
    "select",
    "histogram",
    "sort",
    "sort pairs",
)
ALGORITHM_LENGTHS = {"4 Ki": 4 << 10, "1 Mi": 1 << 20, "64 Mi": 64 << 20}
ALGORITHM_RUNNERS = ("gx C++", "CUB", "gx C#", "ILGPU")


@dataclass
class Samples:
    """Measurements by their name, "work/who"."""

    by_name: dict[str, list[float]] = field(default_factory=dict)

    def add(self, name: str, value: float) -> None:
        self.by_name.setdefault(name, []).append(value)

    def median(self, name: str) -> float:
        return statistics.median(self.by_name[name])

    def spread(self, name: str) -> str:
        """The interquartile range, as a share of the median."""
        if len(self.by_name[name]) < 2:
            return ""
        first, middle, third = statistics.quantiles(self.by_name[name], method="inclusive")
        return f"{(third - first) / middle:.0%}"

    def runners_of(self, work: str) -> list[str]:
        names = (name for name in self.by_name if name.startswith(f"{work}/"))
        return sorted(
            (name.split("/")[1] for name in names), key=lambda who: (who[:2] != "gx", who)
        )

    def copy_sizes(self) -> list[int]:
        uploads = (name.split("/")[0] for name in self.by_name if name.startswith("upload "))
        return sorted({int(work.split()[1]) for work in uploads})

    def rate(self, direction: str, size: int, who: str) -> float:
        """In GB/s."""
        return size / self.median(f"{direction} {size}/{who}") / 1e9


def format_number(number: float) -> str:
    return f"{number:#.3g}".rstrip(".") if number < 999.5 else f"{number:.0f}"


def format_time(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size:
            return f"{format_number(seconds / size)} {unit}"
    return "0"


def format_size(size: int) -> str:
    power = (size.bit_length() - 1) // 10
    return f"{size >> 10 * power} {['B', 'KiB', 'MiB', 'GiB'][power]}"


def notes_on(samples: Samples, work: str, who: str) -> Iterator[str]:
    name = f"{work}/{who}"
    if work.startswith(DIRECTIONS):
        yield f"{samples.rate(work.split()[0], LARGE_COPY, who):.1f} GB/s"
        if f"processor time of {name}" in samples.by_name:
            yield f"{format_time(samples.median(f'processor time of {name}'))} of processor time"
    if work == "launch" and f"managed bytes of {name}" in samples.by_name:
        yield f"{samples.median(f'managed bytes of {name}'):.0f} managed bytes"


def work_rows(samples: Samples, work: str) -> Iterator[str]:
    title, baseline = WORKS[work]
    baseline_name = baseline if baseline is None or "/" in baseline else f"{work}/{baseline}"
    for who in samples.runners_of(work):
        name = f"{work}/{who}"
        median = samples.median(name)
        ratio = ""
        if baseline_name in samples.by_name:
            ratio = format_number(median / samples.median(baseline_name))
        notes = "; ".join(notes_on(samples, work, who))
        cells = [title, who, format_time(median), samples.spread(name), ratio, notes]
        yield f"| {' | '.join(cells)} |"
        title = ""


def size_rows(samples: Samples) -> Iterator[str]:
    for size in samples.copy_sizes():
        for direction in DIRECTIONS if size != LARGE_COPY else ():
            name = f"{direction} {size}/gx"
            ratio = samples.median(name) / samples.median(f"{direction} {size}/driver")
            rates = (samples.rate(direction, size, who) for who in ("gx", "driver", "pinned"))
            cells = [
                f"{direction.capitalize()} {format_size(size)}",
                "gx",
                format_time(samples.median(name)),
                samples.spread(name),
                format_number(ratio),
                "{:.1f} GB/s; driver {:.1f}; pinned {:.1f}".format(*rates),
            ]
            yield f"| {' | '.join(cells)} |"


def algorithm_rows(samples: Samples) -> Iterator[str]:
    yield f"\n| Algorithm | Floats | {' | '.join(ALGORITHM_RUNNERS)} | gx's speed, of CUB's |"
    yield "|---" + "|--:" * (len(ALGORITHM_RUNNERS) + 2) + "|"
    for algorithm, (title, length) in itertools.product(ALGORITHMS, ALGORITHM_LENGTHS.items()):
        names = [f"{algorithm} {length}/{who}" for who in ALGORITHM_RUNNERS]
        times = [format_time(samples.median(n)) if n in samples.by_name else "" for n in names]
        share = samples.median(names[1]) / samples.median(names[0])
        yield f"| {algorithm.capitalize()} | {title} | {' | '.join(times)} | {share:.0%} |"


def library_rows(samples: Samples) -> Iterator[str]:
    yield "\n| Call | gx C++ | Direct | Relative time |\n|---|--:|--:|--:|"
    for name in samples.by_name:
        if name.endswith("/direct") and not name.startswith("managed bytes"):
            work = name.removesuffix("/direct")
            through_gx, direct = samples.median(f"{work}/gx C++"), samples.median(name)
            cells = [
                work,
                format_time(through_gx),
                format_time(direct),
                f"{through_gx / direct:.2f}",
            ]
            yield f"| {' | '.join(cells)} |"


def format_report(samples: Samples) -> str:
    lines = ["| Work | Who | Median | Spread | Relative time | Also |", "|---|---|--:|--:|--:|---|"]
    for work in WORKS:
        lines.extend(work_rows(samples, work))
    lines.extend(size_rows(samples))
    if any(name.endswith("/CUB") for name in samples.by_name):
        lines.extend(algorithm_rows(samples))
        lines.extend(library_rows(samples))
    return "\n".join(lines)
