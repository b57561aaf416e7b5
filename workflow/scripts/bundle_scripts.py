"""Bundle the chart library. It depends on no result, so this can run beside the fits."""

from roughdx.provenance.job import running
from roughdx.report.page import scripts

with running() as job:
    (job.out / "vega.js").write_bytes(scripts().encode())
