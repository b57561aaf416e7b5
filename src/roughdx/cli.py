"""The `roughdx` command. Each command's module is imported on use, so that --help is quick."""

import signal
from argparse import ArgumentParser
from importlib import import_module
from importlib.metadata import version

from roughdx.errors import explained


def parser() -> ArgumentParser:
    top = ArgumentParser(
        prog="roughdx",
        description="Compare diagnostic models on a table of cases, and audit the result. "
        "The study itself runs with `snakemake --cores all`.",
        epilog="Exit codes: 0 done, 1 bad input or a failed check, 2 bad usage.",
    )
    top.add_argument("--version", action="version", version=f"roughdx {version('roughdx')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> ArgumentParser:
        return commands.add_parser(name, help=about, description=about[0].upper() + about[1:] + ".")

    trace = command("trace", "show where a reported number came from")
    trace.add_argument("id", metavar="ID", help="such as wisconsin.rs_ga_bp.accuracy")
    trace.add_argument("--rows", action="store_true", help="list the raw rows behind it")
    trace.add_argument("--since", metavar="REV", help="say why it moved since a git revision")
    trace.add_argument("--json", action="store_true", help="print JSON")

    verify = command("verify", "check every reported number against the raw data")
    verify.add_argument(
        "--rerun", action="store_true", help="also rebuild in a temporary folder, and compare"
    )
    return top


def main() -> None:
    if hasattr(signal, "SIGPIPE"):  # End quietly when piped to `head`.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    options = parser().parse_args()
    try:
        with explained():
            import_module(f"roughdx.commands.{options.command}").run(options)
    except KeyboardInterrupt:
        raise SystemExit(130) from None
