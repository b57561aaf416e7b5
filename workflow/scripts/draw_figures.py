"""Save each chart of the report as SVG."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.report.figures import figures

with running() as job:
    for name, svg in figures(Ledger.load(job.inputs["facts"] / "publish" / LEDGER)).items():
        job.published(name).write_text(svg, encoding="utf-8")
