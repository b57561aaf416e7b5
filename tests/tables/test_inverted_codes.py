"""Yes and no are read by the dictionary's codes, whichever way round those are."""

import numpy as np
import polars as pl
import pytest

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.described import described_columns
from roughdx.data.tables.external import read_external
from roughdx.data.tables.new_cases import Schema, read_new
from roughdx.data.tables.spec import Data, External

pytestmark = [
    pytest.mark.parametrize(("yes", "no"), [("0", "1"), ("1", "2"), ("1", "0"), ("a", "b")]),
    pytest.mark.parametrize(
        "words", [("Yes", "No"), ("oui", "NON"), ("Y", "N"), ("true", "false")]
    ),
]


def save(path, smokes, ill, seed=0):
    """`smokes` and `ill` spell yes and no, in turn. Return who smokes, and who is ill."""
    rng = np.random.default_rng(seed)
    smoking, illness = rng.integers(0, len(smokes), 80), rng.integers(0, 2, 80)
    columns = {"smokes": np.array(smokes)[smoking], "dx": np.array(ill)[illness]}
    pl.DataFrame({"age": rng.uniform(20, 90, 80).round(1)} | columns).write_csv(path)
    return smoking % 2 == 0, illness == 0


def study(folder, yes, no, positive):
    levels = f'"{yes}, Yes | {no}, No"'
    rows = f"column,label,unit,levels,low,high\nsmokes,,,{levels},,\ndx,,,{levels},,\n"
    (folder / "words.csv").write_text(rows)
    paths = {"path": str(folder / "t.csv"), "dictionary": str(folder / "words.csv")}
    return Data(**paths, label="dx", positive=positive)


@pytest.mark.parametrize("with_codes", [False, True])
def test_the_studys_own_table_may_have_the_words(tmp_path, yes, no, words, with_codes):
    smokes, _ = save(tmp_path / "t.csv", [*words, yes, no] if with_codes else words, ["Yes", "No"])
    spec = study(tmp_path, yes, no, "Yes")
    cases, _ = clean(spec)
    assert cases.levels[1] == [yes, no]
    assert (cases.X[:, 1] == 0).tolist() == smokes.tolist()
    smoking, outcome = described_columns(spec, spec.dictionary, cases)
    assert smoking.levels == {yes: "Yes", no: "No"}
    assert outcome.levels == {"Yes": "Yes", "No": "No"}


def test_an_external_set_and_new_cases_may_have_the_words(tmp_path, yes, no, words):
    save(tmp_path / "t.csv", [yes, no], [yes, no])
    smokes, ill = save(tmp_path / "new.csv", words, words, seed=1)
    spec, path = study(tmp_path, yes, no, yes), str(tmp_path / "new.csv")
    external = read_external(spec, External(path=path)).cases
    assert (external.X[:, 1] == 0).tolist() == smokes.tolist()
    assert (external.y == 1).tolist() == ill.tolist()
    clean(spec)[0].save(tmp_path)
    new = read_new(Data(path=path, label="dx"), Schema.of(Cases.load(tmp_path)))
    assert new.X[:, 1].tolist() == external.X[:, 1].tolist() and not new.impossible.any()
