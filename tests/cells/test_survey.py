import hashlib
import math
import struct

import numpy as np
import pytest
from PIL import Image

from roughdx.data.cells import sheet
from roughdx.data.cells.measure import FEATURES
from roughdx.data.cells.reading import read_image
from roughdx.data.cells.survey import survey
from roughdx.errors import RoughdxError

HERLEV = np.array([(255, 0, 0), (0, 0, 128), (0, 0, 255)], dtype=np.uint8)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cells/a").mkdir(parents=True)
    return tmp_path / "cells/a"


def save(path, pixels, mode=None, **options):
    image = Image.fromarray(pixels)
    (image.convert(mode) if mode else image).save(path, **options)


def run(folder, **options):
    return survey(folder.parent, folder.parents[1] / "sheets", **options)


@pytest.mark.parametrize(
    ("use_masks", "outline", "error"), [(True, "mask", 0.01), (False, "automatic", 0.06)]
)
def test_measures_are_those_of_geometry(folder, drawn, use_masks, outline, error):
    grey, labels = drawn(side=200, cell=0.4, nucleus=0.2)
    save(folder / "1.png", grey)
    save(folder / "1_mask.png", labels)
    (line,) = run(folder, use_masks=use_masks).to_dicts()
    digest = hashlib.sha256((folder / "1.png").read_bytes()).hexdigest()
    assert list(line) == ["row", "image", "label", "sha256", "outline", "fault", *FEATURES]
    assert list(line.values())[:6] == [1, "a/1.png", "a", digest, outline, None]
    nucleus = [60, math.pi * 40**2, math.pi * 80, 80, 1]
    cell = [135, math.pi * 80**2, math.pi * 160, 160, 1]
    assert [line[name] for name in FEATURES] == pytest.approx([*nucleus, *cell, 1 / 3], rel=error)
    assert line["cell_perimeter"] == round(line["cell_perimeter"], 4)


def test_every_format_gives_the_same_grey(folder, drawn):
    grey, labels = drawn()
    deep = grey.astype(np.uint16) * 257
    for mode, suffix in [
        ("L", "bmp"),
        ("RGB", "tif"),
        ("RGBA", "png"),
        ("P", "png"),
        ("LA", "png"),
    ]:
        save(folder / f"{mode}.{suffix}", grey, mode)
    save(folder / "deep.png", deep)
    save(folder / "big_endian.tif", deep.astype(">u2"))
    save(folder / "lossy.jpg", grey, "RGB", quality=98)
    turned = Image.Exif()
    turned[0x0112] = 6
    save(folder / "turned.png", np.rot90(grey), exif=turned)
    for path in list(folder.iterdir()):
        save(folder / f"{path.stem}-d.png", labels)
    assert run(folder)["nucleus_grey"].to_list() == pytest.approx([60] * 9, abs=0.2)


def test_colour_is_luma_and_transparent_is_white(folder, drawn):
    colours = np.array([(0, 0, 0, 0), (0, 0, 0, 0), (200, 100, 50, 255)], dtype=np.uint8)
    labels = drawn()[1]
    save(folder / "1.png", colours[labels])
    save(folder / "1-d.png", labels)
    luma, share = 0.299 * 200 + 0.587 * 100 + 0.114 * 50, (labels[labels > 0] == 2).mean()
    greys = run(folder).select("nucleus_grey", "cell_grey").row(0)
    assert greys == pytest.approx((luma, share * luma + (1 - share) * 255))


def test_every_kind_of_mask_gives_the_same_measures(folder, drawn):
    grey, labels = drawn()
    indexed = Image.fromarray(labels)
    indexed.putpalette([0, 0, 0, 128, 0, 0, 0, 128, 0])
    plain = [Image.fromarray(each) for each in (labels, labels.astype(np.uint16), HERLEV[labels])]
    for name, mask in enumerate([*plain, plain[0].convert("RGB"), plain[2].quantize(), indexed]):
        save(folder / f"{name}.png", grey)
        mask.save(folder / f"{name}-d.png")
    table = run(folder)
    assert table["outline"].to_list() == ["mask"] * 6
    assert table.select(FEATURES).n_unique() == 1


