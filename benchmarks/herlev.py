"""Check cell measurement against the 917 Herlev pap-smear cells.

    python benchmarks/herlev.py FOLDER

FOLDER holds herlev_917_bmp.tar.xz and new_database_results.xls. The data are those of Jantzen,
Norup, Dounias and Bjerregaard, "Pap-smear Benchmark Data For Pattern Classification".
"""

import argparse
import tarfile
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import xlrd

from roughdx.data.cells.folder import CellImage, list_images
from roughdx.data.cells.measure import FEATURES, Unmeasurable
from roughdx.data.cells.reading import read_image, read_mask
from roughdx.data.cells.segment import segment
from roughdx.data.cells.survey import survey
from roughdx.evaluation.splits import stratified_group_folds
from roughdx.methods.networks.ga_bp import GABPClassifier

CLASSES = ("normal", "dysplastic", "carcinoma")
PUBLISHED = {
    "nucleus_area": "Kerne_A",
    "nucleus_grey": "Kerne_Ycol",
    "nucleus_perimeter": "KernePeri",
}
REPEATS, FOLDS = 5, 10
FEW, DRAWS = 80, 100


def unpack(source: Path, into: Path) -> Path:
    """Return the folder of the seven classes."""
    with tarfile.open(source / "herlev_917_bmp.tar.xz", "r|xz") as archive:
        archive.extractall(into, filter="data")
    return into / "smear2005" / "New database pictures"


def median_errors(source: Path, table: pl.DataFrame) -> dict[str, float]:
    sheet = xlrd.open_workbook(source / "new_database_results.xls").sheet_by_index(0)
    header, *rows = (sheet.row_values(row) for row in range(sheet.nrows))
    published = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    theirs = pl.DataFrame([published[Path(image).name] for image in table["image"]])
    pairs = {name: (table[name], theirs[column]) for name, column in PUBLISHED.items()}
    pairs["cell_area"] = table["cell_area"], theirs["Kerne_A"] + theirs["Cyto_A"]
    return {name: (ours / given - 1).abs().median() for name, (ours, given) in pairs.items()}


def dice(folder: Path, image: CellImage) -> list[float]:
    """For the nucleus and for the cell. A failed segmentation scores 0."""
    picture, grey = read_image(folder / image.path)
    try:
        found = segment(grey)
    except Unmeasurable:
        return [0, 0]
    drawn = read_mask(folder / image.mask, picture.size)
    return [2 * (a & b).sum() / (a.sum() + b.sum()) for a, b in zip(found, drawn, strict=True)]


def classes(table: pl.DataFrame) -> np.ndarray:
    return np.array([[word in label for word in CLASSES].index(True) for label in table["label"]])


def right(table: pl.DataFrame, train: np.ndarray, seed: int) -> int:
    """Count the right answers on the rest. A cell that was not measured gets a wrong one."""
    X, y = table.select(FEATURES).to_numpy(), classes(table)
    measured = table["fault"].is_null().to_numpy()
    train, test = train & measured, ~train & measured
    model = GABPClassifier(trainer="momentum", random_state=seed).fit(X[train], y[train])
    return int((model.predict(X[test]) == y[test]).sum())


def cross_validated(table: pl.DataFrame, groups: np.ndarray, seed: int) -> float:
    fold = stratified_group_folds(classes(table), groups, FOLDS, seed)
    return sum(right(table, fold != each, seed) for each in range(FOLDS)) / len(table)


def trained_on_few(table: pl.DataFrame, seed: int) -> float:
    y = classes(table)
    # Even steps along the cells, shuffled within each class, keep the classes' shares.
    lined_up = np.lexsort((np.random.default_rng(seed).random(len(y)), y))
    drawn = lined_up[((np.arange(FEW) + 0.5) * len(y) / FEW).astype(int)]
    return right(table, np.isin(np.arange(len(y)), drawn), seed) / (len(y) - FEW)


def print_dice(folder: Path) -> None:
    scores = np.array([dice(folder, image) for image in list_images(folder)])
    tuned = np.arange(len(scores)) % 3 == 0
    print("\nDice without masks: mean (median)")
    for name, part in (
        ("all", scores),
        ("every third, on which it was tuned", scores[tuned]),
        ("the other two thirds", scores[~tuned]),
    ):
        nucleus, cell = (f"{each.mean():.3f} ({np.median(each):.3f})" for each in part.T)
        print(f"  {name}, {len(part)} cells: nucleus {nucleus}, cell {cell}")


def print_accuracy(table: pl.DataFrame) -> None:
    def show(name: str, scores: list[float]) -> None:
        print(f"  {name}: {np.mean(scores):.1%} (SD {np.std(scores, ddof=1):.1%})", flush=True)

    # Slides are not published. Names are serial numbers, so near ones were probably taken together.
    names = [Path(image).name for image in table["image"]]
    for name, keys in (
        ("ungrouped", names),
        ("grouped by the first number in the name", [name.split("-")[0] for name in names]),
        ("grouped by its first 5 digits", [name[:5] for name in names]),
    ):
        scores = [cross_validated(table, np.array(keys), seed) for seed in range(REPEATS)]
        show(f"{REPEATS} x {FOLDS}-fold, {name}, {len(set(keys))} groups", scores)
    show(f"{FEW} training cells, {DRAWS} draws", [trained_on_few(table, s) for s in range(DRAWS)])


def main() -> None:
    parser = argparse.ArgumentParser(description="Check cell measurement on the Herlev cells.")
    parser.add_argument("folder", type=Path, help="holds the tar.xz and the xls")
    source = parser.parse_args().folder
    tables = {}
    with TemporaryDirectory() as scratch:
        folder = unpack(source, Path(scratch))
        for name, use_masks in (("with masks", True), ("without masks", False)):
            start = time.process_time()
            table = tables[name] = survey(folder, Path(scratch) / "sheets", use_masks)
            each = 1000 * (time.process_time() - start) / len(table)
            print(
                f"{name}: {table['fault'].count()} of {len(table)} failed, {each:.0f} CPU ms each"
            )
        print_dice(folder)
    print("\nMedian error against the published sheet, with masks")
    for name, error in median_errors(source, tables["with masks"]).items():
        print(f"  {name}: {error:.2%}")
    counts = dict(zip(CLASSES, np.bincount(classes(table)).tolist(), strict=True))
    for name, table in tables.items():
        print(f"\nGA-BP accuracy {name}, {counts}; a failed cell counts as wrong")
        print_accuracy(table)


if __name__ == "__main__":
    main()
