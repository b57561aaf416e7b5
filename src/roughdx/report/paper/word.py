"""From the draft's HTML to a Word file. Each fact stays a link to its trace."""

import io
import re
from collections.abc import Callable
from typing import Any
from zipfile import ZipFile

from docx import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor
from lxml import html

from roughdx.provenance.archives import UNDATED, zipped

PICTURE = "Picture"
_WIDTH, _PADDING, _LETTER, _INDENT = 16.6, 0.7, 0.16, 0.3
_STYLES = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "p": "Normal", "li": "List Bullet"}
_STYLES |= {"figcaption": "Caption"}
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(
        f"w:{tag}", {qn(f"w:{key}"): str(value) for key, value in attributes.items()}
    )


def anchor(heading: str) -> str:
    return heading.replace(" ", "_")


def _longest_word(text: str) -> int:
    return min(max(map(len, text.split()), default=0), 25)


def _widths(columns: list[list[str]]) -> list[float]:
    """Return the widths of a table's columns in cm, from the texts of their cells.

    Each column's longest word gets room first, and the rest goes to intervals and prose.
    """
    least, wanted = [], []
    for texts in columns:
        text = " ".join(texts)
        word, interval = map(_longest_word, (text, re.sub(r"(?<=[\d%]) to ", "_to_", text)))
        least.append(_PADDING + _LETTER * word)
        wanted.append(interval - word + (1 + len(text)) / len(texts) / 50)
    least[0] += _INDENT
    spare, shrink = max(_WIDTH - sum(least), 0), min(_WIDTH / sum(least), 1)
    return [
        minimum * shrink + spare * more / sum(wanted)
        for minimum, more in zip(least, wanted, strict=True)
    ]


