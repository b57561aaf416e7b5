import pytest

from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data


@pytest.fixture
def saved(tmp_path):
    """Save text, bytes or columns, and give the settings that read the file."""

    def save(content, name="t.csv", **settings):
        if isinstance(content, dict):
            rows = [content, *zip(*content.values(), strict=True)]
            content = "".join(";".join(map(str, row)) + "\n" for row in rows)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Data(path=str(tmp_path / name), **{"label": "dx"} | settings)

    return save


@pytest.fixture
def judged(saved):
    """Clean some columns, beside a measurement and two classes. Gives the accounts by name."""

    def judge(columns, **settings):
        rows = range(len(next(iter(columns.values()))))
        rest = {"dose": [row % 7 + 0.5 for row in rows], "dx": ["ab"[row % 2] for row in rows]}
        cases, account = clean(saved(columns | rest | columns, **settings), need_positive=False)
        return cases, {column.name: column for column in account.columns}

    return judge
