"""Turns the benchmarks' samples into a Markdown table."""

import itertools
import math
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
    "queue upload 4 KiB": ("The call that queues an upload of 4 KiB, behind a 20 ms kernel", None),
    "queue download 4 KiB": ("The same for a download", None),
    "queue upload 1 GiB": ("The same for an upload of 1 GiB", None),
    "queue download 1 GiB": ("The same for a download of 1 GiB", None),
    "queue rows": ("The same for an upload of 250 MiB in 16 Ki rows", None),
    "idle stream upload": ("4 KiB up on an idle stream, while 64 wait with uploads", None),
    "idle stream download": ("4 KiB down on an idle stream, while 64 wait with downloads", None),
    "beside upload": ("The slowest download of 4 KiB, beside an upload of 1 GiB", None),
    "beside download": ("The slowest download of 4 KiB, beside a download of 1 GiB", None),
    "round trip": ("64 Mi floats up, through saxpy, and back", "gx C#"),
    "widen": ("128 Mi 16-bit samples up, as floats", "gx, as floats"),
    "fields": ("A struct of 13 arrays of 4 MiB, up and back", "driver"),
    "rows": ("Upload 10,000 rows of 1 KiB", "driver"),
    "allocate": ("Allocate and free 4 MiB", "driver's pool"),
    "crowd allocate": (
        "The same for mixed sizes, among 100,000 buffers and 1,000 streams",
        "driver's pool",
    ),
    "crowd graph": ("Each launch of a graph that is built, of 1,000", "gx, usual"),
    "crowd pack": ("Each row of a `Run`'s nested data, of 10,000", "gx, usual"),
    "crowd find": ("Each kernel found by name, in a module of 100", "gx, usual"),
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

    def uncertainty(self, name: str) -> float:
        """Half of the median's 95% confidence interval, by ranks, as a share of the median."""
        ranked = sorted(self.by_name[name])
        outside = max(0, math.floor(len(ranked) / 2 - 0.98 * math.sqrt(len(ranked))))
        return (ranked[-1 - outside] - ranked[outside]) / 2 / self.median(name)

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
        if who.startswith("gx") and "pinned" not in who:
            yield f"{samples.median(f'{work}/pinned') / samples.median(name):.0%} of pinned"
        if f"processor time of {name}" in samples.by_name:
            yield f"{format_time(samples.median(f'processor time of {name}'))} of processor time"
    is_managed = who.startswith(("gx C#", "ILGPU", "ManagedCuda"))
    if work == "launch" and is_managed:
        yield f"{samples.median(f'managed bytes of {name}'):.0f} managed bytes"


def relative_time(samples: Samples, work: str, who: str) -> str:
    name, baseline = f"{work}/{who}", WORKS[work][1]
    if baseline is None:
        return ""
    is_launch = work in ("launch", "threads")
    for language in ("C#", "Pascal"):
        if is_launch and language in who:
            baseline = f"driver from {language}"
    baseline = baseline if "/" in baseline else f"{work}/{baseline}"
    if baseline not in samples.by_name:
        return ""
    ratio = samples.median(name) / samples.median(baseline)
    if not is_launch or name == baseline:
        return format_number(ratio)
    doubt = math.hypot(samples.uncertainty(name), samples.uncertainty(baseline))
    return f"{ratio:.3f} ± {ratio * doubt:.3f}"


def work_rows(samples: Samples, work: str) -> Iterator[str]:
    title = WORKS[work][0]
    for who in samples.runners_of(work):
        name = f"{work}/{who}"
        median = samples.median(name)
        ratio = relative_time(samples, work, who)
        notes = "; ".join(notes_on(samples, work, who))
        cells = [title, who, format_time(median), samples.spread(name), ratio, notes]
        yield f"| {' | '.join(cells)} |"
        title = ""


def size_rows(samples: Samples) -> Iterator[str]:
    for size in samples.copy_sizes():
        for direction in DIRECTIONS if size != LARGE_COPY else ():
            name = f"{direction} {size}/gx"
            ratio = samples.median(name) / samples.median(f"{direction} {size}/driver")
            own, driver, pinned = (
                samples.rate(direction, size, who) for who in ("gx", "driver", "pinned")
            )
            cells = [
                f"{direction.capitalize()} {format_size(size)}",
                "gx",
                format_time(samples.median(name)),
                samples.spread(name),
                format_number(ratio),
                f"{own:.1f} GB/s, {own / pinned:.0%} of pinned; driver {driver:.1f}",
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
