"""Markdown for the results, and a line about the machine."""

import os
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from llvmlite.binding import get_host_cpu_name


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba"))
    return (
        f"{names[0] if names else platform.machine()} ({get_host_cpu_name()}), {os.cpu_count()} "
        f"cores, {memory:.0f} GiB, {platform.system()}, Python {platform.python_version()}, "
        f"{libraries}. Times are CPU time on one thread."
    )


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    lines.insert(1, "|---" * len(header) + "|")
    print(f"\n### {title}\n", *lines, sep="\n", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.1f}×"
