"""The dictionary's words in facts that join several names, or a name and numbers, in one text."""

import re

from roughdx.report.words import Words

_NUMBER = r"-?(?:inf|[\d.]+(?:e[-+]\d+)?)"
_BAND = re.compile(rf"((?:{_NUMBER} to )?(?:below )?{_NUMBER})( or more)?")


def listed(words: Words, text: str, separator: str, count: int | None = None) -> str:
    """Label a list of columns. A name may itself hold the separator, which `count` helps to see."""
    pieces, known, labels = text.split(separator), set(words.columns), []
    spare = len(pieces) - (count or 1)
    while pieces:
        lengths = range(min(spare + 1, len(pieces)), 1, -1)
        length = next((n for n in lengths if separator.join(pieces[:n]) in known), 1)
        labels.append(words.label(separator.join(pieces[:length])))
        pieces, spare = pieces[length:], spare - length + 1
    has_commas = separator == ", " and any("," in label for label in labels)
    return ("; " if has_commas else separator).join(labels)


def group_name(words: Words, column: str, group: str) -> str:
    """The meaning of a subgroup's level or, for a band of a measurement, the band with its unit."""
    if group in words.levels(column) or not (band := _BAND.fullmatch(group)):
        return words.level(column, group)
    return _with_unit(words, column, band[1]) + (band[2] or "")


def conditions(words: Words, text: str) -> str:
    """Reword the conditions of a rule, as `analyses.rules.facts` writes them."""
    present = sorted((name for name in words.columns if name in text), key=len, reverse=True)
    if not present:
        return text
    name = "|".join(map(re.escape, present))
    end = rf"(?=$| AND (?:{_NUMBER} < )?(?:{name}) (?:is|>|≤) )"
    condition = rf"(?:^|(?<= AND ))({_NUMBER} < )?({name}) (?:([>≤] {_NUMBER})|is (.+?)){end}"

    def reworded(match: re.Match[str]) -> str:
        above, column, bound, level = match.groups()
        test = _with_unit(words, column, bound) if bound else f"is {_level(words, column, level)}"
        return f"{above or ''}{words.label(column)} {test}"

    return re.sub(condition, reworded, text, flags=re.DOTALL)


def _level(words: Words, column: str, text: str) -> str:
    """The meaning of a level, which may follow a "not" or begin with one."""
    levels, denied = words.levels(column), text.removeprefix("not ")
    if denied == text or denied not in levels:
        return words.level(column, text)
    # With the levels "done", "not done" and a third, either reading could be the wrong one.
    return text if text in levels and len(levels) > 2 else f"not {levels[denied]}"


def _with_unit(words: Words, column: str, amount: str) -> str:
    return f"{amount} {words.unit(column)}".rstrip()
