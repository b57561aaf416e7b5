"""Measure roughdx beside its peers, and print Markdown tables.

uv run --group benchmarks python -m benchmarks [PART ...]
"""

import argparse
import os
from importlib import import_module

PARTS = ("ga", "bp", "greedy", "all_reducts", "baselines", "compilation", "rows", "columns")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"no such part: {', '.join(unknown)}. Choose from {', '.join(PARTS)}")
    # The libraries read these when they are imported, here and in every subprocess.
    for library in "OMP", "OPENBLAS", "MKL", "NUMBA":
        os.environ[f"{library}_NUM_THREADS"] = "1"
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    # Held to an older CPU's instructions, OpenBLAS would understate the peak and slow the peers.
    os.environ.pop("OPENBLAS_CORETYPE", None)
    print(import_module("benchmarks.printing").machine(), flush=True)
    for part in parts:
        import_module(f"benchmarks.{part}").report()


if __name__ == "__main__":
    main()
