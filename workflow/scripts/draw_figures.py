"""Save each chart of a study as SVG."""

from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts
from roughdx.provenance.records import write_json
from roughdx.report.figures import figures

job = current_job()
drawn = figures(Facts.load(job.each(job.study)), job.study)
write_json(job.out / "figures.json", list(drawn))
for name, svg in drawn.items():
    job.published(name).write_text(svg, encoding="utf-8")
