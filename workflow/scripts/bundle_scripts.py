"""Bundle the chart library. It depends on no result, so this can run beside the fits."""

from roughdx.jobs.job import current_job
from roughdx.report.page import scripts

job = current_job()
(job.out / "vega.js").write_bytes(scripts().encode())