class Word:
    """Converts the draft's HTML to a Word file.

    `picture` returns the PNG of the chart with a given number, or None if it cannot be drawn.
    """

    def __init__(self, picture: Callable[[int], bytes | None]):
        self.picture, self.document = picture, Document()
        (section,), styles = self.document.sections, self.document.styles
        section.page_width, section.page_height = Cm(21), Cm(29.7)
        section.left_margin = section.right_margin = Cm((21 - _WIDTH) / 2)
        footer = section.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(_element("fldSimple", instr="PAGE"))
        for name, size in (("Cell", 8.5), ("Note", 9), (PICTURE, 9)):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).font.size = Pt(size)
        styles["Cell"].paragraph_format.space_after = styles[
            "Cell"
        ].paragraph_format.space_before = Pt(1.5)
        styles["Cell"].paragraph_format.line_spacing = 1
        styles["Note"].paragraph_format.space_before = Pt(4)
        styles["Caption"].paragraph_format.keep_with_next = True
        styles["Caption"].paragraph_format.space_before = Pt(10)
        styles["Title"].font.size = Pt(19)
        for name in _STYLES.values():
            styles[name].font.color.rgb = RGBColor(0, 0, 0)
        for name in (*_STYLES.values(), "Cell", "Note"):
            styles[name].element.get_or_add_rPr()._remove_rFonts()
            styles[name].font.name = "Arial"
        styles["Normal"].font.size = Pt(10)
        # Text that may hold digits but is no result.
        styles.add_style("Name", WD_STYLE_TYPE.CHARACTER)
        # python-docx looks a style up afresh for each use, which takes most of a table's time.
        self.ids = {style.name: style.style_id for style in styles}

    def written(self, page: str) -> bytes:
        body = html.fragment_fromstring(_NOT_IN_XML.sub(" ", page), create_parent=True)
        for repeated in body.find_class("qualifier"):  # It stands in for a column on a phone.
            repeated.drop_tree()
        self._blocks(body)
        about = self.document.core_properties
        about.author, about.comments, about.created, about.modified = "", "", UNDATED, UNDATED
        self.document.save(content := io.BytesIO())
        with ZipFile(content) as archive:
            return zipped({name: archive.read(name) for name in archive.namelist()})

    def _blocks(self, parent: Any) -> None:
        for node in parent:
            if node.tag in _STYLES:
                style = "Note" if "note" in node.classes else _STYLES[node.tag]
                self._fill(paragraph := self.document.add_paragraph(), node, style)
                paragraph.paragraph_format.page_break_before = "page" in node.classes or None
                if node.tag.startswith("h"):
                    name = "Title" if node.tag == "h1" else anchor(node.text_content())
                    mark = {"id": len(self.document.element.body)}
                    paragraph._p.extend(
                        [
                            _element("bookmarkStart", name=name, **mark),
                            _element("bookmarkEnd", **mark),
                        ]
                    )
            elif node.tag == "table":
                self._table(node)
            elif charts := node.xpath("self::figure//*[@data-chart]"):
                run = self.document.add_paragraph(style=PICTURE).add_run()
                for chart in charts:
                    if (picture := self.picture(int(chart.get("data-chart")))) is None:
                        run.add_text(f"[Not drawn: {chart.get('aria-label')}] ")
                        continue
                    shape = run.add_picture(
                        io.BytesIO(picture), Cm(min(_WIDTH / min(len(charts), 2) - 0.8, 10))
                    )
                    shape._inline.docPr.set("descr", chart.get("aria-label"))
            else:
                self._blocks(node)

    def _table(self, node: Any) -> None:
        lines, is_flow = node.findall(".//tr"), "flow" in node.classes
        table = self.document.add_table(len(lines), len(lines[0]))
        table.autofit = False
        texts = [[cell.text_content() for cell in column] for column in zip(*lines, strict=True)]
        widths = list(map(Cm, [_WIDTH / len(texts)] * len(texts) if is_flow else _widths(texts)))
        for column, width in zip(table.columns, widths, strict=True):
            column.width = width
        for row_index, (line, row) in enumerate(zip(lines, table.rows, strict=True)):
            is_head = line.getparent().tag == "thead"
            properties = ["cantSplit", "tblHeader"] if is_head else ["cantSplit"]
            row._tr.get_or_add_trPr().extend(map(_element, properties))
            for html_cell, cell, width in zip(line, row.cells, widths, strict=True):
                cell.width, (paragraph,) = width, cell.paragraphs
                self._fill(paragraph, html_cell, "Cell", bold=is_head)
                layout = paragraph.paragraph_format
                # A short table stays whole, and a long one keeps its first lines with its caption.
                layout.keep_with_next = row_index < (len(lines) - 1 if len(lines) < 20 else 3)
                layout.left_indent = Cm(_INDENT) if "under" in html_cell.classes else None
                if is_flow:
                    layout.alignment = WD_ALIGN_PARAGRAPH.CENTER
                    layout.space_before = layout.space_after = Pt(5)
                sides = [] if is_flow else ["bottom"]
                if "box" in html_cell.classes:
                    sides = ["top", "left", "bottom", "right"]
                borders = _element("tcBorders")
                colour = "000000" if is_head or is_flow else "CCCCCC"
                borders.extend(_element(side, val="single", sz=4, color=colour) for side in sides)
                cell._tc.get_or_add_tcPr().append(borders)

    def _fill(self, paragraph: Any, node: Any, style: str, bold: bool = False) -> None:
        paragraph._p.style, after_space = self.ids[style], True
        for text in node.xpath(".//text()"):
            words = re.sub(r"[ \t\r\n]+", " ", text)
            if not (words := words.lstrip(" ") if after_space else words):
                continue
            owner = text.getparent().getparent() if text.is_tail else text.getparent()
            around = {ancestor.tag: ancestor for ancestor in (owner, *owner.iterancestors())}
            if not text.is_tail and owner.xpath(
                "self::*[not(preceding-sibling::*)]/parent::*[@class='ends']"
            ):
                paragraph.add_run("\n")
            run, after_space = paragraph.add_run(words), words.endswith(" ")
            if bold:
                run.bold = True
            if "mark" in around:
                run.font.highlight_color = WD_COLOR_INDEX.YELLOW
            if owner.get("data-exempt"):
                run._r.style = self.ids["Name"]
            elif owner.tag == "a":
                link = _element("hyperlink", anchor=owner.get("href")[1:])
                if fact := owner.get("data-fact"):
                    link = _element("hyperlink", tooltip=fact)
                    link.set(qn("r:id"), self._address(owner.get("href")))
                paragraph._p.append(link)
                link.append(run._r)

    def _address(self, target: str) -> str:
        """Add an external link and return its id. `relate_to` would search all earlier links."""
        links = self.document.part.rels
        id = f"link{len(links)}"
        links.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, target, id, is_external=True)
        return id
