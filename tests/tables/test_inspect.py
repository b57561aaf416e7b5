"""The `inspect` command and the reading options."""

import json

import pytest

from roughdx.cli.arguments import parser
from roughdx.cli.inspect import run
from roughdx.data.tables.spec import IMAGES_ONLY, TABLE_ONLY, Data
from roughdx.errors import RoughdxError


@pytest.fixture
def inspect(saved, capsys):
    def printed(*flags, as_json=False):
        table = {"MRN": [5, 5, 8, 9], "a": [">9", -1, 3, 4], "b": "xyxy", "dx": ["M", "B", "B", ""]}
        options = ["inspect", saved(table).path, "--label", "dx", *["--json"] * as_json, *flags]
        run(parser().parse_args(options))
        return capsys.readouterr().out

    return printed


def test_json(inspect):
    found = json.loads(inspect("--missing", "-1", "--ignore", "b", "--header", "1", as_json=True))
    expected = {"rows": 4, "features": ["a"], "classes": {"B": 2, "M": 1}, "missing": 1}
    assert {key: found[key] for key in expected} == expected


def test_text(inspect):
    lines = [" ".join(line.split()) for line in inspect().splitlines()]
    assert "Rows: 4, of which 1 set aside for lack of a label" in lines
    assert "MRN number id 0 looks like an id" in lines
    assert "a number feature 0 -1 to 9 1 censored, read as the bound" in lines
    assert "b category feature 0 x, y" in lines


@pytest.mark.parametrize("flag", ["--encoding", "--delimiter", "--numeric"])
def test_a_bad_option_is_named(inspect, flag):
    with pytest.raises(RoughdxError, match=flag):
        inspect(flag, "nonsense")


def test_each_setting_says_which_sources_it_is_for():
    shared = {"path", "url", "sha256", "positive", "classes", "id_pattern"}
    assert {*TABLE_ONLY, *IMAGES_ONLY} == Data.model_fields.keys() - shared
