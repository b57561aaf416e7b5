"""All that can change a result is in its key."""

import ast
import sys
from importlib.metadata import packages_distributions

from project import ROOT

from roughdx.provenance.keys import LIBRARIES, PACKAGE, REPORT_LIBRARIES, UNKEYED

# These list packages, lock a folder, fetch a file of known hash, or carry another library's errors.
HARMLESS = {"packaging", "filelock", "pooch", "pydantic-core"}


def imports(paths):
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (
                [node.module]
                if isinstance(node, ast.ImportFrom)
                else (one.name for one in node.names)
            )


def spelt(names):
    return {name.lower().replace("_", "-").replace(".", "-") for name in names}


def test_every_library_that_keyed_code_imports_is_in_the_keys():
    files = (
        path
        for path in PACKAGE.rglob("*.py")
        if not path.relative_to(PACKAGE).as_posix().startswith(UNKEYED)
    )
    modules = (
        {name.partition(".")[0] for name in imports(files)} - sys.stdlib_module_names - {"roughdx"}
    )
    owners, keyed = packages_distributions(), spelt([*LIBRARIES, *REPORT_LIBRARIES]) | HARMLESS
    assert [module for module in modules if not spelt(owners[module]) & keyed] == []


def test_no_script_imports_code_that_is_left_out_of_the_keys():
    used = set(imports((ROOT / "workflow/scripts").glob("*.py")))
    unkeyed = tuple(f"roughdx.{folder[:-1]}" for folder in UNKEYED)
    assert "roughdx.jobs.job" in used
    assert [name for name in used if name.startswith(unkeyed)] == []
