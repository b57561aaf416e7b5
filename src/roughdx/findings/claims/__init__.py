"""The papers' claims, each judged by a stated rule. One module for each paper."""

from importlib import import_module

from roughdx.findings.claims.judging import Evidence, judge_paper
from roughdx.provenance.facts import Table


def claim_tables(papers: list[str], evidence: Evidence) -> list[Table]:
    return [
        table
        for paper in papers
        for table in judge_paper(paper, import_module(f"{__name__}.{paper}").CLAIMS, evidence)
    ]
