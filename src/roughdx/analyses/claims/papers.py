"""The papers' own figures, which enter through one cited file."""

from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML


@cache
def papers() -> dict[str, dict[str, Any]]:
    return YAML(typ="safe").load(Path(__file__).with_name("published.yaml"))