def test_each_bad_file_is_listed_with_its_reason(folder, drawn):
    grey, labels = drawn(noise=3)
    masks = {"size": labels[1:], "empty": labels.clip(0, 1), "bare": labels & 2, "odd": labels * 9}
    for name, mask in masks.items():
        save(folder / f"{name}.png", grey)
        save(folder / f"{name}-d.png", mask)
    save(folder / "orphan_mask.png", labels)
    save(folder / "blank.png", grey * 0)
    save(folder / "real.tif", grey.astype(np.float32))
    save(folder / "stack.tif", grey, save_all=True, append_images=[Image.fromarray(grey)])
    Image.new("1", (4097, 4096)).save(folder / "huge.png")
    (folder / "cut.png").write_bytes((folder / "odd.png").read_bytes()[:900])
    (folder / "notes.txt").write_text("notes")
    (folder / "link.png").symlink_to("nowhere")
    table = run(folder)
    assert dict(table.select("image", "fault").iter_rows()) == {
        "a/bare.png": "mask has no cytoplasm",
        "a/blank.png": "segmentation failed: no nucleus found",
        "a/cut.png": "image is unreadable: damaged or cut short",
        "a/empty.png": "mask has no nucleus",
        "a/huge.png": "image has more than 16,777,216 pixels",
        "a/link.png": "image is unreadable: a broken link, or not a file",
        "a/notes.txt": "image is unreadable: not BMP, PNG, JPEG or TIFF",
        "a/odd.png": "mask has neither Herlev's colours nor the labels 0, 1, 2",
        "a/orphan_mask.png": "mask with no image, or a second mask for one",
        "a/real.tif": "image is not grey or RGB of 8 or 16 unsigned bits",
        "a/size.png": "mask is 130 x 119 pixels, image is 130 x 120",
        "a/stack.tif": "image has several frames",
    }
    assert set(table.select("outline", *FEATURES).null_count().row(0)) == {12}


def test_sheets_show_outlines_and_faults_and_repeat_exactly(folder, drawn, tmp_path):
    grey, labels = drawn()
    for name in range(sheet.PER_SHEET):
        save(folder / f"{name}.bmp", grey)
        save(folder / f"{name}-d.bmp", labels)
    last = folder / f"细胞{'long' * 30}.png"
    last.touch()
    first, second = (tmp_path / f"sheets/contact_sheet_{number}.png" for number in (1, 2))
    marks = {sheet.NUCLEUS, sheet.CELL, sheet.FAULT}
    run(folder)
    for path, shown in ((first, marks - {sheet.FAULT}), (second, {sheet.FAULT})):
        with Image.open(path) as page:
            assert marks & {colour for _, colour in page.getcolors(2**16)} == shown
    before = first.read_bytes()
    last.unlink()
    run(folder)
    assert first.read_bytes() == before
    assert not second.exists()
    with pytest.raises(RoughdxError, match="would count as cells"):
        survey(folder, folder / "sheets")


@pytest.mark.parametrize(
    ("bits", "white_is_zero", "stored"),
    [
        (12, False, bytes.fromhex("333fff")),
        (16, False, struct.pack("<2H", 819, 4095)),
        (16, True, struct.pack("<2H", 52428, 0)),
    ],
)
def test_a_deep_tiff_is_as_bright_as_it_looks(tmp_path, bits, white_is_zero, stored):
    tags = {
        256: 2,
        257: 1,
        258: bits,
        259: 1,
        262: int(not white_is_zero),
        273: 8,
        279: len(stored),
    }
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    header = (
        b"II*\0" + struct.pack("<I", 12) + stored.ljust(4, b"\0") + struct.pack("<H", len(tags))
    )
    (tmp_path / "t.tif").write_bytes(header + entries + bytes(4))
    assert read_image(tmp_path / "t.tif")[1].ravel().tolist() == pytest.approx([51, 255])
