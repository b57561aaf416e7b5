"""Zip files whose bytes depend on their content alone."""

import io
from collections.abc import Mapping
from datetime import datetime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

# Where a format demands a date, it gets this one: the earliest that a zip file can hold.
UNDATED = datetime(1980, 1, 1)


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name, UNDATED.timetuple()[:6])
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return content.getvalue()
