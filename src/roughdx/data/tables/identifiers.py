"""Tell ids and row numbers from measurements, by a column's name and by its values."""

import re
from enum import IntEnum

import numpy as np
import polars as pl

from roughdx.data.tables.spelling import tidy


class Identifier(IntEnum):
    """The kinds of id, in order of preference for grouping rows. The last two never group them."""

    PERSON = 1
    RECORD = 2
    ROW_NUMBER = 3
    CODE = 4


_PERSON = "patient(?:en)?|paciente|pat|subject|subj|usubj|participant|person|proband|individual"
_RECORD = "case|sample|record|specimen|study|chart|accession|admission|encounter|hospital|fall"
_NUMBER = "(?:id|identifier|no|nr|nbr|num|number|nummer|code|codenumber|idnumber|key|#)"
_PERSON_ID = re.compile(
    rf"(?:{_PERSON}|pt){_NUMBER}|(?:id|no|nr|num)(?:{_PERSON})|(?:patient)?mrn|ssn"
    rf"|(?:medicalrecord|nhs){_NUMBER}|(?:患者|病人|受试者)(?:编号|号|id)|(?:住院|病历|病案|门诊|身份证)号码?"
)
_RECORD_ID = re.compile(
    rf"(?:{_RECORD}){_NUMBER}|id{_NUMBER}?|u?uid|identifier|.*(?:编号|[样标]本号)"
)
_OWN_ID = re.compile(f"(?:case|sample|record|specimen|chart)?{_NUMBER}|编号")
# Each of these can also name a finding: a case or a control, pelvic inflammatory disease.
_PERHAPS_PERSON = re.compile(rf"{_PERSON}|pid|eid|患者|病人")
_PERHAPS_RECORD = re.compile("case|sample|record|specimen|accession|barcode|seqn")
_ROW = re.compile(
    r"(?:row|serial|sl|sr|s|seq)(?:no|nr|num|number|id)|row(?:names?)?|#|序号|indexlevel\d"
)
_PERHAPS_ROW = re.compile("no|nr|n|num|number|index|idx|obs|serial")
_MADE_UP = re.compile(r"(?:column|col|unnamed|var|field|v|x|f|c)?\d*")
_CODE = r"^(?:\p{L}{1,10}[-_ #]?[0-9]{2}[\w-]*|\p{L}+[-_]?[0-9]+|[0-9a-fA-F-]{16,}|0[0-9]{3,})$"
_PADDED = r"^(?:\p{L}{0,10}[-_ #]?00[0-9]+|[0-9a-fA-F-]{16,})$"
_DIAGNOSIS_CODE = r"^[A-Za-z][0-9]{2}\.?[0-9]?$"
_SITE = re.compile(
    "(?:study|trial|inv)?(?:site|cent(?:er|re|ro)|zentrum|clinic|klinik|ward|inv|investigator"
    rf"|doctor|physician|provider|practice|country)(?:{_NUMBER})"
)
_WHOSE = (
    f"{_PERSON}|pt|client|first|last|middle|full|family|given|maiden|sur|fore|nick|[flm]|doctor|dr"
    "|physician|surgeon|nurse|mother|father|parent|guardian|child|baby|kin|contact|s|of|the|and"
    "|vor|nach|familien|geburts|arzt|des|der|du|de|del|do|famille|completo|primer|segundo|paziente"
)
_NAME = (
    "names?|nm|initials|nom|prenom|prénom|nombres?|apellidos?|nome|cognome|sobrenome|naam"
    "|achternaam|voornaam|nazwisko|imię|efternamn|soyad[ıi]?|фамилия|имя|отчество|фио"
    "|.{0,4}(?:姓名|氏名)|이름|성명"
)
_NAMES = re.compile(f"(?:{_WHOSE})*(?:{_NAME})(?:{_WHOSE}|{_NAME})*[0-9]?")
_PEOPLE = re.compile(rf"(?:{_PERSON}|pt|full)?name|nom|nombre|(?:患者|病人)?姓名")


def words_of(name: str) -> list[str]:
    """Split a column's name into lower-case words.

    >>> words_of("PatientID"), words_of("case.id"), words_of("lipid")
    (['patient', 'id'], ['case', 'id'], ['lipid'])
    """
    return re.findall(r"[^\W_]+|#", re.sub("(?<=[a-z])(?=[A-Z])", " ", tidy(name)).lower())


def is_named_id(name: str) -> bool:
    joined = "".join(words_of(name))
    return bool(_PERSON_ID.fullmatch(joined) or _RECORD_ID.fullmatch(joined))


def names_people(name: str) -> bool:
    return bool(_PEOPLE.fullmatch("".join(words_of(name))))


