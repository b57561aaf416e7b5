"""What a column's name says about time and outcome, in the languages of clinical tables."""

import re
import unicodedata
from enum import Enum, auto
from functools import cache

from roughdx.data.tables.identifiers import words_of


class TimeName(Enum):
    FOLLOW_UP = auto()  # os_months, Nachbeobachtung
    BARE = auto()  # time, years, rtime
    STAY = auto()  # length_of_stay
    BASELINE = auto()  # age_days, symptom_duration
    OTHER = auto()  # stroke_days, days_of_fever


def plain_words(name: str) -> list[str]:
    """The words of a name without their accents and digits.

    >>> plain_words("Durée_suivi2"), plain_words("OSMonths")
    (['duree', 'suivi'], ['os', 'months'])
    """
    parted = re.sub("(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", name)
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", parted))
    return words_of(re.sub(r"\d+", " ", unicodedata.normalize("NFC", bare)))


_TIME = (
    "times?|duration|dur|zeit|dauer|temps|duree|delai|tiempo|duracion|tempo|durata|duracao|tijd|tid"
    "|czas|время|срок|时间|時間|期間|기간"
)
_UNIT = (
    "days?|weeks?|wks?|months?|mos?|mths?|mons?|years?|yrs?|tagen?|wochen|monaten?|jahren?|jours"
    "|semaines|mois|ans|annees|dias|semanas|meses|anos|giorni|settimane|mesi|anni|dagen|maanden"
    "|jaren|dagar|dni|дни|днеи|месяц(?:ы|ев)|мес|лет|годы|天数?|日数|月数?|年数?"
)
_SPAN = f"{_TIME}|{_UNIT}"
_LINK = (
    "to|until|till|of|in|at|the|bis|zum|zur|de|du|au|a|al|la|el|di|hasta|ate|jusqu|total|t|d|m|y"
)
_DEATH = (
    "death|dead|died|deceased|dth|mortality|mort|expired|vital|alive|survived|tod|verstorben"
    "|gestorben|deces|decede|muerte|muerto|fallecido|exitus|obito|morte|decesso|overleden|zgon"
    "|смерт[ьи]|умер|死亡|사망"
)
_EVENT = (
    f"{_DEATH}|events?|evt|censor(?:ed|ing)?|cens|cnsr|recur(?:red|rence)?|relapsed?|rel|progression"
    "|progressed|prog|failure|endpoint|ereignis|rezidiv|evenement|recidive|rechute|evento|recidiva"
    "|recaida|recurrencia|рецидива?|复发|再発|进展"
)
_STATUS = "status|stat|outcome|delta|statut|estado|stato|esito|исход|статус|状态|结局"
_ENDPOINT = "os|pfs|dfs|rfs|efs|dss|css|dmfs|mfs|ttp|tte|ttf|pfi|dfi|surv|fu|fup"
_FOLLOWED = re.compile(
    "followup|followed|lenfol|surviv(?!in)|lastcontact|lastseen|lastvisit|lastknown|timeatrisk"
    "|person(?:years|months|days|time)|(?:disease|event|progression|relapse|recurrence)free"
    "|nachbeob|nachsorge|nachverfolg|beobachtungs|u?e?berleb|suivi|survie|seguimi?ento|superviv"
    "|sobrevi|acompanhamento|sopravviv|overlev|uppfoljn|opvolg|przezyc|obserwacj|takip|sagkalim"
    "|наблюден|выживаем|дожити|随访|隨訪|生存|追跡|観察期間|추적|생존"
)
_FOLLOW_UP = re.compile(
    f"(?:{_ENDPOINT}|{_EVENT}|obs|observation|observed|follow)(?:{_LINK})*(?:{_SPAN})+(?:{_LINK})?"
    f"|(?:{_SPAN}|t)+(?:{_LINK}|first|last)*(?:{_ENDPOINT}|{_EVENT}|obs|observation|observed)"
    f"(?:(?:or)?(?:{_EVENT}|{_SPAN}))*"
)
_BARE = re.compile(f"(?:{_SPAN})(?:(?:{_LINK})?(?:{_SPAN}))?|{_ENDPOINT}")
_SHORT = re.compile("t|t?[_.]?stop|exit|[a-z]{1,2}time|[a-z][_. ]time")  # But T4 is a hormone.
_INDEX = "[_. ]?([0-9]{1,2}|[a-z])"
_INDEXED_TIME = re.compile(f"(?:{_TIME}|t){_INDEX}")
_INDEXED_EVENT = re.compile(f"(?:{_EVENT}|{_STATUS}|d|e){_INDEX}")
_STAY = re.compile(
    "lengthofstay|^(?:icu|hosp(?:ital)?)?los(?:days)?$|(?:icu|hospital)(?:stay|days)|verweildauer"
    "|liegedauer|sejour|estancia|degenza|住院(?:天数|时间)"
)
_AGE = "age|alter|edad|eta|idade|leeftijd|возраст|year|yr"
_BASELINE_WORD = re.compile("age|aged|alter|edad|eta|idade|ga|pack|ago|pre|prior|previous|score")
_BASELINE = re.compile(
    "symptom|sintom|onset|gestat|smok|educat|school|histor|before|baseline|predict|expect|probab"
    f"|^age(?:in|at)?(?:{_UNIT})|birth|beschwerde|возраст|年龄|病程"
)
_OUTCOME = re.compile(
    f"(?:is|has|had|any|overall|{_ENDPOINT}|{_EVENT}|{_STATUS}|{_UNIT}|hospital|inhospital|flag|ind"
    "|indicator|yn|生存)+"
)


