"""The package as a reader installs it: with pip, in a new environment, away from the checkout."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from tools.jupyterlab import is_listening

ROOT = Path(__file__).parents[2]
ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if not name.startswith(("PYTHONPATH", "VIRTUAL_ENV", "JUPYTER", "GIT_"))
}
# No two of these tests share an environment, so each install happens once even under xdist.
pytestmark = pytest.mark.install


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def contents(folder, pattern="*.ipynb"):
    return {path.name: path.read_bytes() for path in folder.glob(pattern)}


@pytest.fixture
def clone(tmp_path):
    """A repository whose one commit is the checkout as it stands, uncommitted changes included."""
    clone = tmp_path / "clone"
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    run("git", "init", cwd=clone)
    run("git", "add", ".", cwd=clone)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run("git", *author, "commit", "--no-gpg-sign", "--no-verify", "-m", "Snapshot", cwd=clone)
    return clone


@pytest.fixture
def scripts(tmp_path):
    """The folder of commands of a new virtual environment."""
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    return tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")


def test_the_wheel_needs_numpy_alone_and_carries_the_book(clone, scripts, tmp_path):
    run(scripts / "pip", "wheel", "--no-deps", clone, cwd=tmp_path)
    chapters = contents(clone / "book")
    clone.rename(tmp_path / "gone")
    run(scripts / "pip", "install", *tmp_path.glob("unipred-*.whl"), cwd=tmp_path)

    installed = json.loads(run(scripts / "pip", "list", "--format=json", cwd=tmp_path))
    assert {item["name"] for item in installed} - {"pip", "setuptools"} == {"numpy", "unipred"}
    program = (
        "import unipred as up, unipred.labs.data; from unipred.data import samples;"
        "print(round(up.PPM(4).code_length(samples.phage_lambda().symbols[:1]), 9))"
    )
    assert run(scripts / "python", "-c", program, cwd=tmp_path) == "2.0\n"

    run(scripts / "unipred", "lab", "my book", "--no-launch", cwd=tmp_path)
    assert contents(tmp_path / "my book") == chapters != {}
    assert (tmp_path / "my book" / "bibliography.md").is_file()
    refusal = subprocess.run([scripts / "unipred", "lab"], cwd=tmp_path, capture_output=True)
    assert refusal.returncode == 1
    assert b'pip install "unipred[lab]"' in refusal.stderr


def test_an_editable_install_hands_out_the_current_chapters(clone, scripts, tmp_path):
    run(scripts / "pip", "install", "--editable", clone, cwd=tmp_path)
    (clone / "book" / "data.ipynb").write_text("changed after the install")
    run(scripts / "unipred", "lab", "--no-launch", cwd=tmp_path)
    assert contents(tmp_path / "unipred-book") == contents(clone / "book")
    assert not list((tmp_path / "venv").rglob("*.ipynb"))


def test_an_install_from_git_opens_jupyterlab_and_runs_every_chapter(clone, scripts, tmp_path):
    # The pip that comes with Python 3.11 rejects a named git URL that has no host.
    address = clone.as_uri().replace("file://", "git+file://localhost")
    run(scripts / "pip", "install", f"unipred[lab] @ {address}", cwd=tmp_path)
    chapters = set(contents(clone / "book"))
    clone.rename(tmp_path / "gone")

    served = {item["name"] for item in listing_from_jupyterlab(scripts, tmp_path)}
    assert served >= chapters != set()
    run(scripts / "jupyter-execute", *sorted(chapters), cwd=tmp_path / "unipred-book")


def listing_from_jupyterlab(scripts, folder):
    """Start ``unipred lab``, and ask the server that it opens for its files."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex()
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    options += ["--port-retries=0", f"--IdentityProvider.token={token}"]
    private = {f"JUPYTER_{part}_DIR": str(folder / part) for part in ("CONFIG", "DATA", "RUNTIME")}
    log = folder / "jupyterlab.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [scripts / "unipred", "lab", "--", *options],
            cwd=folder,
            env=ENVIRONMENT | private,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        deadline = time.monotonic() + 300
        while f"127.0.0.1:{port}/lab" not in log.read_text() or not is_listening(port):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        address = f"http://127.0.0.1:{port}/api/contents?token={token}"
        with opener.open(address, timeout=120) as reply:
            return json.load(reply)["content"]
    finally:
        server.terminate()
        server.wait()
