"""Our estimators give the same bytes on a CPU with neither wide vectors nor fused multiply-add."""

import os
import pickle
import platform
import subprocess
import sys

import numpy as np

import roughdx
from roughdx.methods.forest.classifier import RandomForest

SCRIPT = """
import pickle, sys
jobs = pickle.load(sys.stdin.buffer)
fits = [model.fit(X, y) for model, X, y in jobs]
uses = [getattr(fit, "predict_proba", None) or fit.transform for fit in fits]
answers = [use(X) for use, (_, X, _) in zip(uses, jobs)]
pickle.dump(list(zip(fits, answers)), sys.stdout.buffer)
"""
OLD_CPU = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
if platform.machine() == "x86_64":
    OLD_CPU["OPENBLAS_CORETYPE"] = "Nehalem"


def jobs():
    rng = np.random.default_rng(0)
    # Several tiles with a ragged last one, and more columns than a kernel takes at once.
    X = rng.normal(size=(150, 70))
    y = np.digitize(X[:, :3].sum(axis=1) + rng.normal(size=150), [-1, 1])
    short = {"epochs": 20, "random_state": 0}
    for model in (
        roughdx.GABPClassifier(generations=10, **short),
        roughdx.BinaryGABPClassifier(generations=10, **short),
        roughdx.RoughNeuronClassifier(links="inhibitory", **short),
        roughdx.HiddenReductClassifier(retrain=5, **short),
        roughdx.GAAUCClassifier(generations=10, random_state=0),
        roughdx.ReductSelector(generations=5, random_state=0),
        roughdx.GABPClassifier(generations=5, random_state=0),
        roughdx.RoughNeuronClassifier(random_state=0),
        roughdx.RuleNetworkClassifier(discretisation="entropy", random_state=0),
        roughdx.ReductSelector("entropy", search="approximate", random_state=0),
        RandomForest(10, random_state=0),
    ):
        yield model, X, y
    for model in (
        roughdx.BPClassifier(trainer="levenberg_marquardt", **short),
        roughdx.UnionCoreClassifier(**short),
        roughdx.RuleNetworkClassifier(**short),
    ):
        yield model, X[:, :6].copy(), y


def learnt(model):
    return {
        name: value.tobytes() if isinstance(value, np.ndarray) else value
        for name, value in vars(model).items()
        if name.endswith("_") and isinstance(value, np.ndarray | tuple | float | int)
    }


def test_a_generic_cpu_and_an_old_blas_give_the_same_bytes():
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input=pickle.dumps(list(jobs())),
        env=os.environ | OLD_CPU,
        stdout=subprocess.PIPE,
        check=True,
    )
    for (model, X, y), (generic, answer) in zip(jobs(), pickle.loads(done.stdout), strict=True):
        assert learnt(model.fit(X, y)) == learnt(generic) != {}, model
        use = getattr(model, "predict_proba", None) or model.transform
        assert use(X).tobytes() == answer.tobytes(), model
