"""Count the settings that were tried, and correct the best for having been picked."""

from dataclasses import replace

from roughdx.analyses.try_counts import count_tables
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.tries import TRIES, external_keys, merged, parse, tries_of

job = current_job()
earlier = job.params["earlier"]
ledger = Ledger.collect(list(job.inputs.values()), "", {}, {})
run = list(tries_of(ledger))
numbered = []
for tried in run:
    first, external = earlier["history"][tried.id]
    numbered.append(replace(tried, first=first, external=(*tried.external, *external)))
tries = merged(parse(earlier["others"].encode(), TRIES), numbered)
sets = external_keys(ledger, job.study)
save_tables(job.out, count_tables(job.study, tries, run, job.params["primary"], sets))