@cache
def time_name(name: str) -> TimeName | None:
    """The kind of time that a name suggests, if any."""
    words = plain_words(name)
    joined = "".join(words)
    if any(map(_BASELINE_WORD.fullmatch, words)) or _BASELINE.search(joined):
        return TimeName.BASELINE
    if words == ["osmo"]:  # Osmolality, not overall survival in months.
        return None
    if _FOLLOWED.search(joined) or _FOLLOW_UP.fullmatch(joined):
        return TimeName.FOLLOW_UP
    if _BARE.fullmatch(joined) or _SHORT.fullmatch(name.lower()):
        return TimeName.BARE
    if _STAY.search(joined):
        return TimeName.STAY
    has_span = any(re.fullmatch(f"(?:{_SPAN})|time.+|.+(?:time|days)", word) for word in words)
    return TimeName.OTHER if has_span else None


def subject_of(name: str) -> str:
    """The event that a column's name refers to, without the words for time or status.

    >>> subject_of("days_to_stroke"), subject_of("TIMESTROKE"), subject_of("stroke_status")
    ('stroke', 'stroke', 'stroke')
    """
    filler = re.compile(f"{_SPAN}|{_LINK}|{_STATUS}|event|flag|tt")
    joined = "".join(word for word in plain_words(name) if not filler.fullmatch(word))
    return re.sub("^time|(?:time|days|status|stat)$", "", joined)


def indexed_pairs(names: list[str]) -> list[tuple[str, str]]:
    """The names of a time and its event that share an index, as textbooks write them.

    >>> indexed_pairs(["T1", "D1", "T4", "ta", "da", "time2", "status_2"])
    [('T1', 'D1'), ('ta', 'da'), ('time2', 'status_2')]
    """
    times, events = (
        {match[1]: name for name in names if (match := pattern.fullmatch(name.lower()))}
        for pattern in (_INDEXED_TIME, _INDEXED_EVENT)
    )
    return [(name, events[index]) for index, name in times.items() if index in events]


def names_outcome(name: str) -> bool:
    """Whether the whole name is that of an event or its status, as `os_status` or `recur` is."""
    return bool(_OUTCOME.fullmatch("".join(plain_words(name))))


def names_other_outcome(name: str) -> bool:
    """Whether a feature is named as an outcome. A plain `hospital` or `year` is not.

    >>> [names_other_outcome(name) for name in ("hospital_death", "relapse", "hospital", "year")]
    [True, True, False, False]
    """
    is_neutral = re.fullmatch(
        f"(?:{_UNIT}|hospital|flag|ind|indicator)+", "".join(plain_words(name))
    )
    return names_outcome(name) and not is_neutral


def names_event(name: str) -> bool:
    """Whether a label's name suggests follow-up. A plain `outcome` may be any diagnosis."""
    return names_outcome(name) and plain_words(name) != ["outcome"]


def names_late_age(name: str) -> bool:
    """Whether a name is that of an age or a year at the end of follow-up.

    >>> [names_late_age(name) for name in ("age_last_seen", "DeathYear", "age_at_diagnosis")]
    [True, True, False]
    """
    words = plain_words(name)
    rest = "".join(word for word in words if not re.fullmatch(f"{_AGE}|{_LINK}|bei|beim", word))
    is_age = any(re.fullmatch(_AGE, word) for word in words)
    is_late = re.fullmatch(f"(?:last|{_EVENT}|{_ENDPOINT}|exit|end|out)+", rest)
    return is_age and bool(is_late or _FOLLOWED.search(rest))


def names_death(name: str) -> bool:
    return names_outcome(name) and bool(re.search(_DEATH, "".join(plain_words(name))))
