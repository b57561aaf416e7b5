"""`roughdx init`: make a study folder from a table, or from the Wisconsin records."""

import shlex
from argparse import Namespace
from pathlib import Path

from roughdx.cli.inspect import describe
from roughdx.cli.options import study_settings
from roughdx.cli.starter.folder import RAW, make_folder
from roughdx.cli.starter.params import SAMPLE, own_params, study_name, wisconsin_params
from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import check_data


def run(options: Namespace) -> None:
    folder = Path(options.folder)
    if options.data:
        table = Path(options.data)
        given = study_settings(options)
        cases, account = clean(check_data({"path": options.data} | given))
        data = {"path": (RAW / table.name).as_posix()} | given
        make_folder(folder, own_params(study_name(folder.resolve().name), data, cases), table)
        print(describe(cases, account), end="\n\n")
    else:
        make_folder(folder, wisconsin_params(), SAMPLE)
    print(f"{folder} is a git repository. Its table is in {RAW}, under DVC and out of git. Next:")
    print(f"  cd {shlex.quote(str(folder))} && snakemake --cores all")
