"""`roughdx report`: draw the report from the committed facts, with no data and no run."""

import sys
from argparse import Namespace

from jinja2 import TemplateError

from roughdx.audit.committed import fact_hashes, verify_committed
from roughdx.errors import RoughdxError
from roughdx.provenance.keys import code_hash
from roughdx.provenance.ledger import LEDGER, REPORTS, Ledger
from roughdx.provenance.records import write_whole
from roughdx.report.page import render, scripts


def run(options: Namespace) -> None:
    ledger, path = Ledger.load(), REPORTS / "report.html"
    fact_hashes(ledger)
    try:
        page = render(ledger, scripts())
    except (TemplateError, LookupError, ValueError, TypeError):
        if ledger.code == code_hash():
            raise
        raise RoughdxError(
            f"{REPORTS / LEDGER} is from another version of roughdx, and this one cannot draw it. "
            "Install the version that requirements.txt describes."
        ) from None
    write_whole(path, page.encode())
    try:
        list(verify_committed(ledger))
    except (RoughdxError, OSError) as fault:
        print(f"The report may be OUT OF DATE: {fault}", file=sys.stderr)
    print(f"Drew {path} from {REPORTS / LEDGER}.")
    if not all((REPORTS / study).is_dir() for study in ledger.studies):
        print("Its links to the draft, the calculators and other files need a run with the data.")
