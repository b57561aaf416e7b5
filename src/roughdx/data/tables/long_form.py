"""Tables with a row for each patient and test, in which one column mixes all the tests' values."""

import re

import numpy as np
import polars as pl

from roughdx.data.tables.leak_names import plain_words, time_name
from roughdx.data.tables.leaks import COARSE, PER_VALUE
from roughdx.data.tables.sheet import Sheet
from roughdx.data.tables.spec import setting

_ROWS = 20_000
_TEST = re.compile(
    "(?:lab|lb|vs)?(?:test|analyte?|param(?:eter|etre|etro)?|variable|measure(?:ment)?|assay|item"
    "|(?:bio)?marker|component|loinc|prueba|examen|esame|untersuchung|(?:检验|检查)?项目)"
    "(?:name|code|cd|id|type|名称)?"
)
_VALUE = re.compile(
    "(?:lab|test|mess|result)?(?:value|result|wert|ergebnis|valeur|resultat|valore?|resultado)"
    "(?:num|numeric)?|aval|(?:lb|vs)(?:stresn|orres)|(?:检验)?结果|数值"
)


def long_form_question(sheet: Sheet, patients: pl.Series | None) -> str | None:
    """Return a question for the user if the table has a row for each patient and test.

    `patients` has each row's patient id, if the table has ids.
    """
    patient_codes = None
    if patients is not None and patients.drop_nulls().n_unique() <= 0.6 * patients.count():
        patient_codes = patients.head(_ROWS).rank("dense").fill_null(0).to_numpy()
    if test_and_value := _by_names(sheet, patient_codes) or _by_behaviour(sheet, patient_codes):
        test, value = test_and_value
        return (
            f"The table seems to have a row for each patient and test: {value!r} mixes the values "
            f"of all that {test!r} names. Reshape it to one row for each patient, with a column "
            f"for each test. If {value!r} is one measurement, list it in {setting('keep')}."
        )
    return None


def _is_undeclared(sheet: Sheet, name: str) -> bool:
    return sheet.columns[name].declared not in ("keep", "ignore", "id")


def _measurements(sheet: Sheet) -> dict[str, np.ndarray]:
    return {
        name: values
        for name, values in zip(sheet.features, sheet.X[:_ROWS].T, strict=True)
        if sheet.columns[name].levels is None and len(np.unique(values)) > COARSE
    }


def _tests(sheet: Sheet, name: str) -> np.ndarray:
    keys = sheet.cells[name][sheet.at[:_ROWS]].cast(pl.String)
    return keys.rank("dense").fill_null(0).to_numpy()


def _several_per_patient(tests: np.ndarray, patient_codes: np.ndarray | None) -> bool:
    """Whether a patient usually has several of the tests."""
    if patient_codes is None:
        return False
    return len(np.unique(np.c_[patient_codes, tests], axis=0)) >= 1.8 * len(
        np.unique(patient_codes)
    )


def _by_names(sheet: Sheet, patient_codes: np.ndarray | None) -> tuple[str, str] | None:
    """Find a test column and a value column by their names, and confirm them by their values."""

    def named(pattern: re.Pattern[str], names: list[str]) -> list[str]:
        matching = (name for name in names if pattern.fullmatch("".join(plain_words(name))))
        return [name for name in matching if _is_undeclared(sheet, name)]

    for test in named(_TEST, sheet.cells.columns):
        for value in named(_VALUE, sheet.features):
            values, tests = _measurements(sheet).get(value), _tests(sheet, test)
            in_scale = values is not None and _variance_explained(values, tests) >= 0.3
            if in_scale or _several_per_patient(tests, patient_codes):
                return test, value
    return None


def _by_behaviour(sheet: Sheet, patient_codes: np.ndarray | None) -> tuple[str, str] | None:
    """Find a test column and a value column by their values alone.

    The test varies within a patient, and sets the scale of every measurement that does too.
    """
    if patient_codes is None:
        return None
    changing = {
        name: values
        for name, values in _measurements(sheet).items()
        if _variance_explained(values, patient_codes) < 0.9 and not time_name(name)
    }
    if not 1 <= len(changing) <= 3 or not all(_is_undeclared(sheet, name) for name in changing):
        return None
    for test in sheet.cells.columns:
        if sheet.columns[test].account.type == "number" or not _is_undeclared(sheet, test):
            continue
        tests = _tests(sheet, test)
        in_turn = _several_per_patient(tests, patient_codes)
        if in_turn and all(
            _variance_explained(values, tests) >= 0.7 for values in changing.values()
        ):
            return test, next(iter(changing))
    return None


def _variance_explained(values: np.ndarray, keys: np.ndarray) -> float:
    """The share of the variance of the values' ranks that lies between keys, net of chance."""
    known = ~np.isnan(values)
    ranks = pl.Series(values[known]).rank().to_numpy()
    codes = np.unique(keys[known], return_inverse=True)[1]
    sizes = np.bincount(codes)
    if len(ranks) < len(sizes) + PER_VALUE or not ranks.var():
        return 0.0
    within = ((ranks - (np.bincount(codes, ranks) / sizes)[codes]) ** 2).sum()
    return float(1 - within / (len(ranks) - len(sizes)) / ranks.var(ddof=1))
