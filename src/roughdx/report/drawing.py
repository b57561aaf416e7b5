"""Whether this process can run vl-convert, which bundles the chart library and draws pictures."""

import resource
import subprocess
import sys
from functools import cache

_PROBE = """
import resource, vl_convert
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
vl_convert.vegalite_to_svg({"mark": "point"})
"""


@cache
def can_draw() -> bool:
    """Whether vl-convert can run here. It aborts unless it may reserve tens of GB of addresses."""
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return True
    probe = subprocess.run([sys.executable, "-c", _PROBE], capture_output=True, check=False)
    return probe.returncode == 0
