"""GA-BP with a binary chromosome, which also picks the number of hidden nodes."""

from __future__ import annotations

from dataclasses import replace

from pydantic import Field

from roughdx.models.kind import estimator
from roughdx.models.kinds import ga_bp
from roughdx.models.sections import GA, Network
from roughdx.settings import Section


class BinaryCoding(Section):
    bits: int = Field(8, ge=2, le=16)


KIND = replace(
    ga_bp.KIND,
    name="binary_ga_bp",
    sections=(Network, GA, BinaryCoding),
    build=estimator("roughdx.methods.networks.binary_ga_bp:BinaryGABPClassifier"),
    about="A neural network whose size and starting weights a genetic search picks.",
)
