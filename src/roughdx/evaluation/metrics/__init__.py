"""The metrics that every comparison reports, in the order of its columns."""

from pkgutil import resolve_name

from roughdx.evaluation.metrics.metric import Metric

_HOMES = (
    "rates:ACCURACY",
    "rates:SENSITIVITY",
    "rates:SPECIFICITY",
    "rates:PRECISION",
    "rates:F1",
    "mcc:MCC",
    "auc:AUC",
    "brier:BRIER",
)
METRICS: dict[str, Metric] = {
    metric.name: metric for metric in (resolve_name(f"{__name__}.{home}") for home in _HOMES)
}
