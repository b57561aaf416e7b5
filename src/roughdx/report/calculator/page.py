"""The calculator as one page, which loads nothing and can send nothing."""

from dataclasses import asdict

from roughdx.report.calculator.inputs import UNKNOWN
from roughdx.report.calculator.models import RESEARCH, STRIKING_ODDS, Calculator
from roughdx.report.templating import environment


def calculator_page(title: str, models: list[Calculator]) -> str:
    template = environment().get_template("calculator.html")
    return template.render(
        title=title,
        research=RESEARCH,
        unknown=UNKNOWN,
        striking_odds=STRIKING_ODDS,
        models=list(map(asdict, models)),
    )
