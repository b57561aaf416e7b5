"""Growth with the rows. Ten times as many may cost twelve times the time and the memory."""

from benchmarks.growth import HEADER, UNLIMITED, grow
from benchmarks.printing import print_table
from roughdx.networks.levenberg_marquardt import LM_MAX_ROWS
from roughdx.rough.reducts import ALL_REDUCTS_MAX_ATTRIBUTES
from roughdx.rough.rules import RULES_MAX_ROWS

ROWS, COLUMNS, TARGET = (7_000, 70_000, 700_000), 30, 12
_LIMITED = {
    "Union and core": (ROWS, ALL_REDUCTS_MAX_ATTRIBUTES),
    "Rule network": ((RULES_MAX_ROWS // 10, RULES_MAX_ROWS), COLUMNS),
    "Levenberg-Marquardt": ((LM_MAX_ROWS // 10, LM_MAX_ROWS), COLUMNS),
}


def report() -> None:
    header = ["Method", *HEADER, f"At most {TARGET}×"]
    rows = [[method, *_judge(method, ROWS, COLUMNS)] for method in UNLIMITED]
    print_table(f"Rows: {_shapes(ROWS, COLUMNS)}", header, rows)
    rows = [
        [f"{method}: {_shapes(*sizes)}", *_judge(method, *sizes)]
        for method, sizes in _LIMITED.items()
    ]
    print_table("Rows, for the methods with limits", header, rows)


def _judge(method: str, rows: tuple[int, ...], columns: int) -> list[str]:
    cells, step = grow(method, [(count, columns) for count in rows])
    return [*cells, "met" if step <= TARGET else "missed"]


def _shapes(rows: tuple[int, ...], columns: int) -> str:
    return f"{' / '.join(f'{count:,}' for count in rows)} × {columns}"
