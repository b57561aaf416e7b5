"""Compiled kernels are reused exactly when the code that they can reach is the same."""

import os
import shutil
import subprocess
import sys

import pytest

from roughdx.provenance.keys import PACKAGE

CALLEE = "from roughdx.methods.compiled import kernel\n@kernel\ndef step(x):\n    return x + {}\n"
CALLER = """from roughdx.methods.compiled import kernel
from roughdx.methods.callee import (
    step,
)
@kernel
def twice(x):
    return step(step(x))
"""
SCRIPT = "from roughdx.methods.caller import twice; print(twice(0), len(twice.stats.cache_misses))"


@pytest.fixture
def install(tmp_path):
    def copy(name, step=1):
        methods = tmp_path / name / "roughdx/methods"
        methods.mkdir(parents=True)
        for file in "__init__.py", "internals.py", "methods/__init__.py", "methods/compiled.py":
            shutil.copy(PACKAGE / file, methods.parent / file)
        (methods / "callee.py").write_text(CALLEE.format(step))
        (methods / "caller.py").write_text(CALLER)
        (methods / "unrelated.py").write_text(CALLEE.format(len(name)))
        return tmp_path / name

    return copy


def start(folder, **variables):
    unset = {"NUMBA_CACHE_DIR": "", "XDG_CACHE_HOME": "", "PYTHONDONTWRITEBYTECODE": "1"}
    env = os.environ | unset | {"HOME": str(folder.parent / "home")} | variables
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, text=True)


def answer_and_compilations(process):
    return tuple(map(int, process.communicate()[0].split()))


def test_copies_compile_once_between_them_until_a_callee_is_edited(install, tmp_path):
    together = [start(install("first")), start(install("another"))]
    assert sorted(map(answer_and_compilations, together)) == [(2, 0), (2, 1)]
    assert answer_and_compilations(start(install("edited", step=5))) == (10, 1)
    assert {path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.nbi")} == {"home"}


@pytest.mark.parametrize(("variable", "home"), [("NUMBA_CACHE_DIR", "chosen"), ("HOME", "copy")])
def test_the_cache_is_where_the_user_asks_or_else_where_it_can_be(
    install, tmp_path, variable, home
):
    if variable == "HOME":
        (tmp_path / "chosen").touch()  # Nothing can be written under a file.
    process = start(install("copy"), **{variable: str(tmp_path / "chosen")})
    assert answer_and_compilations(process) == (2, 1)
    assert {path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.nbi")} == {home}
