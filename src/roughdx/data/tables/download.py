"""Fetch a public table that is too large or too restricted to ship."""

from pathlib import Path

from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError


def fetch(spec: Data) -> None:
    """Download the table if it is missing. An existing file is never replaced."""
    path = Path(spec.path)
    if not spec.url or path.exists():
        return
    import pooch  # Few runs download anything.

    try:
        pooch.retrieve(spec.url, f"sha256:{spec.sha256}", path.name, path.parent)
    except (OSError, ValueError) as error:
        cause = "gave another file" if isinstance(error, ValueError) else "could not be fetched"
        raise RoughdxError(
            f"{spec.url} {cause} ({type(error).__name__}). Download it on another machine and "
            f"save it as {path}. Its sha256 must be {spec.sha256}."
        ) from None
