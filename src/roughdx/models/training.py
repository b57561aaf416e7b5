"""All that one fit of a model depends on, and the estimator that it makes for a split."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from roughdx.evaluation.seeds import seed_for
from roughdx.models.kind import Candidate
from roughdx.models.model import Model
from roughdx.models.sections import Reduct, Tuning
from roughdx.models.shape import Shape

if TYPE_CHECKING:  # Planning a run needs these settings, and must not wait for scikit-learn.
    from roughdx.data.tables.cases import Cases
    from roughdx.models.preparation import KnownReducts


@dataclass(frozen=True)
class ThresholdTarget:
    """What a threshold is to achieve. `prevalence` goes with `miss_cost`."""

    sensitivity: float | None = None
    miss_cost: float | None = None
    prevalence: float | None = None


def inner_seed(seed: int, split: str) -> int:
    """The seed of a split's inner folds, which all models share."""
    return seed_for(seed, "inner", split)


@dataclass(frozen=True)
class Training:
    """All that a model's fit depends on. `tuning` is None if it needs no inner folds."""

    seed: int
    model: Model
    tuning: Tuning | None = None
    demand: ThresholdTarget = ThresholdTarget()

    def build(
        self,
        cases: Cases,
        split: str,
        reduct: list[int] | None = None,
        known: KnownReducts | None = None,
    ) -> Any:
        """Make a split's unfitted estimator. `reduct` is any already selected on its training rows.

        `known` has any that are already selected in its inner folds.
        Nothing is learnt from `cases`: they give the table's size, and the columns' names and
        types.
        """
        from roughdx.models.nested import Nested

        model = self.model.suited_to(cases)
        choices = model.candidates(len(cases.y))
        if self.tuning is None or (len(choices) == 1 and self.demand == ThresholdTarget()):
            return self.pipeline(next(iter(choices.values())), cases, split, reduct)
        # They do not get `reduct`, which has seen the rows that the inner folds hold out.
        built = {
            label: self.pipeline(candidate, cases, split, known=known)
            for label, candidate in choices.items()
        }
        return Nested(
            built,
            self.tuning.score,
            self.tuning.folds,
            **asdict(self.demand),
            random_state=inner_seed(self.seed, split),
            start=model.starting_weights(len(cases.y)),
        )

    def pipeline(
        self,
        candidate: Candidate,
        cases: Cases,
        split: str,
        reduct: list[int] | None = None,
        known: KnownReducts | None = None,
    ) -> Any:
        from roughdx.models.pipeline import PreparedClassifier
        from roughdx.models.preparation import Preparer

        assert candidate.kind.build, "a blend has members, and no estimator of its own"
        classifier, selector = candidate.kind.build(candidate, cases), None
        scope, name = self.model.scope, self.model.name
        if classifier.get_params().get("random_state", "absent") is None:
            seed = self.seed if scope.seed is None else scope.seed
            classifier.set_params(random_state=seed_for(seed, name, split))
        offered = sorted(cases.columns(scope.columns or (), f"models.{name}.columns"))
        if candidate.selects and reduct is None:
            selector = Selection(self.seed, candidate[Reduct]).build(cases, split, offered)
        columns = reduct or offered or None
        preparer = Preparer(
            cases.categorical,
            selector,
            columns,
            candidate.form,
            bool(candidate.kind.formula),
            known,
            candidate.kind.keeps_rare,
        )
        return PreparedClassifier(preparer, classifier)

    def seconds(self, shape: Shape) -> float:
        """Estimate the time of one fit, with any inner folds."""
        return self.model.seconds(shape) * (self.tuning.folds if self.tuning else 1)


@dataclass(frozen=True)
class Selection:
    """All that the choice of a reduct depends on."""

    seed: int
    reduct: Reduct

    def build(self, cases: Cases, split: str, offered: list[int] | None = None) -> Any:
        """Make the unfitted selector, for the columns `offered` or else for all."""
        from roughdx.methods.rough.selector import ReductSelector

        cases = cases.keeping(offered) if offered else cases
        return ReductSelector(
            discretisation=self.reduct.discretisation,
            bins=self.reduct.bins,
            search=self.reduct.search,
            population=self.reduct.search_population,
            generations=self.reduct.search_generations,
            categorical=cases.categorical,
            random_state=seed_for(self.seed, "reduct", split),
        )


@dataclass(frozen=True)
class InnerSelection:
    """All that the reducts of inner folds depend on."""

    selection: Selection
    folds: int
