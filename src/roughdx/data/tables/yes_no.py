"""The many ways to write yes and no, among them a tick or a blank."""

from collections.abc import Mapping, Sequence

import polars as pl

from roughdx.data.tables.spelling import levels_of, value_key

NO, YES, BLANK = "no", "yes", "(blank)"
_YES = """1 + y t j s yes true pos positive present checked ja wahr positiv oui vrai positif si sí
sì sim vero verdadero verdadeiro positivo waar tak evet да истина 是 有 阳性 はい あり 예"""
_NO = """0 - n f no false neg negative absent unchecked nein falsch negativ non faux négatif não nao
falso negativo nee onwaar nej nei nie hayır нет ложь 否 无 無 阴性 いいえ なし 아니오"""
_ANSWERS = {value_key(word): True for word in _YES.split()}
_ANSWERS |= {value_key(word): False for word in _NO.split()}
_TICKS = {value_key(tick) for tick in "x×✓✔☑☒✅√*•●○"}
# What R, pandas and databases write in an empty cell.
_EXPORTED_BLANKS = ("na", "nan", "null", "<na>", "\\n", ".")
_MOST_SPELLINGS = 20


def answer(cell: str) -> bool | None:
    """Read a cell as yes (True) or no (False), or return None if it is neither.

    >>> answer("TRUE"), answer("Nein"), answer("1.0"), answer("maybe")
    (True, False, True, None)
    """
    return _ANSWERS.get(value_key(cell))


def is_tick(cell: str) -> bool:
    return bool(answer(cell)) or value_key(cell) in _TICKS


def one_spelling(cells: pl.Series) -> pl.Series:
    """Respell a column such as `Y`, `yes`, `N` and `no`, so that it has only two values."""
    if cells.n_unique() > _MOST_SPELLINGS:
        return cells
    counts = cells.drop_nulls().alias("cell").value_counts()
    spellings = counts.sort("count", "cell", descending=[False, True])["cell"].to_list()
    commonest = {answer(cell): cell for cell in spellings}
    letters = {cell.casefold() for cell in spellings if len(cell) == 1 and cell.isalpha()}
    # Beside yes and no, a dash may mean that nobody knows, and N, S and T may be anything.
    if set(commonest) != {True, False} or "-" in spellings or len(letters) > 2:
        return cells
    return cells.replace({cell: commonest[answer(cell)] for cell in spellings})


def stated_answers(meanings: Mapping[str, str]) -> dict[str, bool]:
    """The codes that a dictionary explains as yes or no, unless each would be read so anyway.

    >>> stated_answers({"0": "Yes", "1": "No", "9": "Unknown"}), stated_answers({"0": "No"})
    ({'0': True, '1': False}, {})
    >>> stated_answers({"0": "Y", "1": "N"}), stated_answers({"0": "M", "1": "F"})
    ({'0': True, '1': False}, {})
    """
    stated = {code: is_yes for code in meanings if (is_yes := answer(meanings[code])) is not None}
    # A lone F or N is more often a sex or "normal" than an answer.
    is_pair = len(set(stated.values())) == 2
    words = (code for code in stated if is_pair or not _is_code(meanings[code]))
    return stated if any(answer(code) != stated[code] for code in words) else {}


def _by_stated_answers(
    cells: pl.Series, levels: Sequence[str], stated: Mapping[str, bool]
) -> pl.Series:
    """Respell each cell as the one level that gives the same answer, by a dictionary's codes."""
    by_key, level_keys = (
        {value_key(code): stated[code] for code in stated},
        {*map(value_key, levels)},
    )

    def meant(cell: str) -> bool | None:
        is_word = value_key(cell)[0] and cell != "-"
        return by_key.get(value_key(cell), answer(cell) if is_word else None)

    respelt: dict[str, str] = {}
    for cell in cells.drop_nulls().unique():
        if meant(cell) is not None and value_key(cell) not in level_keys:
            alike = [level for level in levels if meant(level) == meant(cell)]
            respelt |= {cell: alike[0]} if len(alike) == 1 else {}
    return cells.replace(respelt) if respelt else cells


