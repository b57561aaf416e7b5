"""Copies stay together, and what only resembles a repeated patient is left alone."""

import numpy as np
import pytest
from studies import cross_validate

from roughdx.analyses.cohort.account import account_tables
from roughdx.cli.inspect import describe
from roughdx.data.tables.clean import clean, examine
from roughdx.data.tables.copies import _near_misses, copies
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError


def read(spec):
    return clean(spec, need_positive=False)


def facts(cases, account, table):
    tables = {made.name: made for made in account_tables("s", cases, account)}
    return tables[table].rows[0]["cells"]


def scores(rng, rows, items, levels, correlation):
    trait, noise = rng.normal(size=(rows, 1)), rng.normal(size=(rows, items))
    latent = np.sqrt(correlation) * trait + np.sqrt(1 - correlation) * noise
    return np.digitize(latent, np.linspace(-0.7, 1, levels - 1)).astype(float)


def oversampled(rng, y):
    return np.r_[np.arange(len(y)), rng.choice(np.flatnonzero(y), len(y) - 2 * y.sum())]


def named(X, y):
    return {f"lab_{at}": column for at, column in enumerate(X.T)} | {"dx": np.where(y, "ill", "ok")}


@pytest.fixture
def fault(outside_data):
    return lambda name, **more: Data(path=str(outside_data / "faults" / name), label="dx", **more)


def test_near_misses_equal_the_obvious_count():
    rng = np.random.default_rng(0)
    distinct, counts = np.unique(rng.integers(3, size=(300, 5)), axis=0, return_counts=True)
    one_apart = (distinct[:, None] != distinct).sum(axis=2) == 1
    assert _near_misses(list(distinct.T), counts).tolist() == (one_apart @ counts).tolist()


@pytest.mark.parametrize("correlation", [0, 0.4, 0.8])
@pytest.mark.parametrize(("rows", "items", "levels"), [(400, 7, 4), (400, 20, 2), (3000, 9, 4)])
def test_ties_by_chance_are_told_from_an_oversampled_class(rows, items, levels, correlation):
    rng = np.random.default_rng(0)
    X, y = scores(rng, rows, items, levels, correlation), 1 * (rng.random(rows) < 0.15)
    assert copies(X, y) is None
    assert copies(np.c_[X.sum(axis=1), X], 1 * (X.mean(axis=1) > X.mean())) is None
    taken = oversampled(rng, y)
    firsts = copies(X[taken], y[taken])
    assert (firsts == firsts[taken]).all()


def test_copies_with_new_ids_stay_together_and_are_counted(saved):
    rng = np.random.default_rng(0)
    X, y = scores(rng, 200, 15, 4, 0), np.arange(200) < 30
    taken = oversampled(rng, y)
    table = named(X[taken], y[taken]) | {"patient_id": [f"P{at:04}" for at in range(len(taken))]}
    cases, account = read(saved(table))
    assert cases.groups.tolist() == taken.tolist()
    assert facts(cases, account, "account")["exact_repeat"] == 140
    assert "copies" in facts(cases, account, "grouping")
    assert facts(*read(saved(table, id=False)), "account")["exact_repeat"] == 140


def test_oversampled_noise_scores_chance(fault):
    cases, account = read(fault("oversampled-scores.csv"))
    counted = facts(cases, account, "account")
    assert (counted["groups"], counted["exact_repeat"]) == (400, 288)
    made = cross_validate("random_forest", cases, folds=5, repeats=1)[0]
    assert (made.truth == made.predicted).mean() < 0.65


def test_near_copies_of_a_few_rows_are_asked_about(saved):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 5)), rng.random(400) < 0.4
    order = rng.permutation(440)
    X, y = np.r_[X, X[:40] + 0.02 * rng.normal(size=(40, 5))][order], np.r_[y, y[:40]][order]
    (question,) = examine(saved(named(X.round(2), y)), need_positive=False)[1].questions
    first, second = (int(word) - 1 for word in question.replace(",", "").split() if word.isdigit())
    assert abs(order[first] - order[second]) == 400


@pytest.mark.parametrize("width", [2, 3, 5])
def test_a_strong_interaction_is_no_sign_of_repeats(saved, width):
    X = np.random.default_rng(0).uniform(-1, 1, (500, width)).round(3)
    assert len(set(read(saved(named(X, X[:, 0] * X[:, 1] > 0)))[0].groups)) == 500


def test_rows_with_only_a_label_are_named_and_are_nobodys_visits(saved):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 3)).round(2).astype(str)
    X[100:] = ""
    cases, account = read(saved(named(X, rng.random(120) < 0.5)))
    counted = facts(cases, account, "account")
    assert (counted["groups"], counted["no_values"], counted["exact_repeat"]) == (120, 20, 0)
    assert "no value: 20, in data rows 101 to 120" in describe(cases, account)


