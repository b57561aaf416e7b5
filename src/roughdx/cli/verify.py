"""`roughdx verify`: check a study's reported numbers, or a bundle."""

from argparse import Namespace
from pathlib import Path

from roughdx.errors import RoughdxError
from roughdx.provenance.keys import file_hash


def run(options: Namespace) -> None:
    if options.bundle:
        return _bundle(Path(options.bundle), options)
    if options.data or options.allow_custom:
        raise RoughdxError("--data and --allow-custom go with a bundle: roughdx verify FILE.zip")
    if options.committed:
        return _committed()
    from roughdx.audit.verify import verify

    for finding in verify(options.rerun):
        print(f"ok  {finding}", flush=True)
    if not options.rerun:
        print("Fits, intervals and tests were checked by hash; --rerun computes them again.")
    print("Verified.")


def _committed() -> None:
    from roughdx.audit.committed import absent_model_files, verify_committed
    from roughdx.provenance.ledger import Ledger

    for finding in verify_committed(ledger := Ledger.load()):
        print(f"ok  {finding}", flush=True)
    if absent := ", ".join(map(str, absent_model_files(ledger))):
        print(f"Not checked without {absent}: the code and files of custom models.")
    print("Not checked without the data: the splits, fits and scores.")
    print("The committed files agree with each other.")


def _bundle(path: Path, options: Namespace) -> None:
    from roughdx.audit.bundle import checking
    from roughdx.audit.bundle.opening import Bundle

    if options.rerun and not options.data:
        raise RoughdxError("To rebuild a bundle, give its table with --data FILE.")
    bundle = Bundle.open(path)
    print(f"sha256 {file_hash(path)}")
    for finding in checking.self_checks(bundle):
        print(f"ok  {finding}", flush=True)
    data = checking.supplied(bundle.ledger, list(map(Path, options.data)))
    if differences := checking.differences(bundle):
        print(differences, flush=True)
    for file in data.values():
        print(f"ok  {file} has the recorded hash", flush=True)
    if data:
        print(f"ok  {checking.rebuild(bundle, data, options.allow_custom)}")
    lacking = checking.lacking(bundle.ledger, data)
    for study, raws in lacking.items():
        print(
            f"Not checked without the data: the splits, fits and scores of {study}. Add --data for"
        )
        print(*(f"  {raw['path']}, sha256 {raw['sha256']}" for raw in raws), sep="\n")
    if not (is_whole := checking.is_drawn_alike(bundle)):
        print("Not checked without the recorded software: the report's words, charts and layout.")
    if lacking or not data:
        print("The bundle agrees with itself. Compare its sha256 with the one its authors quote.")
    else:
        print("Verified." if is_whole else "Verified: every fact, but not the whole report.")
