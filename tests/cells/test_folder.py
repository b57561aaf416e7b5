import subprocess
import sys

import pytest

from roughdx.data.cells.folder import CellImage, list_images
from roughdx.errors import RoughdxError


def listed(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return list_images(folder)


def test_rows_follow_the_posix_paths_and_labels_the_first_folder(tmp_path):
    assert listed(tmp_path, "a/deep/2.png", "loose.png", "a b/1.png", "Z/3.png") == [
        CellImage(1, "Z/3.png", "Z", None),
        CellImage(2, "a b/1.png", "a b", None),
        CellImage(3, "a/deep/2.png", "a", None),
        CellImage(4, "loose.png", None, None),
    ]


def test_only_paired_masks_and_litter_get_no_row(tmp_path):
    kept = {
        "a/1.BMP": "a/1-D.bmp",
        "a/1_mask.json": None,
        "a/X.v2.jpg": "a/x.v2_MASK.png",
        "a/notes.txt": None,
        "b/1-d.bmp": None,
        "b/2-d.json": None,
        "b/2.png": "b/2_mask.png",
    }
    litter = ["a/Thumbs.db", ".DS_Store", "__MACOSX/a/1.BMP", "a/Desktop.ini", ".git/x", "a/._1"]
    images = listed(tmp_path, *kept, *filter(None, kept.values()), *litter)
    assert {image.path: image.mask for image in images} == kept


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    listed(tmp_path, "elsewhere/1.png", "cells/a/2.png")
    (tmp_path / "cells/b").symlink_to(tmp_path / "elsewhere")
    assert [image.path for image in list_images(tmp_path / "cells")] == ["a/2.png", "b/1.png"]
    (tmp_path / "cells/a/up").symlink_to(tmp_path / "cells")
    with pytest.raises(RoughdxError, match="links to a folder that holds it"):
        list_images(tmp_path / "cells")


def test_an_empty_or_missing_folder_is_explained(tmp_path):
    with pytest.raises(RoughdxError, match="holds no images"):
        listed(tmp_path, "a/Thumbs.db")
    with pytest.raises(RoughdxError, match="not a folder"):
        list_images(tmp_path / "missing")


def test_listing_imports_no_heavy_library():
    code = "import sys, roughdx.data.cells.folder;"
    code += "print({'numpy', 'PIL', 'polars'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
