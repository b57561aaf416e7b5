"""`roughdx bundle`: pack a run into one file for an auditor."""

from argparse import Namespace
from hashlib import sha256
from pathlib import Path

from roughdx.audit.bundle.making import bundle
from roughdx.errors import RoughdxError
from roughdx.provenance.records import write_whole


def run(options: Namespace) -> None:
    path = Path(options.file)
    if path.suffix.lower() != ".zip":
        raise RoughdxError(f"{path}: the name of a bundle should end in .zip.")
    content = bundle(options.with_patient_data)
    if path.exists() and not options.force and path.read_bytes() != content:
        raise RoughdxError(f"{path} exists, and is another. Name a new file, or add --force.")
    write_whole(path, content)
    if options.with_patient_data:
        print(f"Wrote {path}. It holds PATIENT DATA: the tables, each prediction and the models.")
    else:
        print(f"Wrote {path}. It holds no patient's row, id or prediction, and no model.")
    print(f"sha256 {sha256(content).hexdigest()}")
