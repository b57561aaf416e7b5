"""The draft and its tables in a bundle: written from the ledger, and checked against it."""

import io
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from docx import Document
from lxml.etree import LxmlError

from roughdx.audit.bundle.opening import Bundle, require_small
from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import REPORTS, Ledger
from roughdx.provenance.summaries import paper_files
from roughdx.report.figures import png
from roughdx.report.paper.files import draft_files
from roughdx.report.paper.rounding import DraftPage, rounded
from roughdx.report.paper.word import PICTURE


def manuscripts(ledger: Ledger, drawn: bool = True) -> dict[str, bytes]:
    """Return each study's draft and tables by path. They name no level that the ledger does not."""
    files = {name: text.encode() for name, text in paper_files(ledger).items()}
    with TemporaryDirectory() as pictures:
        for study in ledger.studies:
            written = draft_files(
                ledger.facts, study, {}, lambda chart: png(chart, Path(pictures)) if drawn else None
            )
            files |= {f"{study}/{name}": content for name, content in written.items()}
    return {f"{REPORTS}/{name}": content for name, content in files.items()}


def check_manuscripts(bundle: Bundle, whole: bool) -> Iterator[str]:
    """Check the figures of any draft and, with `whole`, that writing it again gives the same text.

    A bundle from an earlier release may have no draft.
    """
    ledger, count = bundle.ledger, 0
    facts = DraftPage(ledger.facts).facts
    for name in (f"{REPORTS}/{study}/paper.docx" for study in ledger.studies):
        for id, text in _read(name, bundle.files[name])[1] if name in bundle.files else ():
            fact = facts.get(id)
            # Earlier releases rounded the draft as they did the report.
            if fact is None or (
                fact.about["style"] != "model" and text not in (rounded(fact), fact.text)
            ):
                right = rounded(fact) if fact else "no fact"
                raise RoughdxError(f"{name} shows {text} for {id}, which is {right}.")
            count += 1
    if not whole:
        if count:
            yield f"the {count:,} linked figures in the draft are those facts"
        return
    for name, expected in manuscripts(ledger, drawn=False).items():
        content = bundle.read(Path(name))
        is_word = name.endswith(".docx")
        if _read(name, content) != _read(name, expected) if is_word else content != expected:
            raise RoughdxError(f"{name} has words or figures that the facts do not give.")
    yield f"the draft's words, tables and {count:,} figures (not its pictures) are those facts"


def _read(name: str, content: bytes) -> tuple[list[str], list[tuple[str, str]]]:
    """Return a Word file's paragraphs, and the id and text of each figure that links to a trace.

    Pictures are left out, because their bytes depend on the machine that drew them.
    """
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            require_small(name, [entry.file_size for entry in archive.infolist()])
        document = Document(io.BytesIO(content))
        paragraphs = document.element.xpath(f"//w:p[not(w:pPr/w:pStyle/@w:val='{PICTURE}')]")
        figures = [
            (document.part.rels[link.rId].target_ref.partition("#")[2], link.text)
            for link in document.element.xpath("//w:hyperlink[@r:id]")
        ]
    except (BadZipFile, zlib.error, EOFError, LookupError, ValueError, RuntimeError, LxmlError):
        raise RoughdxError(f"{name} is not a Word file, or is damaged.") from None
    return [paragraph.text for paragraph in paragraphs], figures
