"""Which columns of a table say what a row is about. On a phone they stay in view together."""

from roughdx.provenance.facts import Row

# Without one of these a row is misread, even if no other row has the same first cell.
_QUALIFIERS = ("level", "column", "truth", "rule", "ranking", "start")
_MOST = 3


def naming_columns(rows: list[Row], columns: list[str]) -> list[str]:
    """The first column, and as many of the next as it takes to tell the rows apart."""
    naming = columns[:1]
    for column in columns[1:-1][: _MOST - 1]:
        names = {tuple(row.get(name) for name in naming) for row in rows}
        is_estimate = f"{column}_low" in rows[0].table["columns"]
        if is_estimate or (len(names) == len(rows) and column not in _QUALIFIERS):
            break
        naming.append(column)
    return naming
