"""Reading a status, a time and a horizon, and refusing what would give a wrong risk."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from roughdx.analyses.cohort.account import account_tables
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.cohort.table_one import table_one
from roughdx.cli.inspect import describe
from roughdx.cli.starter.params import own_params
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean, examine
from roughdx.data.tables.described import described_columns
from roughdx.data.tables.external import read_external
from roughdx.data.tables.spec import CodedData, External, check_data
from roughdx.data.tables.timed import FollowUp
from roughdx.errors import RoughdxError
from roughdx.models.saved import SavedModel
from roughdx.prediction.published import Request, predict_with_file
from roughdx.provenance.facts import Table

SETTINGS = {"label": "status", "positive": "1", "competing": ["2"], "time": "years", "horizon": 5}
YEARS, STATUS = pl.col("years"), pl.col("status")


def cohort(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    marker = rng.lognormal(0, 0.5, rows)
    times = [rng.uniform(0, 14, rows), rng.exponential(12 / marker), rng.exponential(30, rows)]
    return pl.DataFrame(
        {
            "age": rng.integers(35, 85, rows),
            "marker": marker.round(4),
            "sex": rng.choice(["f", "m"], rows),
            "years": np.min(times, axis=0).round(2),
            "status": np.argmin(times, axis=0),
        }
    )


def with_cells(table, column, cells):
    values = table[column].cast(pl.String).scatter(list(cells), list(cells.values()))
    return table.with_columns(values)


def dated(table, form="%Y-%m-%d"):
    starts = [date(2001, 1, 1) + timedelta(int(day)) for day in np.arange(len(table)) * 7 % 900]
    ends = [s + timedelta(round(t * 365.25)) for s, t in zip(starts, table["years"], strict=True)]
    dates = pl.DataFrame({"entry": starts, "exit": ends}).select(pl.all().dt.strftime(form))
    return table.drop("years").hstack(dates)


@pytest.fixture
def spec(tmp_path):
    def saved(table, **settings):
        table.write_csv(tmp_path / "cases.csv")
        return check_data({"path": str(tmp_path / "cases.csv")} | SETTINGS | settings)

    return saved


@pytest.fixture
def external(tmp_path, spec):
    def read(table, study=None, **settings):
        table.write_csv(tmp_path / "other.csv")
        other = External(path=str(tmp_path / "other.csv"), **settings)
        return read_external(study or spec(cohort()), other).cases

    return read


def test_the_state_at_the_horizon():
    follow_up = FollowUp(np.array([0, 2, 5, 5, 5, 6, 2.0]), np.array([1, 0, 0, 1, 2, 1, 2]), 5)
    assert follow_up.event.tolist() == [1, 0, 0, 1, 0, 0, 0]
    assert follow_up.known.tolist() == [1, 0, 1, 1, 1, 1, 1]
    assert follow_up.reached.tolist() == [0, 0, 1, 0, 0, 1, 0]
    assert follow_up[np.array([5, 0])].time.tolist() == [6, 0]


def test_follow_up_is_read_saved_and_never_a_predictor(spec, tmp_path):
    table = with_cells(cohort(), "years", {0: "0"})
    data = spec(table, keep=["years"], ignore=["sex"])
    clean(CodedData.model_construct(**dict(data), site="sex"))[0].save(tmp_path)
    cases = Cases.load(tmp_path)
    years, status = table["years"].cast(float).to_numpy(), table["status"].to_numpy()
    assert (cases.features, cases.X.shape[1], cases.classes) == (["age", "marker"], 2, ["0", "1"])
    assert (cases.follow_up.time == years).all()
    assert (cases.follow_up.status == status).all()
    assert (cases.follow_up.site == (table["sex"] == "m").to_numpy()).all()
    assert (cases.y == ((status == 1) & (years <= 5))).all()
    assert cases.follow_up.horizon_in_words == "5 years"


@pytest.mark.parametrize(
    ("words", "settings", "classes"),
    [
        (
            ["alive", "Dead", "graft"],
            {"positive": "dead", "competing": ["GRAFT"]},
            ["no event", "Dead"],
        ),
        (["1", "2", "3"], {"positive": 2, "competing": [3]}, ["1", "2"]),
        (
            ["0", "1", "2"],
            {"classes": {0: "censored", 1: "relapse", 2: "death"}},
            ["no event", "relapse"],
        ),
    ],
)
def test_statuses_may_be_words_or_other_codes(spec, words, settings, classes):
    table = cohort()
    cases = clean(spec(table.with_columns(status=pl.Series(words)[table["status"]]), **settings))[0]
    assert cases.classes == classes
    assert (cases.follow_up.status == table["status"].to_numpy()).all()


def test_a_blank_status_is_not_dropped_where_it_may_mean_censored(spec):
    with pytest.raises(RoughdxError, match="have a time but no status"):
        clean(spec(cohort().with_columns(STATUS.replace(0, None))))


def test_a_table_in_which_everyone_has_the_event(spec):
    cases = clean(spec(cohort().with_columns(status=1), competing=[]))[0]
    assert cases.classes == ["no event", "1"]
    assert (cases.y == (cohort()["years"] <= 5).to_numpy()).all()


@pytest.mark.parametrize(
    "typed",
    [YEARS.cast(pl.String).str.replace(".", ",", literal=True), YEARS.cast(pl.String) + " years"],
)
def test_times_as_they_are_typed(spec, typed):
    follow_up = clean(spec(cohort().with_columns(typed), horizon="5 Jahre"))[0].follow_up
    assert (follow_up.time == cohort()["years"].to_numpy()).all()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({2: "-0.5", 8: "-9"}, "the time is negative in data rows 3, 9"),
        ({4: "NA"}, "the time is missing in data row 5"),
        ({4: "lost"}, "data row 5, column 'years': 'lost' is not an exact time"),
        ({4: "<1"}, "'<1' is not an exact time"),
        ({4: "3 months"}, "'3 months' is not an exact time"),
        ({4: "999", 7: "999"}, "looks like a code for a missing time"),
    ],
)
def test_a_bad_time_is_named(spec, cells, message):
    with pytest.raises(RoughdxError, match=message):
        clean(spec(with_cells(cohort(), "years", cells)))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"competing": []}, r"only one other status can mean censored.*'2' \(\d+\).*--competing"),
        ({"competing": ["3"]}, "no row of .* has the status '3'"),
        ({"competing": ["1"]}, "is the event itself"),
        ({"positive": None}, "must name the status of the event"),
        ({"horizon": 60}, "too few patients .* reach it: none.* followed to 3.* years"),
        ({"horizon": 0.02}, "too few patients .* have the event by then"),
        ({"horizon": "60 months"}, "is in years. Give it in years: about 5"),
        ({"horizon": 0}, "should be a number above 0"),
        ({"horizon": "soon"}, "should be a number above 0"),
        ({"horizon": None}, "--horizon: is required with time"),
        ({"time": None}, "--time: is required with horizon"),
        ({"time": ["age", "years"]}, "is not a date"),
        ({"time": "status"}, "both name the column"),
        ({"numeric": ["years"]}, "both name the column"),
        ({"classes": {0: "ill", 1: "censored", 2: "dead"}}, "seems to mean censored"),
    ],
)
def test_settings_that_cannot_be_meant(spec, settings, message):
    with pytest.raises(RoughdxError, match=message):
        clean(spec(cohort(), **settings))


@pytest.mark.parametrize(
    "form", ["%Y-%m-%d 09:30", "%d.%m.%Y", "%m/%d/%y", "%d%b%Y", "%B %e, %Y", "%Y%m%d"]
)
def test_two_dates_give_the_time_in_the_horizons_unit(spec, form):
    table = cohort()
    cases = clean(spec(dated(table, form), time=["entry", "exit"], horizon="60 months"))[0]
    assert cases.features == ["age", "marker", "sex"]
    assert cases.follow_up.horizon_in_words == "60 months"
    assert cases.follow_up.time == pytest.approx(12 * table["years"].to_numpy(), abs=0.02)


def test_five_calendar_years_reach_a_horizon_of_five_years(spec):
    table = with_cells(dated(cohort()), "exit", {0: "2006-01-01"})  # 1,826 days.
    assert clean(spec(table, time=["entry", "exit"], horizon="5y"))[0].follow_up.time[0] == 5


def test_dates_leave_nothing_to_guess(spec):
    def read(table, time=("entry", "exit"), horizon="5 years"):
        return clean(spec(table, time=list(time), horizon=horizon))[0].follow_up

    table = dated(cohort())
    assert read(table, horizon=1826).horizon_in_words == "1826 days"
    with pytest.raises(RoughdxError, match="give the horizon one, as in '60 years'"):
        read(table, horizon=60)
    with pytest.raises(RoughdxError, match="the end is before the start in data rows"):
        read(table, ["exit", "entry"])
    with pytest.raises(RoughdxError, match="holds dates"):
        read(table, ["exit"])
    with pytest.raises(RoughdxError, match="whether the day or the month is first"):
        read(dated(cohort(), "01/%m/%Y"))
    with pytest.raises(RoughdxError, match="some dates have the day first, and some the month"):
        read(with_cells(dated(cohort(), "%d/%m/%Y"), "exit", {0: "12/31/2009"}))


@pytest.mark.parametrize(
    "leak",
    [
        (YEARS * 12).round(),
        (YEARS + 0.1).log(),
        YEARS.clip(0, 2),
        (pl.col("age") + YEARS).floor(),
        pl.when(YEARS > 2).then(pl.lit("b")).otherwise(pl.lit("a")),
        pl.when(STATUS == 1).then(pl.col("marker")),
        YEARS * pl.col("marker").rank() / 300,
        STATUS > 0,
        STATUS == 2,
        (STATUS == 1) & (YEARS <= 5),
    ],
)
def test_a_column_made_from_the_outcome_is_asked_about(spec, leak):
    table = cohort().with_columns(x=leak)
    (question,) = examine(spec(table))[1].questions
    assert question.startswith("The column 'x'")
    assert not examine(spec(table, keep=["x"]))[1].questions


@pytest.mark.parametrize("seed", range(10))
def test_an_honest_year_of_entry_draws_no_question(spec, seed):
    table = cohort(100 + 100 * seed, seed)
    closes = pl.Series(np.random.default_rng(seed).uniform(0, 14, len(table))).clip(table["years"])
    entry = 2020 - pl.when(STATUS == 0).then(YEARS).otherwise(closes).round()
    assert not examine(spec(table.with_columns(enrolled=entry), id=False))[1].questions


def test_the_question_about_a_follow_up_column_offers_the_setting(spec):
    table = cohort().filter(STATUS < 2)
    (question,) = examine(spec(table, time=None, horizon=None, competing=[]))[1].questions
    assert "name it in data.time (--time)" in question


@pytest.mark.parametrize(
    ("name", "horizon", "competing"),
    [
        ("flchain", 10, []),
        ("lung", 1, []),
        ("melanoma", 5, [2]),
        ("mgus2", 10, [2]),
        ("pbc", 5, [2]),
    ]
    + [(name, 5, []) for name in ("gbsg", "rotterdam", "wilms")],
)
def test_real_tables_draw_no_question(outside_data, name, horizon, competing):
    path = str(outside_data / "timed" / f"{name}.csv")
    settings = SETTINGS | {"path": path, "horizon": horizon, "competing": competing}
    assert not examine(check_data(settings))[1].questions


def test_an_external_set_has_its_own_follow_up(spec, external):
    other = cohort(200, seed=1)
    assert (external(other).follow_up.time == other["years"].to_numpy()).all()
    from_dates = external(dated(other), time=["entry", "exit"])
    assert from_dates.follow_up.time == pytest.approx(other["years"].to_numpy(), abs=0.002)
    both = pl.concat(
        [cohort().with_columns(part=pl.lit("a")), other.with_columns(part=pl.lit("b"))]
    )
    cases = read_external(spec(both), External(column="part", values=["b"])).cases
    assert (cases.follow_up.status == other["status"].to_numpy()).all()
    assert (cases.y == from_dates.y).all()


def test_an_external_set_in_another_unit_or_too_short_is_refused(external):
    other = cohort(200, seed=1)
    with pytest.raises(RoughdxError, match="seems to have its times in another unit"):
        external(other.with_columns(YEARS * 12))
    with pytest.raises(RoughdxError, match="has its times in months, and the study in years"):
        external(other.rename({"years": "months"}), time="months")
    with pytest.raises(RoughdxError, match=r"too few patients in the external test set .* reach"):
        external(other.filter(YEARS < 4))


def test_a_dictionary_gives_the_unit_and_calls_no_class_censored(spec, tmp_path):
    path = tmp_path / "dictionary.csv"
    path.write_text('column,unit,levels\nfu,yr,\nstatus,,"0, censored | 1, relapse | 2, death"\n')
    data = spec(cohort().rename({"years": "fu"}), time="fu", dictionary=str(path))
    cases = clean(data)[0]
    assert cases.follow_up.horizon_in_words == "5 years"
    outcome = described_columns(data, str(path), cases)[1]
    assert outcome.levels == {"0": "no event", "1": "relapse", "2": "death"}


def test_those_censored_early_are_counted_in_neither_class(spec, monkeypatch):
    table, cells = cohort(), {}
    early = len(table.filter(STATUS == 0, YEARS < 5))
    events = len(table.filter(STATUS == 1, YEARS <= 5))
    cases, account = clean(spec(table))
    monkeypatch.setattr(Table, "add", lambda self, row, values, inputs: cells.update({row: values}))
    account_tables("s", cases, account)
    table_one("s", cases, None, LevelNames(cases, True))
    expected = [300 - early - events, events, early]
    assert [cells[f"s.data.cohort.{group}"]["cases"] for group in (1, 2, 3)] == expected
    assert [cells[f"s.data.class.{label}"]["cases"] for label in (1, 2)] == expected[:2]
    assert cells["s.data"]["censored"] == early
    assert f"By 5 years: {events} with the event" in describe(cases, account)


def test_a_new_study_lists_cox_in_place_of_splines(spec):
    params = own_params("s", SETTINGS, clean(spec(cohort()))[0])
    assert "cox: {kind: cox, splines: auto}" in params
    assert "logistic, cox, " in params.rpartition("models: [")[2]


def test_a_saved_model_says_what_its_risk_is_of(follow_up_study, tmp_path, capsys):
    path, new = follow_up_study / "models/cohort/cox.onnx", tmp_path / "new.csv"
    new.write_text("age,marker,smoker\n61,1.2,yes\n")
    calls = predict_with_file(path, Request(str(new), {}))
    assert 0 < calls["probability_relapse"][0] < 1
    assert "risk of “relapse” by 36 months, allowing that “death”" in capsys.readouterr().err
    saved = SavedModel.load(path).about.follow_up
    assert (saved["horizon"], saved["unit"], saved["competing"]) == (36, "months", ["death"])
