"""The papers' claims, each judged by a stated rule.

Each paper has a module with a list of `CLAIMS`. It may also have a function `derived`, which
returns further tables that follow from the paper's figures.
"""

from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from roughdx.analyses.claims.judging import Evidence, Untestable, judge_paper
from roughdx.provenance.facts import Table


def claim_tables(papers: list[str], evidence: Evidence) -> list[Table]:
    tables = []
    for paper in papers:
        module = import_module(f"{__package__}.{paper}")
        tables += judge_paper(paper, module.CLAIMS, evidence)
        if hasattr(module, "derived"):
            with suppress(Untestable):
                tables += module.derived(replace(evidence, paper=paper, used=[]))
    return tables
