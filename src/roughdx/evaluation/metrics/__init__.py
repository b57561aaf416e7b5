"""The metrics that every comparison reports, in the order of its columns."""

from roughdx.evaluation.metrics.auc import AUC
from roughdx.evaluation.metrics.brier import BRIER
from roughdx.evaluation.metrics.mcc import MCC
from roughdx.evaluation.metrics.metric import Metric
from roughdx.evaluation.metrics.rates import ACCURACY, F1, PRECISION, SENSITIVITY, SPECIFICITY

METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (ACCURACY, SENSITIVITY, SPECIFICITY, PRECISION, F1, MCC, AUC, BRIER)
}
