"""`roughdx init`: make a study folder from a table, or from the Wisconsin records."""

import shlex
from argparse import Namespace
from pathlib import Path

from roughdx.cli.inspect import describe
from roughdx.cli.options import study_settings
from roughdx.cli.starter.dictionary import starter_dictionary
from roughdx.cli.starter.folder import RAW, make_folder
from roughdx.cli.starter.params import (
    SAMPLE,
    SAMPLE_DICTIONARY,
    own_params,
    study_name,
    wisconsin_params,
)
from roughdx.data.tables.clean import clean
from roughdx.data.tables.dictionary import DICTIONARY
from roughdx.data.tables.spec import check_data


def run(options: Namespace) -> None:
    folder = Path(options.folder)
    if options.data:
        table = Path(options.data)
        given = study_settings(options)
        cases, account = clean(spec := check_data({"path": options.data} | given))
        data = {"path": (RAW / table.name).as_posix()} | given | {"dictionary": DICTIONARY}
        params = own_params(study_name(folder.resolve().name), data, cases)
        dictionary = starter_dictionary(spec, cases, account)
        in_place = (
            spec.dictionary and (folder / DICTIONARY).resolve() == Path(spec.dictionary).resolve()
        )
        make_folder(folder, params, table, None if in_place else dictionary)
        print(describe(cases, account), end="\n\n")
    else:
        make_folder(folder, wisconsin_params(), SAMPLE, SAMPLE_DICTIONARY.read_bytes())
    print(f"Give the columns their labels, units and levels in {folder / DICTIONARY}.")
    print(f"{folder} is a git repository. Its table is in {RAW}, under DVC and out of git. Next:")
    print(f"  cd {shlex.quote(str(folder))} && snakemake --cores all")
