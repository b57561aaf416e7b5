"""Refuse, before a run, a model that cannot learn from censored patients."""

from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.models.kind import Candidate
from roughdx.models.model import is_censored
from roughdx.models.sections import Network

_CENSORED = "cannot allow for patients whose follow-up ends before the horizon"


def require_censoring_allowed(candidate: Candidate, cases: Cases, home: str) -> None:
    """With nobody censored before the horizon, every model can run."""
    kind = candidate.kind
    if not is_censored(cases) or kind.build is None:
        return
    if kind.is_network and not candidate.is_calibrated:
        raise RoughdxError(
            f"{home}: the trainer {candidate[Network].trainer} {_CENSORED}. Use the trainer "
            "calibrated, which takes no epochs, learning_rate, momentum or weight_decay."
        )
    from roughdx.models.training_rows import takes, weight_argument

    classifier = kind.build(candidate, cases)
    if takes(classifier, "follow_up") or weight_argument(classifier):
        return
    if kind.name == "custom":
        name = type(classifier).__name__
        raise RoughdxError(f"{home}: {name} {_CENSORED}, since its `fit` takes no `sample_weight`.")
    raise RoughdxError(
        f"{home}: the kind {kind.name} {_CENSORED}. Use another, such as cox, logistic or bp."
    )
