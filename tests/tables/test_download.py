import functools
import hashlib
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from project import SAMPLE, Project, small

from roughdx.data.tables.download import fetch
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError

TABLE = b"a,dx\n1,ill\n"


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "t.csv").write_bytes(TABLE)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield {
            "path": str(tmp_path / "raw/t.csv"),
            "url": f"http://127.0.0.1:{server.server_port}/t.csv",
            "sha256": hashlib.sha256(TABLE).hexdigest(),
        }
        server.shutdown()


def test_a_missing_table_is_downloaded_and_one_that_is_there_is_kept(served, tmp_path):
    fetch(Data(**served))
    assert (tmp_path / "raw/t.csv").read_bytes() == TABLE
    (tmp_path / "raw/t.csv").write_text("mine")
    fetch(Data(**served))
    assert (tmp_path / "raw/t.csv").read_text() == "mine"


def test_a_dry_run_downloads_nothing_and_a_run_does(served, tmp_path):
    (tmp_path / "t.csv").write_bytes(SAMPLE.read_bytes())
    params, sha256 = small("logistic"), hashlib.sha256(SAMPLE.read_bytes()).hexdigest()
    params["studies"]["wisconsin"]["data"] |= served | {"sha256": sha256}
    project = Project.make(tmp_path / "study", params)
    assert "train_baseline" in project.run("--dry-run", no_proxy="127.0.0.1")
    assert not (tmp_path / "raw").exists()
    project.run(no_proxy="127.0.0.1")
    project.call("roughdx", "verify")


@pytest.mark.parametrize("fault", ["url", "sha256"])
def test_a_failed_download_says_where_to_put_the_file(served, tmp_path, fault):
    served[fault] = served[fault][:-4] + "0000"
    with pytest.raises(RoughdxError, match=r"save it as .*raw/t\.csv"):
        fetch(Data(**served))
    assert not list((tmp_path / "raw").iterdir())
