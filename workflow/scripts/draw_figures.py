"""Save each chart of the report as SVG."""

from pathlib import Path

from roughdx.jobs.job import current_job
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import write_json
from roughdx.report.figures import figures

job = current_job()
drawn = figures(Ledger.load(Path(job.files["facts"][0])))
write_json(job.out / "figures.json", list(drawn))
for name, svg in drawn.items():
    job.published(name).write_text(svg, encoding="utf-8")
