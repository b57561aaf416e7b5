"""The commands and their options. Each one's module is imported on use, so that --help is quick."""

import os
import signal
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

from roughdx.cli.options import add_reading_options, add_study_options, study_settings
from roughdx.errors import explained


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="roughdx",
        description="Compare diagnostic models on a table of cases, and audit the result. "
        "The study itself runs with `snakemake --cores all`.",
        epilog="Exit codes: 0 done, 1 bad input, an open question or a failed check, 2 bad usage.",
    )
    top.add_argument("--version", action="version", version=f"roughdx {version('roughdx')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> ArgumentParser:
        return commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")

    init = command("init", "make a study folder from your table")
    init.add_argument("folder", metavar="DIR", help="nothing in it is overwritten")
    init.add_argument("--data", metavar="FILE", help="the table (default: the Wisconsin records)")
    add_study_options(init, label_required=False)

    inspect = command("inspect", "show how a table will be read")
    inspect.add_argument(
        "file", metavar="FILE", help="text, Excel, ARFF, Parquet, SPSS, Stata or SAS"
    )
    inspect.add_argument("--json", action="store_true", help="print JSON")
    add_study_options(inspect, label_required=True)

    predict = command("predict", "predict new cases with a model fitted on all of a study's rows")
    predict.add_argument("file", metavar="FILE", help="the cases; columns are matched by name")
    predict.add_argument("--study", help="default: the one whose columns the file has")
    predict.add_argument(
        "--model", help="a model's name or its .onnx file (default: the recommended one)"
    )
    predict.add_argument("--id", metavar="COL", help="the column to keep (default: the study's id)")
    predict.add_argument("-o", "--output", metavar="CSV", help="default: standard output")
    predict.add_argument("--force", action="store_true", help="replace the output if it exists")
    predict.add_argument(
        "--explain", action="store_true", help="add each attribute's part, and the risk's range"
    )
    add_reading_options(predict)

    validate = command("validate", "check a saved model on new patients whose outcomes are known")
    validate.add_argument("file", metavar="FILE", help="the cases, with the study's label column")
    validate.add_argument("--study", help="default: the one whose columns the file has")
    validate.add_argument(
        "--model", help="a model's name or its .onnx file (default: the recommended one)"
    )
    validate.add_argument("--by", metavar="COL", help="also judge each period or group")
    validate.add_argument("--json", action="store_true", help="print JSON")
    validate.add_argument("--label", metavar="COL", help="default: the study's")
    validate.add_argument("--time", metavar="COL", nargs="+", help="default: the study's")
    ids = validate.add_mutually_exclusive_group()
    ids.add_argument("--id", metavar="COL", help="default: the study's")
    ids.add_argument(
        "--no-id", dest="id", action="store_const", const=False, help="do not compare ids"
    )
    add_reading_options(validate)

    trace = command("trace", "show where a reported number came from")
    trace.add_argument("id", metavar="ID", help="such as wisconsin.rs_ga_bp.accuracy")
    trace.add_argument("bundle", metavar="FILE.zip", nargs="?", help="trace it in this bundle")
    trace.add_argument("--rows", action="store_true", help="list the raw rows behind it")
    trace.add_argument("--since", metavar="REV", help="say why it moved since a git revision")
    trace.add_argument("--full", action="store_true", help="add each step's folder and settings")
    trace.add_argument("--json", action="store_true", help="print JSON")

    compare = command("compare", "say whether each model got better or worse between two runs")
    compare.add_argument("old", metavar="REV", help="a git revision, or a DVC experiment's name")
    compare.add_argument("new", metavar="REV", nargs="?", help="default: this folder's reports/")
    form = compare.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--md", action="store_true", help="print Markdown, for a pull request")

    experiments = command("experiments", "rank the tries, and correct the best one for luck")
    form = experiments.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print JSON")
    form.add_argument("--md", action="store_true", help="print Markdown")

    verify = command("verify", "check every reported number against the raw data")
    verify.add_argument(
        "--rerun", action="store_true", help="also rebuild in a temporary folder, and compare"
    )
    verify.add_argument(
        "--committed", action="store_true", help="check only what git holds, which needs no data"
    )
    verify.add_argument("bundle", metavar="FILE.zip", nargs="?", help="check this bundle instead")
    verify.add_argument(
        "--data",
        metavar="FILE",
        action="append",
        default=[],
        help="a bundle's table, to rebuild it; repeat for each",
    )
    verify.add_argument(
        "--allow-custom",
        action="store_true",
        help="import the custom estimators that a bundle names",
    )

    command("report", "draw reports/report.html from the committed facts, with no data")

    bundle = command("bundle", "pack the run into one file for an auditor, with no patient data")
    bundle.add_argument("file", metavar="FILE.zip")
    bundle.add_argument(
        "--with-patient-data", action="store_true", help="add the tables, predictions and models"
    )
    bundle.add_argument("--force", action="store_true", help="replace the file if it exists")
    return top


def main() -> None:
    if hasattr(signal, "SIGPIPE"):  # End quietly when piped to `head`.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    # On a busy machine, gradient boosting's threads spend minutes waiting for each other.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    top = parser()
    options = top.parse_args()
    if options.command == "init":
        described = study_settings(options)
        if (options.data and not options.label) or (described and not options.data):
            top.error("init needs --data and --label together")
    if options.command == "verify" and options.committed and (options.rerun or options.bundle):
        top.error("--committed goes with neither --rerun nor a bundle")
    try:
        with explained():
            import_module(f"roughdx.cli.{options.command}").run(options)
    except KeyboardInterrupt:
        raise SystemExit(130) from None
