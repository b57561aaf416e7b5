"""All that roughdx takes from the private parts of other libraries, for lack of a public way.

If an upgrade breaks an import, look here. Each is made on first use.
"""

from pkgutil import resolve_name
from typing import Any

_HOMES = {
    # The constraints that scikit-learn's own estimator checks expect of parameters.
    "HasMethods": "sklearn.utils._param_validation:HasMethods",
    "Interval": "sklearn.utils._param_validation:Interval",
    "StrOptions": "sklearn.utils._param_validation:StrOptions",
    "cgutils": "numba.core.cgutils",
    "cpu_target": "numba.core.registry:cpu_target",
    "get_reusable_executor": "joblib.externals.loky:get_reusable_executor",
    "get_temp_dir": "multiprocessing.util:get_temp_dir",
    "global_compiler_lock": "numba.core.compiler_lock:global_compiler_lock",
    # libsvm's solver, without the checks of `SVC.fit`, which take longer on a small table.
    "libsvm": "sklearn.svm._libsvm",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(_HOMES[name])
