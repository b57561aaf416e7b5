"""Growth with the columns."""

from benchmarks.growth import HEADER, UNLIMITED, grow
from benchmarks.printing import print_table

ROWS, COLUMNS = 7_000, (30, 300, 3_000)


def report() -> None:
    rows = [[name, *grow(name, [(ROWS, count) for count in COLUMNS])] for name in UNLIMITED]
    widths = " / ".join(f"{count:,}" for count in COLUMNS)
    print_table(f"Columns: {ROWS:,} × {widths}", ["Method", *HEADER], rows)
