"""A study with its settings resolved, and what an optional analysis adds to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic import Field, model_validator

from roughdx.data.tables.spec import (
    IMAGES_ONLY,
    TABLE_ONLY,
    CodedData,
    Data,
    External,
    Externals,
    Text,
    external_sets,
)
from roughdx.errors import RoughdxError
from roughdx.evaluation.designs import BySite, CrossValidation, Evaluation
from roughdx.models.candidates import first, varied
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.models.sections import Reduct, Threshold, Tuning
from roughdx.models.shape import Limit, Shape
from roughdx.models.training import InnerSelection, Selection, ThresholdTarget, Training
from roughdx.provenance.external_sets import suffix
from roughdx.settings import PARAMS, KeyedSettings, Keys, Section, dotted, refuse

# The key under `data` that records what a dictionary changes in the reading. It is no setting.
CODING = "dictionary_coding"


class Analysis(Section):
    """The settings of an analysis that a study may ask for.

    `analyses/<name>/settings.py` names its subclass `SETTINGS`, and the study gains the key
    `<name>`. A study with follow-up refuses it unless it `allows_censoring`.
    """

    allows_censoring: ClassVar[bool] = False

    def check(self, study: Study) -> None:
        """Refuse settings that do not fit the rest of the study."""

    def models_used(self, study: Study) -> list[Model]:
        """Return the models that the analysis fits, so that their limits can be checked."""
        return []

    def limits(self, study: Study, shape: Shape) -> Iterator[tuple[str, Limit]]:
        """Yield each size limit that applies, paired with the name of its model."""
        for model in self.models_used(study):
            yield from ((model.name, limit) for limit in model.limits(shape))


class StudyConfig(Section):
    """The keys of a study that belong to no optional analysis."""

    enabled: bool = True
    title: Text | None = None
    data: Data
    models: list[str] | None = Field(None, min_length=1)
    threshold: Threshold | None = None
    prevalence: float | None = Field(None, gt=0, lt=1)
    external: Externals = None
    claims: list[str] = Field([])
    reference: str | None = None
    subgroups: list[Text] = Field([])
    site: Text | None = None
    show_levels: bool = True
    expected_r2: float | None = Field(None, ge=0.001, lt=0.75)

    @model_validator(mode="before")
    @classmethod
    def _site_is_no_predictor(cls, given: Any) -> Any:
        """Add the site column to `data.ignore`, so that every reader of the table sets it aside."""
        site, data = map(given.get, ("site", "data")) if isinstance(given, dict) else (None, None)
        if not isinstance(site, str | int) or not isinstance(data, dict):
            return given
        if site in (data.get("label"), data.get("id")):
            raise refuse("site", "should be another column than the label and the id.")
        lists = {key: data.get(key, []) for key in ("ignore", "categorical", "numeric", "keep")}
        if not all(isinstance(columns, list) for columns in lists.values()):
            return given
        lists = {
            key: [column for column in columns if column != site] for key, columns in lists.items()
        }
        lists["ignore"].append(site)
        return given | {"data": data | lists}

    @model_validator(mode="after")
    def _has_a_positive_class(self) -> StudyConfig:
        for key in ("threshold", "prevalence"):
            if getattr(self, key) and self.data.positive is None:
                raise refuse(key, "is for two classes, with the disease named by data.positive.")
        return self

    @model_validator(mode="after")
    def _analyses_allow_censoring(self) -> StudyConfig:
        for key, value in self if self.data.time else ():
            is_refused = isinstance(value, Analysis) and not value.allows_censoring
            if is_refused or (key == "claims" and value):
                raise refuse(
                    key,
                    "this analysis cannot allow for censoring, and the study has follow-up "
                    f"(data.time). Remove {key} from the study.",
                )
        return self


@dataclass(frozen=True)
class Study:
    """A study, with the settings that it shares with the others in params.yaml.

    `config` is its own mapping in that file, and `known` has every model that the file defines.
    Each method that returns `KeyedSettings` gives one job just the settings that it depends on.
    """

    name: str
    config: StudyConfig
    seed: int
    evaluation: Evaluation
    tuning: Tuning
    shared: dict[str, dict[str, Any]]
    known: dict[str, Model]

    @property
    def home(self) -> str:
        """The dotted key of the study in params.yaml."""
        return f"studies.{self.name}"

    @property
    def models(self) -> dict[str, Model]:
        """The models that the study compares, including the one with no skill."""
        return self.own_models | {NO_SKILL: self.known[NO_SKILL]}

    @property
    def own_models(self) -> dict[str, Model]:
        names = self.config.models or self.known
        return {name: self.known[name] for name in names if name != NO_SKILL}

    @property
    def analyses(self) -> dict[str, Analysis]:
        return {key: value for key, value in self.config if isinstance(value, Analysis)}

    @cached_property
    def all_models(self) -> dict[str, Model]:
        """The compared models, and those that the optional analyses fit."""
        used = (
            model for analysis in self.analyses.values() for model in analysis.models_used(self)
        )
        return self.models | {model.name: model for model in used}

    @cached_property
    def keys(self) -> Keys:
        """Every setting that any of the study's jobs can depend on, by its dotted key."""
        keys = {"seed": self.seed} | dotted("evaluation", self.evaluation)
        keys |= dotted("tuning", self.tuning) | self._reduct
        for key, value in self.config:
            inner = dotted(f"{self.home}.{key}", value) if isinstance(value, Section) else None
            keys |= inner or {f"{self.home}.{key}": value}
        if isinstance(self.config.external, dict):
            del keys[f"{self.home}.external"]
            for name in self.externals:
                keys |= self.external(name).keys
        keys[f"{self.home}.models"] = list(self.models)
        keys |= self._coding
        return keys | {k: v for model in self.all_models.values() for k, v in model.keys.items()}

    def setting(self, key: str, without: tuple[str, ...] = ()) -> KeyedSettings[Any]:
        """Return the value of one key of the study's mapping, less the subkeys `without`."""
        value, home = getattr(self.config, key), f"{self.home}.{key}"
        if isinstance(value, Section):
            return KeyedSettings(value, dotted(home, value, without=without))
        return KeyedSettings(value, {home: value} if value or value is False else {})

    @property
    def externals(self) -> dict[str, External]:
        return external_sets(self.config.external)

    def external(self, name: str) -> KeyedSettings[External]:
        """Return the settings of one external set."""
        external = self.externals[name]
        return KeyedSettings(external, dotted(f"{self.home}.external{suffix(name)}", external))

    def described(self) -> KeyedSettings[dict[str, Model]]:
        """Return the models with no keys, for a job whose inputs already carry those keys."""
        return KeyedSettings(self.models, {})

    def trainings(self) -> KeyedSettings[dict[str, Training]]:
        """Return how each model is trained, with no keys, since the job's inputs carry them."""
        return KeyedSettings(
            {name: self.training(model, True).value for name, model in self.models.items()}, {}
        )

    def naming(self) -> KeyedSettings[tuple[str | None, str | None]]:
        """Return the study's title and the name of its outcome column."""
        return KeyedSettings(
            (self.config.title, self.config.data.label), self.setting("title").keys
        )

    def primary(self) -> KeyedSettings[str]:
        return KeyedSettings(
            self.evaluation.primary, {"evaluation.primary": self.evaluation.primary}
        )

    def grouping(self, key: str) -> KeyedSettings[tuple[Data, list[str]]]:
        """The table, and the columns that `subgroups` or `site` names."""
        named = self.setting(key)
        columns = [named.value] if isinstance(named.value, str) else named.value
        return KeyedSettings((self._table, list(dict.fromkeys(columns or ()))), named.keys)

    def seeded(self) -> KeyedSettings[int]:
        return KeyedSettings(self.seed, {"seed": self.seed})

    @property
    def is_of_images(self) -> bool:
        return Path(self.config.data.path).is_dir()

    @cached_property
    def _table(self) -> CodedData:
        """The settings for reading the table, without its download address and checksum."""
        data = self.config.data.model_copy(update={"url": None, "sha256": None})
        site = self.config.site if data.time else None
        if not data.dictionary:
            return CodedData.model_construct(**dict(data), site=site)
        from roughdx.data.tables.dictionary import with_coding  # Slow to import.

        return with_coding(data).model_copy(update={"site": site})

    @property
    def _coding(self) -> Keys:
        """The part of the dictionary that results depend on. Its words are not in it."""
        coding = self._table.model_dump(mode="json", exclude_defaults=True).get("coding")
        return {f"{self.home}.data.{CODING}": coding} if coding else {}

    def dictionary(self) -> KeyedSettings[tuple[Data, str | None]]:
        """Return the settings for reading the table, and the path of its dictionary."""
        path = self.config.data.dictionary
        return KeyedSettings((self._table, path), {f"{self.home}.data.dictionary": path})

    def reading(self) -> KeyedSettings[tuple[Data, Externals]]:
        """Return the settings for reading the table.

        An external set is included only if it is a part of the study's own file.
        """
        data = self._table
        held = {name: external for name, external in self.externals.items() if external.column}
        other = TABLE_ONLY if self.is_of_images else IMAGES_ONLY
        keys = self.setting("data", without=("url", "sha256", "dictionary", *other)).keys
        keys |= self._coding | (self.setting("site").keys if data.time else {})
        for name in held:
            keys |= {key: value for key, value in self.external(name).keys.items() if value}
        return KeyedSettings((data, held.get("") or held or None), keys)

    def require_fitting_source(self) -> None:
        """Refuse settings for tables in a study of images, and the reverse."""
        data, start = self.config.data, f"{PARAMS}: {self.home}"
        other, form = (
            (TABLE_ONLY, "a folder of images") if self.is_of_images else (IMAGES_ONLY, "a table")
        )
        for key in sorted(data.model_fields_set.intersection(other)):
            raise RoughdxError(f"{start}.data.{key}: does not apply to {form}.")
        if not self.is_of_images and data.label is None:
            raise RoughdxError(f"{start}.data.label: this setting is required.")
        for key in ("external", "subgroups", "site"):
            if self.is_of_images and getattr(self.config, key):
                raise RoughdxError(f"{start}.{key}: is for tables, not images.")

    def design(self, scheme: str) -> KeyedSettings[Any]:
        """How the cases are split: "cv", "site", or the key of an analysis with a `design`."""
        if scheme == "site":
            return KeyedSettings(BySite(), self.setting("site").keys)
        if scheme != "cv":
            return getattr(self.config, scheme).design(self)
        keys = {"seed": self.seed} | dotted("evaluation", self.evaluation, without=("primary",))
        return KeyedSettings(
            CrossValidation(self.evaluation.folds, self.evaluation.repeats, self.seed), keys
        )

    @property
    def _reduct(self) -> Keys:
        return {f"reduct.{key}": value for key, value in self.shared["reduct"].items()}

    def selection(self) -> KeyedSettings[Selection]:
        """Return the shared reduct settings, taking the first of any that lists candidates."""
        reduct = Reduct(**first(self.shared["reduct"]))
        return KeyedSettings(
            Selection(self.seed, reduct), {"seed": self.seed} | first(self._reduct)
        )

    def inner_selection(self) -> KeyedSettings[InnerSelection]:
        selection, folds = self.selection(), self.tuning.folds
        return KeyedSettings(
            InnerSelection(selection.value, folds), selection.keys | {"tuning.folds": folds}
        )

    @property
    def reported_schemes(self) -> list[str]:
        """The ways of splitting the cases whose design the report states."""
        return [
            "cv",
            *(key for key, analysis in self.analyses.items() if hasattr(analysis, "design")),
        ]

    @property
    def shares_reducts(self) -> bool:
        return any(map(self.selects_as_shared, self.models.values()))

    def selects_as_shared(self, model: Model) -> bool:
        """Whether the model can use the reducts that are computed once for the whole study."""
        shared = self._reduct.keys() <= model.keys.keys() and not varied(self._reduct)
        return shared and not model.scope.columns

    def threshold_target(self, model: str | None = None) -> KeyedSettings[ThresholdTarget]:
        """What the threshold of this model, or of any, is to achieve."""
        threshold = self.config.threshold
        if not threshold or (model and model not in (threshold.models or self.own_models)):
            return KeyedSettings(ThresholdTarget(), {})
        prevalence = self.config.prevalence if threshold.miss_cost else None
        target = ThresholdTarget(threshold.sensitivity, threshold.miss_cost, prevalence)
        given = {key: value for key, value in asdict(target).items() if value is not None}
        parents = {
            key: self.home if key == "prevalence" else f"{self.home}.threshold" for key in given
        }
        return KeyedSettings(
            target, {f"{parents[key]}.{key}": value for key, value in given.items()}
        )

    def training(self, model: Model, with_threshold: bool = False) -> KeyedSettings[Training]:
        target = (
            self.threshold_target(model.name)
            if with_threshold
            else KeyedSettings(ThresholdTarget(), {})
        )
        nested = model.kind.members or model.is_tuned or target.keys
        picks = model.is_tuned and not model.kind.members
        inner = self.tuning if picks else Tuning(folds=self.tuning.folds)
        tuning = dotted("tuning", self.tuning, without=() if picks else ("score",))
        keys = {"seed": self.seed} | model.keys | (tuning if nested else {}) | target.keys
        return KeyedSettings(
            Training(self.seed, model, inner if nested else None, target.value), keys
        )

    def limits(self, shape: Shape) -> Iterator[tuple[str, Limit]]:
        for model in self.models.values():
            yield from ((model.name, limit) for limit in model.limits(shape))
        for analysis in self.analyses.values():
            yield from analysis.limits(self, shape)
