"""Units of time, as they are typed in a horizon, a cell, a dictionary or a column's name."""

import re
import unicodedata

DAYS_IN = {"hours": 1 / 24, "days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
_SPELLINGS = {
    "hours": "h|hrs?|hours?|stunden?|heures?|horas?|ore|uur|час(?:а|ов|ы)?|小时",
    "days": "d|days?|tag(?:en?)?|jours?|dias?|giorn[oi]|dag(?:en|ar)?|dni"
    "|день|дн(?:и|я|еи)|[天日]数?",
    "weeks": "w|wks?|weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken|недел[ьия]|[周週]数?",
    "months": "mos?|mths?|mons?|months?|monat(?:en?)?|mois|mes(?:es|e|i)?|maand(?:en)?"
    "|мес(?:яц(?:а|ы|ев)?)?|[个ヶか]?月数?",
    "years": "y|yrs?|years?|jahr(?:en?)?|ans|annees?|anos?|ann[oi]|jaar|jaren|лет|год[аы]?|年数?",
}
_HORIZON = re.compile(r"\s*(\d+(?:\.\d+|,\d{1,2})?|\.\d+)[\s-]*(\D*?)\s*")


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


def time_unit(text: str | None) -> str | None:
    """The unit that a word stands for, if it is one of time.

    >>> time_unit("Yrs."), time_unit("días"), time_unit("mg")
    ('years', 'days', None)
    """
    word = _unaccented(text or "").strip(" .").lower()
    return next((unit for unit, spelt in _SPELLINGS.items() if re.fullmatch(spelt, word)), None)


def unit_in_name(name: str) -> str | None:
    """The unit that a column's name states. In `fu_5years`, the years are a limit and no unit.

    >>> [unit_in_name(name) for name in ("OSMonths", "fudays", "Zeit (Tage)", "d.time", "fu_5yr")]
    ['months', 'days', 'days', None, None]
    """
    name = re.sub(r"\d+[ _-]?[^\W\d_]+", " ", _unaccented(name))
    name = re.sub("(?i)(days|weeks|months|years|yrs|(?<=.)[天月年]数?$)", r" \1 ", name)
    words = re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    # A lone letter is a unit only in brackets: the d of `time_d` may be for death.
    words = [word for word in words if len(word) > 1 or not word.isascii() or f"({word})" in name]
    units = set(filter(None, map(time_unit, words)))
    return units.pop() if len(units) == 1 else None


def parse_horizon(horizon: float | str) -> tuple[float, str | None] | None:
    """A horizon's length and any unit, or None unless it is a length of time above zero.

    >>> parse_horizon(5), parse_horizon("2,5 Jahre"), parse_horizon("90d"), parse_horizon("soon")
    ((5.0, None), (2.5, 'years'), (90.0, 'days'), None)
    """
    if not isinstance(horizon, str):
        return (float(horizon), None) if horizon > 0 else None
    if not (parts := _HORIZON.fullmatch(horizon)):
        return None
    length, unit = float(parts[1].replace(",", ".")), time_unit(parts[2])
    return (length, unit) if length > 0 and (unit or not parts[2]) else None
