"""Weka's ARFF. SciPy's reader refuses string attributes and categories that are not ASCII."""

import re
from itertools import chain, islice

import polars as pl

from roughdx.errors import RoughdxError
from roughdx.tables.delimited import lines_of, split
from roughdx.tables.header import named, require_fields
from roughdx.tables.spec import Data

_ATTRIBUTE = re.compile(r"""@attribute\s+(?:'((?:\\.|[^'\\])*)'|"([^"]*)"|([^\s{]+))""", re.I)


def read_arff(spec: Data) -> pl.DataFrame:
    """Declared types are not used, so that the table reads as it would from a CSV file."""
    lines = (line for line in map(str.strip, lines_of(spec)) if line and line[0] != "%")
    names = []
    for line in lines:
        if line.lower().startswith("@data"):
            break
        if found := _ATTRIBUTE.match(line):
            names.append("".join(found.groups("")).replace("\\'", "'"))
    sample = list(islice(lines, 1000))
    if not names or not sample:
        raise RoughdxError(f"{spec.path} has no @attribute lines, or no rows after @data.")
    if sample[0].startswith("{"):
        raise RoughdxError(f"{spec.path} is sparse ARFF. Save it as plain ARFF or as CSV.")
    quote = re.search(r"""(?:^|,)\s*(['"])""", "\n".join(sample), re.M)
    grid = split(
        chain(sample, lines), spec.path, quotechar=quote[1] if quote else "'", escapechar="\\"
    )
    require_fields(grid, 0, len(names), len(names), spec)
    return named(grid.cells[:, : len(names)], names, spec)
