"""A file's format, by its first bytes: many systems export text under the name .xls."""

import re
from pathlib import Path

from roughdx.errors import RoughdxError

SUPPORTED = "delimited text, xlsx, xls, ARFF, KEEL, Parquet, SPSS, Stata or SAS"
ZIP = b"PK\x03\x04"
_READ = {
    "parquet": rb"PAR1",
    "workbook": ZIP + rb"|\xd0\xcf\x11\xe0",
    "sav": rb"\$FL[23]",
    "por": rb"(?s).{40}ASCII SPSS PORT",
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
    "arff": rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*[\r\n])*@(?:relation|attribute)\s",
}
_TEXT = rb"(?i)(?:\xef\xbb\xbf)?\s*"
_REFUSED = {
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*",
    "a DICOM image": rb"(?s).{128}DICM",
    "compressed (gzip, bzip2, xz, zstd, 7z or rar), as R's data files are too": (
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a"
    ),
    "an R data file": rb"RD[XA][23]\n|X\n\x00\x00",
    "a database (SQLite or Access)": rb"SQLite format 3|\x00\x01\x00\x00Standard (?:Jet|ACE)",
    "an Arrow or Feather file": rb"ARROW1|FEA1",
    "an HDF5 or MATLAB file": rb"\x89HDF|MATLAB \d",
    "a Python pickle or NumPy array": rb"\x80[\x02-\x05]|\x93NUMPY",
    "a SAS catalogue of formats": rb"\x00{12}\xc2\xea\x81\x63",
    "an RTF document": rb"\{\\rtf",
    "JSON": _TEXT + rb'(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*\[',
    "a web page or XML": _TEXT + rb"(?:<\?xml|<!doctype|<html|<table|<meta|MIME-Version:)",
}


def format_of(path: Path) -> str:
    """Name a file's format: a key of `_READ`, or "delimited". Unsupported formats are refused."""
    with path.open("rb") as file:
        start = file.read(1 << 16)
    for name in (name for name, pattern in _READ.items() if re.match(pattern, start)):
        return name
    for name in (name for name, pattern in _REFUSED.items() if re.match(pattern, start)):
        raise unsupported(path, name)
    return "arff" if path.suffix.lower() == ".arff" else "delimited"


def unsupported(path: Path | str, what: str) -> RoughdxError:
    return RoughdxError(
        f"{path} is {what}. That format is not supported: save the table as {SUPPORTED}."
    )
