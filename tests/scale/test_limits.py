"""A method that cannot take a table is refused before any job, and a job asks for what it needs."""

import numpy as np
import pytest
from project import Project, small
from ruamel.yaml import YAML
from studies import made_up, settings_of

from roughdx.cli.starter.params import own_params
from roughdx.config.params import check_params
from roughdx.errors import RoughdxError
from roughdx.jobs.needs import Needs
from roughdx.jobs.preflight import require_within_limits
from roughdx.jobs.workers import in_parallel, with_progress
from roughdx.models.catalog import KINDS
from roughdx.models.saving import graph_of
from roughdx.models.shape import Shape

LONG, WIDE = Shape(20_001, 9, 9, 2), Shape(500, 100, 101, 2)
LM = {"kind": "bp", "hidden": 10, "trainer": ["momentum", "levenberg_marquardt"]}


def steps(model, **study):
    return check_params(small(**study) | {"models": {"m": model}}).enabled()


def needs_of(studies, shape):
    (study,) = studies.values()
    return Needs.to_train(study.training(study.models["m"]).value, 6, shape)


@pytest.mark.parametrize(
    ("model", "study", "shape", "said"),
    [
        (
            {"kind": "svm"},
            {},
            LONG,
            "SVM takes at most 20,000 rows.* 20,001. Use the kind boosting",
        ),
        ({"kind": "union_core"}, {}, WIDE, "all reducts takes at most 20 .* inputs: reduct"),
        ({"kind": "rule_network"}, {}, LONG, "induction takes at most 5,000 rows"),
        ({"kind": "rule_network"}, {}, WIDE, "induction takes at most 100 inputs"),
        (LM, {}, LONG, "20,000 rows.* adaptive"),
        (LM, {}, WIDE, "1,000 weights, and here there are 1,031"),
        ({"kind": "ga_bp"}, {"trainers": {"model": "m"}}, LONG, "m in trainers: Levenberg"),
    ],
)
def test_a_limit_is_named_with_its_alternative(model, study, shape, said):
    planned = steps(model, **study)
    require_within_limits(planned, {"wisconsin": Shape(5000, 20, 20, 2)})
    with pytest.raises(RoughdxError, match=said):
        require_within_limits(planned, {"wisconsin": shape})


@pytest.mark.parametrize("kind", ["random_forest", "boosting"])
def test_a_model_too_large_for_onnx_is_refused_before_training(kind):
    large = {"trees": 1000} if kind == "random_forest" else {"rounds": 5000, "depth": 20}
    shape = Shape(100_000, 20, 20, 5)
    require_within_limits(steps({"kind": kind}), {"wisconsin": shape})
    with pytest.raises(RoughdxError, match="saved ONNX model takes at most 2,000 megabytes"):
        require_within_limits(steps({"kind": kind} | large), {"wisconsin": shape})


@pytest.mark.parametrize("classes", [2, 5])
@pytest.mark.parametrize(
    ("name", "settings"),
    [("random_forest", {"trees": 30}), ("boosting", {"depth": 5}), ("svm", {})],
)
def test_the_estimated_size_of_a_saved_model_is_near_the_real_one(name, settings, classes):
    rng = np.random.default_rng(0)
    cases = made_up(rng.normal(size=(1500, 8)), rng.integers(classes, size=1500))
    training = settings_of(name, **settings)
    fitted = training.build(cases, "all").fit(cases.X, cases.y)
    (candidate,) = training.model.candidates().values()
    real = graph_of(fitted, training.model, cases).ByteSize()
    assert 0.85 < candidate.kind.saved_bytes(candidate, Shape.of(cases)) / real < 2.5


def test_auto_goes_without_what_cannot_scale():
    huge = Shape(700_000, 50, 50, 2)
    assert require_within_limits(steps({"kind": "auto"}), {"wisconsin": huge}) is None


def test_a_table_past_a_limit_starts_no_job(tmp_path):
    project = Project.make(tmp_path, small("bp", "rule_network"))
    (project / "data/raw/cases.csv").write_text((project / "data/raw/cases.csv").read_text() * 8)
    output = project.run(fails=True)
    assert "model rule_network: rule induction takes at most 5,000 rows" in output
    assert project.last_jobs() == []


def test_needs_grow_with_the_table():
    model = {"kind": "auto", "epochs": 1000}
    step = steps(model)
    little, large = needs_of(step, Shape(699, 9, 9, 2)), needs_of(step, Shape(100_000, 50, 50, 2))
    assert little.threads == 1 < large.threads
    assert little.megabytes(1) < large.megabytes(1) < large.megabytes(2)
    assert little.minutes(1) < large.minutes(2) < large.minutes(1)


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"custom"}))
def test_any_setting_with_candidates_has_needs(kind):
    sections = {key: one for one in KINDS[kind].sections for key in one.model_fields}
    for key in KINDS[kind].keys:
        value = sections[key].model_fields[key].default
        if isinstance(value, int | float):
            model = {"kind": kind, key: [value, value + 1 if isinstance(value, int) else value / 2]}
            assert needs_of(steps(model), WIDE).minutes(1) > 0


def test_workers_give_the_results_in_order():
    tasks = [(base, 3) for base in range(9)]
    assert list(in_parallel(pow, iter(tasks), 2)) == [base**3 for base in range(9)]


def test_a_long_job_says_how_far_it_is_and_a_short_one_nothing(capsys):
    assert list(with_progress("abcde", 5, "short", iter(range(9)).__next__)) == list("abcde")
    list(with_progress("abcde", 5, "long", iter(range(0, 90, 10)).__next__))
    assert capsys.readouterr().err.splitlines() == [
        "long: 2 of 5 done, about 30 s to go",
        "long: 4 of 5 done, about 10 s to go",
    ]


@pytest.mark.parametrize(
    ("rows", "columns", "last"),
    [
        (500, 9, "random_forest"),
        (3000, 600, "boosting"),
        (20_001, 2, "boosting_tuned"),
    ],
)
def test_init_chooses_models_that_can_take_the_table(rows, columns, last):
    cases = made_up(np.zeros((rows, columns)), np.arange(rows) % 2)
    text = own_params("own", {"path": __file__, "label": "y"}, cases)
    params = check_params(YAML(typ="safe").load(text))
    assert params.studies["own"].models[-3:] == [last, "points", "auto"]
    require_within_limits(params.enabled(), {"own": Shape(rows, columns, columns, 2)})