def holds_names(name: str) -> bool:
    """Whether a column is of people's names, or of parts of them that strangers can share.

    >>> holds_names("patient_last_name"), holds_names("Apellidos"), holds_names("drug_name")
    (True, True, False)
    """
    return bool(_NAMES.fullmatch("".join(words_of(name))))


def names_site(name: str) -> bool:
    """Whether a column is the code of a place or a doctor, which many patients share."""
    return bool(_SITE.fullmatch("".join(words_of(name))))


def says_id(name: str) -> bool:
    """Whether anything in a column's name suggests an id, or it has no name to go by."""
    words = words_of(name)
    patterns = (_PERSON_ID, _RECORD_ID, _PERHAPS_PERSON, _PERHAPS_RECORD, _MADE_UP)
    return "id" in words or any(pattern.fullmatch("".join(words)) for pattern in patterns)


def are_long_numbers(values: np.ndarray) -> bool:
    """Whether the values are whole, have five digits or more, and are mostly not rounded."""
    if not len(values) or (values != np.round(values)).any():
        return False
    return bool(
        np.median(values) >= 10_000 and (values[values < 2**53] % 10 == 0).sum() <= len(values) / 2
    )


def identifier(cells: pl.Series, values: np.ndarray, first: bool) -> Identifier | None:
    """What kind of id the column is, if any. `values` are those of its cells that are numbers."""
    words, filled = words_of(cells.name), cells.count()
    name = "".join(words)
    if _PERSON_ID.fullmatch(name):
        return Identifier.PERSON
    if _ROW.fullmatch(name):
        return Identifier.ROW_NUMBER
    if names_site(cells.name):
        return Identifier.CODE
    fractions = bool((values != np.round(values)).any())
    named = _RECORD_ID.fullmatch(name) or "id" in words[:1] + words[-1:]
    if fractions and not _RECORD_ID.fullmatch(name):
        return None
    distinct, unnamed = cells.drop_nulls().n_unique(), bool(_MADE_UP.fullmatch(name))
    several = distinct > max(2, min(10, filled / 4))
    if several and _PERHAPS_PERSON.fullmatch(name):
        return Identifier.PERSON
    whole = len(values) == filled and not fractions
    expected = bool(named or (unnamed and first) or _PERHAPS_ROW.fullmatch(name))
    if whole and distinct == filled and _counts_rows(values, expected):
        return Identifier.ROW_NUMBER
    if named:
        # A site's or a doctor's id has too few values to be a patient's.
        varied = several and distinct > filled / 10
        is_record_id = varied or distinct > filled / 2 or (several and _OWN_ID.fullmatch(name))
        return Identifier.RECORD if is_record_id else Identifier.CODE
    if several and _PERHAPS_RECORD.fullmatch(name):
        return Identifier.RECORD
    if distinct < 10:
        return None
    if cells.dtype == pl.String and _are_serial_codes(cells.drop_nulls(), distinct, whole):
        return Identifier.RECORD
    return (
        Identifier.RECORD
        if whole and _are_serial_numbers(values, distinct, unnamed, first)
        else None
    )


def _are_serial_codes(cells: pl.Series, distinct: int, whole: bool) -> bool:
    """Whether the cells are serial codes such as P0042, and not categories such as HPV16."""
    if distinct <= len(cells) / 20 or (
        not whole and cells.str.contains(_CODE).sum() <= 0.9 * len(cells)
    ):
        return False
    if whole:
        return cells.str.len_chars().n_unique() == 1 and cells.str.contains("^0[0-9]{3}").any()
    if cells.str.contains(_DIAGNOSIS_CODE).all() and cells.str.head(1).n_unique() > 2:
        return False
    return distinct > len(cells) / 2 or cells.str.contains(_PADDED).any()


def _counts_rows(values: np.ndarray, expected: bool) -> bool:
    """Whether these distinct whole numbers lie too close together to be measurements."""
    rows, span = len(values), np.ptp(values) + 1
    steps = np.abs(np.diff(values))
    enough = rows >= 3 if expected else rows >= 10 and values.min() in (0, 1)
    if enough and (steps == 1).mean() >= 0.8:
        return True
    # Independent draws from this span would tie about this often, and here none do.
    return bool(rows * (rows - 1) / 2 / span >= 15)


def _are_serial_numbers(values: np.ndarray, distinct: int, unnamed: bool, first: bool) -> bool:
    """Whether a column without a meaningful name holds serial numbers."""
    if not unnamed:
        return False
    steps = np.diff(values)
    if first and values[0] in (0, 1) and distinct >= 20 and np.isin(steps, (0, 1)).all():
        return True
    in_order = distinct >= 30 and (steps > 0).sum() > 3 * (steps < 0).sum()
    return distinct >= len(values) / 5 and are_long_numbers(values) and bool(first or in_order)
