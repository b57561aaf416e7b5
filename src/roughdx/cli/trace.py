"""`roughdx trace`: show where a reported number came from."""

import json
import shlex
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

from roughdx.audit.bundle.opening import Bundle
from roughdx.audit.history import outdated, since
from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import trace

# A path must stay in one piece, to be copied.
_WHOLE_WORDS: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}


def run(options: Namespace) -> None:
    id, bundle = options.id, options.bundle
    if bundle and id.lower().endswith(".zip"):
        id, bundle = bundle, id
    ledger = _bundled(Path(bundle), options) if bundle else Ledger.load()
    fact = ledger.fact(id)
    traced = trace(ledger, fact)
    traced["outdated"] = [] if bundle else outdated(ledger, fact)
    if bundle:
        traced["check"] += f" {shlex.quote(bundle)}"
    if options.since:
        traced["since"] = since(ledger, fact, options.since)
    if options.rows:
        from roughdx.audit.rows import raw_rows  # Only this needs polars.

        traced["rows"] = raw_rows(ledger, fact)
    if options.json:
        print(json.dumps(traced, indent=1, ensure_ascii=False))
        return
    print(f"{traced['id']} = {traced['text']}\n{traced['definition']}")
    if traced["outdated"]:
        print(f"OUT OF DATE. Changed since it was published: {', '.join(traced['outdated'])}")
    if options.since:
        print("", *_since(traced["since"]), sep="\n")
    if options.rows:
        print("", *_rows(traced), sep="\n")
    if not options.since and not options.rows:
        print("", *_chain(traced, options.full), sep="\n")


def _bundled(path: Path, options: Namespace) -> Ledger:
    if options.rows or options.since:
        raise RoughdxError("--rows and --since need the study's own folder, and not a bundle.")
    bundle = Bundle.open(path)
    for fault in bundle.faults:
        raise RoughdxError(f"{fault} `roughdx verify` tells more.")
    return bundle.ledger


def _chain(traced: dict[str, Any], full: bool) -> Iterator[str]:
    if traced["position"]:
        yield f"Position   {traced['position']}"
    for number, step in enumerate(reversed(traced["steps"]), 1):
        start, indent = f"Step {number}".ljust(11), " " * 11
        yield fill(step["did"], 100, initial_indent=start, subsequent_indent=indent, **_WHOLE_WORDS)
        if full:
            yield f"{indent}rule {step['rule']}: {step['folder']}"
            settings = ((key, value) for key, value in step["params"].items() if value is not None)
            yield from (f"{indent}  {key}: {_typed(value)}" for key, value in settings)
    yield from (f"Uses       {id}" for id in traced["uses"])
    for raw in traced["sources"]:
        yield f"Raw data   {raw['path']}"
        yield f"           sha256 {raw['sha256']}"
        yield f"           DVC md5 {raw['md5']}"
    yield from (f"Citation   {citation}" for citation in traced["citations"])
    if full:
        cell = traced["artifact"]
        yield f"Value      {traced['value']}"
        yield f"Artifact   {cell['path']}"
        yield f"           table {cell['table']}, row {cell['row']}, column {cell['column']}"
        yield f"Code       sha256 {traced['code']}"
        yield "Libraries  " + ", ".join(map(" ".join, traced["libraries"].items()))
    yield f"Link       {traced['link']}"
    yield f"Check      {traced['check']}"
    if not full:
        yield "Add --full for each step's rule, folder and settings, and the code and libraries."


def _since(moved: dict[str, Any]) -> Iterator[str]:
    same = moved["old"] == moved["new"]
    how = "unchanged" if same else f"{moved['old']} -> {moved['new']}"
    yield f"Since {moved['revision']}: {how}"
    for change in moved["changes"]:
        old, new = _typed(change["old"]), _typed(change["new"])
        yield f"  {change['kind']} {change['name']}: {old} -> {new}"
    if not moved["changes"]:
        advice = "" if same else " Run `roughdx verify --rerun`."
        yield f"  Nothing upstream differs.{advice}"


def _rows(traced: dict[str, Any]) -> Iterator[str]:
    if not traced["rows"]:
        yield "This is a published figure: no row of the data stands behind it."
        return
    yield f"Data rows of {traced['rows'][0]['file']}, counted from one."
    for group in traced["rows"]:
        yield f"{group['about']}:"
        if "images" in group:
            yield from map("  {} {}".format, group["rows"], group["images"])
            continue
        listed = " ".join(map(str, group["rows"])) or "none"
        yield fill(listed, 100, initial_indent="  ", subsequent_indent="  ")


def _typed(value: Any) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False).strip('"')
