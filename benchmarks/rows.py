"""Growth with the rows."""

from benchmarks.growth import HEADER, UNLIMITED, grow
from benchmarks.printing import print_table
from roughdx.methods.networks.levenberg_marquardt import LM_MAX_ROWS
from roughdx.methods.rough.reducts import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.methods.rough.rules import RULES_MAX_ROWS

ROWS, COLUMNS = (7_000, 70_000, 700_000), 30
_LIMITED = {
    "Union and core": (ROWS, ALL_REDUCTS_MAX_ATTRIBUTES),
    "Rule network": ((RULES_MAX_ROWS // 10, RULES_MAX_ROWS), COLUMNS),
    "Levenberg-Marquardt": ((LM_MAX_ROWS // 10, LM_MAX_ROWS), COLUMNS),
}


def report() -> None:
    header = ["Method", *HEADER]
    rows = [[method, *_grown(method, ROWS, COLUMNS)] for method in UNLIMITED]
    print_table(f"Rows: {_shapes(ROWS, COLUMNS)}", header, rows)
    rows = [
        [f"{method}: {_shapes(*sizes)}", *_grown(method, *sizes)]
        for method, sizes in _LIMITED.items()
    ]
    print_table("Rows, for the methods with limits", header, rows)


def _grown(method: str, rows: tuple[int, ...], columns: int) -> list[str]:
    return grow(method, [(count, columns) for count in rows])


def _shapes(rows: tuple[int, ...], columns: int) -> str:
    return f"{' / '.join(f'{count:,}' for count in rows)} × {columns}"
