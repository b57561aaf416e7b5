"""Bundle the chart library. It depends on no result, so this can run beside the fits."""

from roughdx.jobs.job import current_job
from roughdx.provenance.records import UNDRAWN, write_json
from roughdx.report.page import scripts

job = current_job()
(job.out / "vega.js").write_bytes(scripts().encode())
if not scripts():
    write_json(job.out / UNDRAWN, ["the charts of report.html"])
