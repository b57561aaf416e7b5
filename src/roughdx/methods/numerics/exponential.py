"""An exponential and a logarithm for kernels. A library's last bit differs between CPUs."""

import math

import numpy as np

from roughdx.methods.compiled import kernel

_SERIES = tuple(1 / math.factorial(power) for power in range(12, -1, -1))
_HALVINGS = np.ldexp(1.0, -np.arange(1024))
_LN2 = 0.6931471805599453
_LN_THREE_QUARTERS = -0.2876820724517809
_LIMIT = 300.0


@kernel
def decay(x: float) -> float:
    """exp(-x) for x from 0 on, to 13 digits. Past 300 it stays level, so it is never zero."""
    x = x if x < _LIMIT else _LIMIT
    halvings = int(x * (1 / _LN2) + 0.5)
    rest = halvings * _LN2 - x
    value = 0.0
    for coefficient in _SERIES:
        value = value * rest + coefficient
    return value * _HALVINGS[halvings]


@kernel
def logarithm(x: float) -> float:
    """log(x) for x above 0, to 14 digits."""
    fraction, doublings = math.frexp(x)
    ratio, series = (fraction - 0.75) / (fraction + 0.75), 0.0
    for power in range(21, 0, -2):
        series = series * ratio * ratio + 1 / power
    return 2 * ratio * series + _LN_THREE_QUARTERS + doublings * _LN2
