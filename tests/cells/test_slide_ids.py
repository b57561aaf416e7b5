import polars as pl
import pytest

from roughdx.data.tables.images import image_cases
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError


def groups(names, hashes, faults=None):
    rows = range(len(names))
    labels = ["ab"[row % 2] for row in rows]
    survey = pl.DataFrame(
        {"row": rows, "image": names, "label": labels, "sha256": list(hashes), "outline": "mask"}
    ).with_columns(fault=pl.Series(faults or [None] * len(rows), dtype=str), area=pl.col("row") / 2)
    spec = Data(path="cells", positive="a", id_pattern=r"^(\d*)-")
    return image_cases(survey, spec)[0].groups.tolist()


def test_each_image_has_the_id_in_its_name():
    names = ["a/notes.txt", "b/1-1.png", "a/1-2.png", "b/2-1.png", "a/3-1.png"]
    assert groups(names, "vwxyz", ["unreadable", None, None, None, None]) == [0, 0, 1, 2]


def test_slides_that_share_an_image_stay_whole_and_together():
    names = ["a/1-1.png", "b/2-1.png", "a/2-2.png", "b/3-1.png", "a/3-2.png", "b/4-1.png"]
    assert groups(names, "xxyyzw") == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("name", ["b/cell.png", "b/-1.png"])
def test_a_name_without_an_id_is_refused(name):
    with pytest.raises(RoughdxError, match=f"no id in the name of cells/{name}"):
        groups(["a/1-1.png", name], "xy")
