#!/usr/bin/env python3
"""Runs gx beside the bare driver, ILGPU and ManagedCuda, and prints one table.

Run it from the repository's root after scripts/build-all, or in a bundle as `run bench`. With no
GPU it measures the CPU device alone.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from report import LARGE_COPY, Samples, format_report

NATIVE = "build/bin/native_bench"
FIRST_RESULT = "build/bin/first_result_bench"
CSHARP = ["dotnet", "build/dotnet/bin/Gx.Bench/release/Gx.Bench.dll"]
PASCAL = "build/bin/pascal_launch"


def output_of(command: list[str], cores: int | None = None) -> str:
    print("Running", *command, f"on {cores} cores" if cores else "", file=sys.stderr, flush=True)
    if cores is not None:
        allowed = sorted(os.sched_getaffinity(0))[:cores]
        command = ["taskset", "--cpu-list", ",".join(map(str, allowed)), *command]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def run_native(samples: Samples, only: str = ".", cores: int | None = None) -> str | None:
    """Returns the GPU's name, if there is one."""
    command = [NATIVE, "--benchmark_format=json", f"--benchmark_filter={only}"]
    results = json.loads(output_of(command, cores))
    for result in results["benchmarks"]:
        name = result["run_name"].split("/iterations")[0]
        if result.get("error_occurred"):
            sys.exit(f"{name}: {result['error_message']}")
        if result["run_type"] == "iteration":
            name += f", {cores} core{'s' * (cores > 1)}" if cores else ""
            per_operation = 1e-9 / result["operations"]
            samples.add(name, result["real_time"] * per_operation)
            samples.add(f"processor time of {name}", result["cpu_time"] * per_operation)
    gpu: str | None = results["context"].get("gpu")
    return gpu


def run_reporting_lines(samples: Samples, command: list[str]) -> None:
    for line in output_of(command).splitlines():
        result = json.loads(line)
        samples.add(result["name"], result["seconds"])
        samples.add(f"managed bytes of {result['name']}", result.get("managedBytes", 0))


def run_csharp(samples: Samples, group: str) -> None:
    run_reporting_lines(samples, [*CSHARP, group])


def run_peer(samples: Samples, peer: str) -> None:
    try:
        run_csharp(samples, peer)
    except subprocess.CalledProcessError:
        print(f"{peer} could not be run here, so its rows are missing.")


def run_built_with_nvcc(samples: Samples, name: str) -> None:
    program = Path("build/bin", name)
    if not program.exists():
        flags = ["-O3", "-std=c++20", "-arch=native", "-Iinclude", "-Xlinker=-rpath=build/lib"]
        libraries = ["-Lbuild/lib", "-lgx", "-lcublas", "-lcufft"]
        output_of(["nvcc", f"bench/{name}.cu", "-o", str(program), *flags, *libraries])
    run_reporting_lines(samples, [str(program)])


def run_algorithms(samples: Samples) -> None:
    if shutil.which("nvcc") is None:
        print("There is no nvcc on the PATH, so the rows of algorithms and libraries are missing.")
        return
    run_built_with_nvcc(samples, "beside_cub")
    run_built_with_nvcc(samples, "beside_libraries")
    run_csharp(samples, "algorithms")
    run_peer(samples, "ilgpu-algorithms")


def run_on_gpu(samples: Samples) -> None:
    run_native(samples, "^crowd ")
    run_reporting_lines(samples, [PASCAL])
    run_csharp(samples, "gx")
    for _ in range(5):
        run_csharp(samples, "first-result")
        samples.add("first result/gx C++, new process", float(output_of([FIRST_RESULT])))
    for cores in (2, 4):
        run_native(samples, f"load {LARGE_COPY}/gx/", cores)
    for peer in ("ilgpu", "managedcuda"):
        run_peer(samples, peer)
        for _ in range(3):
            run_peer(samples, f"{peer}-first-result")


def run_on_cpu_device(samples: Samples) -> None:
    run_native(samples, "cpu (compute|saxpy)/gx", cores=1)
    run_native(samples, "cpu compute", cores=2)
    run_csharp(samples, "cpu")


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text(encoding="utf-8").splitlines()
    return next(line for line in lines if line.startswith("model name")).split(": ")[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--save", type=Path, help="write every sample to this JSON file")
    parser.add_argument("--only", choices=["gpu", "cpu", "algorithms"], help="measure one part")
    arguments = parser.parse_args()
    os.environ["GX_DEVICE"] = "any"
    os.environ.setdefault("GX_LIBRARY", str(Path("build/lib/libgx.so").resolve()))

    samples = Samples()
    native_cases = {
        "gpu": "-^(cpu|crowd) ",
        "cpu": "^cpu ",
        "algorithms": "^launch/driver",
        None: "-^crowd ",
    }
    gpu = run_native(samples, native_cases[arguments.only])
    try:
        if gpu is not None and arguments.only in (None, "gpu"):
            run_on_gpu(samples)
        if gpu is not None and arguments.only in (None, "algorithms"):
            run_algorithms(samples)
        if arguments.only in (None, "cpu"):
            run_on_cpu_device(samples)
    finally:
        if arguments.save:
            arguments.save.write_text(json.dumps(samples.by_name), encoding="utf-8")

    print(f"{gpu or 'No GPU'}; {processor_name()}, {len(os.sched_getaffinity(0))} cores\n")
    print(format_report(samples))


if __name__ == "__main__":
    main()