def in_words_of(cells: pl.Series, levels: Sequence[str], stated: Mapping[str, bool]) -> pl.Series:
    """Each yes or no in the spelling of `levels`, if those are a yes and a no.

    `stated` are the column's `stated_answers`. Without any, 1 is yes and 0 is no.
    """
    if stated:
        return _by_stated_answers(cells, levels, stated)
    answers = [answer(level) for level in levels]
    others = [level for level in levels if answer(level) is None]
    if max(answers.count(True), answers.count(False)) > 1 or any(map(_is_code, others)):
        return cells
    spelt, level_keys = cells.drop_nulls().unique().to_list(), set(map(value_key, levels))
    # Beside a 2, a 1 may mean either answer.
    coded = any(answer(cell) is None and not value_key(cell)[0] for cell in spelt)
    words = {
        is_yes: level for is_yes, level in zip(answers, levels, strict=True) if is_yes is not None
    }
    respelt = {
        cell: words[is_yes]
        for cell in spelt
        if (is_yes := answer(cell)) is not None and is_yes in words
        if value_key(cell) not in level_keys and not (_is_code(cell) and (coded or cell == "-"))
    }
    if "-" in spelt and "+" in respelt and False in words:
        respelt["-"] = words[False]
    return cells.replace(respelt) if respelt else cells


def as_digits(cells: pl.Series) -> pl.Series:
    """Yes and no as 1 and 0. An F stays as it is, because it may be a sex."""
    words = (cell for cell in cells.drop_nulls().unique() if not _is_code(cell) or cell in "yYnN")
    digits = {cell: str(int(is_yes)) for cell in words if (is_yes := answer(cell)) is not None}
    return cells.replace(digits) if digits else cells


def could_be_ticks(cells: pl.Series) -> bool:
    """Whether a column has blanks and few values: a quick test before the closer look of
    `ticks_in`.
    """
    return cells.has_nulls() and cells.head(1000).n_unique() <= _MOST_SPELLINGS


def ticks_in(cells: pl.Series, written: pl.Series) -> tuple[list[str], list[str]] | None:
    """The ticks and the blanks of a column that is only filled in where something holds.

    `written` are the cells before marks such as `?` were made missing. Those stay missing.
    """
    if not could_be_ticks(cells):
        return None
    ticks, gaps = levels_of(cells.cast(pl.String)), _lowercase_text(written).filter(cells.is_null())
    blanks = [""] if (gaps == "").any() else ["", *_EXPORTED_BLANKS]
    unticked = gaps.is_in(blanks).sum()
    if not ticks or not unticked:
        return None
    if all(map(is_tick, ticks)) and {tick.casefold() for tick in ticks} != {"x", "y"}:
        return ticks, blanks
    # Any one word may serve as a tick, but a few gaps beside it are only gaps.
    is_word = len(ticks) == 1 and value_key(ticks[0])[0] and answer(ticks[0]) is None
    return (ticks, blanks) if is_word and unticked >= len(cells) / 5 else None


def tick_levels(ticks: Sequence[str]) -> list[str]:
    """The names of the two levels of a ticked column: that of a blank, then that of a tick."""
    return [NO, YES] if is_tick(ticks[0]) else [BLANK, ticks[0]]


def with_blanks(
    cells: pl.Series, written: pl.Series, ticks: Sequence[str], blanks: Sequence[str]
) -> pl.Series:
    """Fill the blank cells of a ticked column with the name of the blank level."""
    return cells.cast(pl.String).set(_lowercase_text(written).is_in(blanks), tick_levels(ticks)[0])


def ticks_as(cells: pl.Series, level: str) -> pl.Series:
    """Respell every tick as `level`, if `level` is itself a way to tick a box."""
    ticks = [cell for cell in cells.drop_nulls().unique() if is_tick(cell) and is_tick(level)]
    return cells.set(cells.is_in(ticks).fill_null(False), level) if ticks else cells


def _lowercase_text(written: pl.Series) -> pl.Series:
    return written.cast(pl.String).str.to_lowercase().fill_null("")


def _is_code(cell: str) -> bool:
    """Whether a cell is a number, or a single Latin letter or sign."""
    return (len(cell) == 1 and cell.isascii()) or not value_key(cell)[0]
