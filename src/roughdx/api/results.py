"""The published results of a finished study."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cached_property
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any

import polars as pl

from roughdx.api.arguments import READING_KEYS, checked_arguments
from roughdx.api.frames import as_file, as_polars
from roughdx.api.summary import Summary
from roughdx.api.tables import case_frame, case_table_hashes, fact_frame
from roughdx.audit.history import outdated
from roughdx.errors import RoughdxError, choices
from roughdx.prediction.published import Request, predict_with_study
from roughdx.provenance.decision import Decision
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger

_FIRST_COLUMNS = "^(brier|auc)(_low|_high)?$"
_WORKING_DIRECTORY = RLock()


def load(folder: str | PathLike[str] = ".", study: str | None = None) -> "Results":
    """Open the results in a study's folder. Of several studies, `study` names the one to open.

    Without it, the results list them in `studies`, show every summary, and can predict.
    """
    home = Path(folder).expanduser().resolve()
    if not (path := home / REPORTS / LEDGER).is_file():
        raise RoughdxError(
            f"{home} holds no finished study: it has no {REPORTS / LEDGER}. Name the folder that "
            "holds params.yaml, and run `snakemake --cores all` there if it has not been run."
        )
    ledger = Ledger.load(path)
    if study is not None and study not in ledger.studies:
        raise RoughdxError(f"study: no such study. {choices(study, ledger.studies)}")
    return Results(home, ledger, study)


class Results:
    """A study's figures as they were published. `run_study` and `load` return one."""

    def __init__(self, folder: Path, ledger: Ledger, study: str | None):
        self.folder, self._ledger = folder, ledger
        self.studies = ledger.studies if study is None else [study]

    @property
    def study(self) -> str:
        """The study's name. Results of several studies are never taken for those of one."""
        if len(self.studies) > 1:
            raise RoughdxError(
                f"{self.folder} has the studies {', '.join(self.studies)}. Choose one, as in "
                f"roughdx.load(folder, study={self.studies[0]!r})."
            )
        return self.studies[0]

    @property
    def report(self) -> Path:
        return self.folder / REPORTS / "report.html"

    @property
    def recommended(self) -> str | None:
        """The name of the recommended model, or None if no model is."""
        return Decision(self._ledger.facts, self.study).recommended

    @property
    def comparison(self) -> pl.DataFrame:
        """A row for each model, best first, with its cross-validated scores and its standing.

        Cases are called as `predict` calls them: by the model's `threshold` where it has one.
        """
        scores = self.table("performance")
        if "threshold" in self.tables:
            at_threshold = self.table("threshold")
            scores = scores.update(at_threshold, on="model", include_nulls=True).join(
                at_threshold.select("model", threshold="final"),
                on="model",
                how="left",
                maintain_order="left",
            )
        if "standing" in self.tables:  # The first release did not record it.
            standing = self.table("standing").drop(set(scores.columns) - {"model"}, strict=False)
            scores = scores.join(standing, on="model", how="left", maintain_order="left")
        return scores.select("model", pl.col(_FIRST_COLUMNS), pl.exclude("model", _FIRST_COLUMNS))

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        facts = self._ledger.facts
        of_facts = [name for name in list(facts.named) if facts.table(self.study, name)]
        return sorted({*of_facts, *case_table_hashes(self._ledger, self.study)})

    def table(self, name: str) -> pl.DataFrame:
        """Return one of `tables` as a polars frame."""
        if name not in self.tables:
            raise RoughdxError(f"There is no table {name!r}. {choices(name, self.tables, 200)}")
        if rows := self._ledger.facts.table(self.study, name):
            return fact_frame(self._ledger.facts, rows)
        sha256 = case_table_hashes(self._ledger, self.study)[name]
        return case_frame(self.folder, self.study, name, sha256)

    @cached_property
    def charts(self) -> dict[str, Any]:
        """The report's charts as altair charts, by their descriptions."""
        from roughdx.api.charts import report_charts  # Importing altair takes a while.

        return report_charts(self.report, self._ledger.facts, self.study)

    def predict(
        self, frame: Any, *, model: str | None = None, explain: bool = False, **reading: Any
    ) -> pl.DataFrame:
        """Predict the cases of a polars or pandas frame, as `roughdx predict` does for a file.

        The recommended model is used unless `model` names another, and its cautions are printed.
        `reading` takes the command's other options, such as `id="patient"` or `missing=[-9]`.
        """
        settings = checked_arguments(reading, READING_KEYS)
        with as_file(as_polars(frame)) as path, self._inside_folder():
            published = Ledger.load().of(self.studies)
            if published.steps != self._ledger.of(self.studies).steps:
                raise RoughdxError(
                    f"The study in {self.folder} has been run again since these results were "
                    "loaded. Use the newer results, or call roughdx.load."
                )
            request = Request(str(path), settings, model, explain, "model=", "load(study=)")
            return predict_with_study(self._ledger, self.studies, request)

    def __repr__(self) -> str:
        return "\n\n".join(summary.text() for summary in self._summaries())

    def _repr_html_(self) -> str:
        return "".join(summary.html() for summary in self._summaries())

    def _summaries(self) -> Iterator[Summary]:
        for study in self.studies:
            with self._inside_folder():
                changed = outdated(self._ledger, self._ledger.fact(f"{study}.leader.model"))
            yield Summary.of(self._ledger, study, changed, str(self.report))

    @contextmanager
    def _inside_folder(self) -> Iterator[None]:
        """Every path that a study records is relative to its folder."""
        try:
            with _WORKING_DIRECTORY, chdir(self.folder):
                yield
        except OSError as error:
            raise RoughdxError(f"{error.filename}: {error.strerror or error}") from None