def test_rows_with_hardly_a_value_join_no_patients(saved):
    rng = np.random.default_rng(0)
    X = np.c_[rng.normal(size=(120, 4)).round(2), rng.integers(2, size=120)].astype(str)
    X[::4, :4] = ""
    table = named(X, rng.random(120) < 0.5)
    assert len(set(read(saved(table))[0].groups)) == 120
    assert len(set(read(saved(table | {"MRN": np.arange(120) // 2}))[0].groups)) == 60


def test_bands_of_a_measurement_are_no_id(saved):
    rng = np.random.default_rng(0)
    hb = rng.uniform(6, 17, 200)
    table = named(np.c_[hb.round(1), rng.normal(size=200).round(2)], hb + rng.normal(size=200) < 11)
    table["pcv"] = [f"{low:.0f} - {low + 3:.0f}" for low in 3 * np.floor(hb)]
    assert "pcv" in read(saved(table))[0].features


@pytest.mark.parametrize(
    ("test", "value", "with_id"), [("LBTEST", "Result", False), ("co", "ile", True)]
)
def test_a_row_for_each_patient_and_test_is_asked_about(saved, test, value, with_id):
    rng = np.random.default_rng(0)
    owner, kind = np.divmod(np.arange(240), 4)
    table = {"patient_id": owner + 1} if with_id else {}
    table |= {"age": rng.integers(30, 90, 60)[owner], test: np.array(["Na", "K", "Hb", "Cr"])[kind]}
    table[value] = (np.array([140, 4, 13, 80])[kind] * rng.normal(1, 0.1, 240)).round(1)
    table["dx"] = rng.choice(["ill", "well"], 60)[owner]
    with pytest.raises(RoughdxError, match=f"patient and test: '{value}'.*'{test}'.*--keep"):
        read(saved(table))
    if with_id:
        assert len(set(read(saved(table, keep=[value]))[0].groups)) == 60
        visits = table | {test: np.array(["first", "second", "third", "last"])[kind]}
        visits[value] = rng.normal(100 + 3 * kind, 10).round(1)
        assert len(set(read(saved(visits))[0].groups)) == 60
        visits |= {"analyte": table[test], "value": visits.pop(value)}  # All on one scale.
        with pytest.raises(RoughdxError, match="patient and test: 'value'"):
            read(saved(visits))


@pytest.mark.parametrize("name", ["patient_last_name", "Surname", "Apellidos", "Фамилия", "fname"])
def test_names_are_set_aside_and_group_nothing(judged, name):
    cases, columns = judged({name: np.random.default_rng(0).choice(list("KLMNOPQR"), 60)})
    assert (columns[name].role, len(set(cases.groups))) == ("set aside", 60)


@pytest.mark.parametrize(("id", "site"), [("USUBJID", "SITEID"), ("subject_id", "centre_no")])
def test_the_sites_in_an_id_are_not_its_patients(saved, id, site):
    rng = np.random.default_rng(0)
    sites, place = np.divmod(np.arange(120), 4)
    table = named(rng.normal(size=(120, 3)).round(2), rng.random(120) < 0.5)
    table |= {id: [f"{a + 301}-{b + 1:03}" for a, b in zip(sites, place, strict=True)]}
    cases, _ = read(saved(table | {site: sites + 301}))
    assert (len(set(cases.groups)), len(cases.features)) == (120, 3)


def test_a_padded_code_whose_rows_are_unlike_is_asked_about(saved):
    rng = np.random.default_rng(0)
    table = named(rng.normal(size=(150, 3)).round(2), rng.random(150) < 0.5)
    table["Läsion"] = [f"{code:05}" for code in rng.choice(rng.integers(9999, size=30), 150)]
    with pytest.raises(RoughdxError, match=r"'Läsion'.*--id.*--categorical"):
        read(saved(table))
    assert len(set(read(saved(table, categorical=["Läsion"]))[0].groups)) == 150


@pytest.mark.parametrize(
    ("name", "settings", "groups", "features"),
    [
        ("independent-with-interaction.csv", {}, 400, 5),
        ("binned-ranges.csv", {}, 200, 4),
        ("label-only-rows.csv", {}, 120, 3),
        ("surname.csv", {}, 60, 3),
        ("site-subject-ids.csv", {}, 120, 3),
        ("lesion-code.csv", {"categorical": ["lesion"]}, 150, 4),
    ],
)
def test_the_known_tables_of_independent_patients(fault, name, settings, groups, features):
    cases, _ = read(fault(name, **settings))
    assert (len(set(cases.groups)), len(cases.features)) == (groups, features)


@pytest.mark.parametrize(
    ("name", "message"),
    [("near-copies-of-a-tenth.csv", "near copies"), ("lesion-code.csv", "'lesion'.*--categorical")],
)
def test_the_known_tables_that_draw_a_question(fault, name, message):
    with pytest.raises(RoughdxError, match=message):
        read(fault(name))


@pytest.mark.parametrize(("items", "levels"), [(4, 3), (6, 2)])
def test_an_oversampled_class_shows_even_where_most_rows_tie_by_chance(items, levels):
    rng = np.random.default_rng(0)
    X, y = scores(rng, 1000, items, levels, 0.2), np.arange(1000) < 150
    rows = oversampled(rng, y)
    assert copies(X[rows], y[rows]) is not None
    parity = (X[:, :3].sum(axis=1) % 2 == 0) & (rng.random(1000) < 0.6)
    for label in (y, parity, X.sum(axis=1) > 4):
        assert copies(X, label) is None
