"""Work out an equation by hand, from the text of a page."""

import math
import re


def number(text):
    return float(text.replace("−", "-"))


def words(element):
    for repeated in element.find_class("qualifier"):
        repeated.drop_tree()
    return " ".join(element.text_content().split())


def printed_tables(parent, heading):
    for table in parent.iter("table"):
        heads, *rows = ([words(cell) for cell in row] for row in table.iter("tr"))
        if heading in heads:
            yield [dict(zip(["name", *heads[1:]], row, strict=True)) for row in rows]


def term_by_hand(text, x, is_missing):
    """Follow the key that is printed beside the equation."""
    if text.startswith("is "):
        return is_missing if text == "is missing" else x == text.removeprefix("is ")
    logarithm = re.search(r"ln\(x(?: \+ (\S+))?\)", text)
    knots = re.match(r"S\(x; (.*?)\)", text)
    x, *knots = (
        math.log(value + number(logarithm[1] or "0")) if logarithm else value
        for value in [x, *(map(number, knots[1].split(", ")) if knots else ())]
    )
    if not knots:
        return x
    k, a, b, c = knots
    pk, pb, pc = ((x - knot) ** 3 if x > knot else 0 for knot in (k, b, c))
    return (pk - pb * (c - k) / (c - b) + pc * (b - k) / (c - b)) / (c - a) ** 2


def sums_by_hand(parent, new, levels):
    """Work out each patient's sums from nothing but the text of the page's element."""
    intercepts = re.findall(r"intercept(?:,| for [\w ]+? is) (−?\d\S*?)[,.] ", words(parent))
    equations = list(printed_tables(parent, "Term"))
    (inputs,) = printed_tables(parent, "If missing")
    for patient in new.to_dicts():
        used = {}
        for row in inputs:
            typed, given = patient[row["name"]], {k: v for k, v in row.items() if v != "–"}
            if "Level" in given:
                is_missing = typed not in levels
                used[row["name"]] = given["Level"] if is_missing else typed, is_missing
            else:
                x = number(given["If missing"]) if typed is None else typed
                ends = number(given.get("Floor", "-inf")), number(given.get("Ceiling", "inf"))
                used[row["name"]] = min(max(x, ends[0]), ends[1]), typed is None
        yield [
            number(intercept)
            + sum(
                number(row["Coefficient"]) * term_by_hand(row["Term"], *used[row["name"]])
                for row in rows
            )
            for intercept, rows in zip(intercepts, equations, strict=True)
        ]
