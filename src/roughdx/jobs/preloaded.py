"""Import the slow libraries once in the fork server, so that no job has to.

Not polars, which must not be forked, and no more of roughdx, which each job checks and imports.
"""

import gc
from importlib import import_module

from roughdx.internals import cpu_target

for module in (
    "snakemake.cli",
    "sklearn.svm",
    "sklearn.calibration",
    "onnx",
    "pydantic.main",
    "clevercsv",
    "chardet",
    "scipy.cluster.hierarchy",
):
    import_module(module)
cpu_target.target_context.refresh()
# Or each job's collector would walk these objects, and so copy their pages.
gc.freeze()
