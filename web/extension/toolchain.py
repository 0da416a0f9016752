"""The programs and packages that the site is made from, fetched at their pinned versions."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

WEB = Path(__file__).resolve().parents[1]
NODE_MODULES = WEB / "node_modules"
CACHE = WEB / ".cache"


def digest(*contents: bytes) -> str:
    """A short name for exactly these contents."""
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


def run(*command: str | Path, stdin: str = "") -> str:
    """Run a program in ``web/`` and return what it prints."""
    program = shutil.which(command[0])
    if program is None:
        raise RuntimeError(f"the site needs Node.js 20 or later, and {command[0]} was not found")
    done = subprocess.run(
        [program, *command[1:]], input=stdin, cwd=WEB, capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command[:3]))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def node(script: str, *arguments: str | Path, stdin: str = "") -> str:
    """Run one of the scripts in ``web/node/``."""
    install_node_modules()
    return run("node", WEB / "node" / script, *arguments, stdin=stdin)


def install_node_modules() -> None:
    """Install the npm packages of the lock file, unless that has been done."""
    stamp = NODE_MODULES / f".installed-{digest((WEB / 'package-lock.json').read_bytes())}"
    if not stamp.exists():
        run("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
        stamp.touch()


def numpy_wheel() -> Path:
    """Numpy's WebAssembly wheel, checked against its hash."""
    pin = WEB / "numpy-wasm.txt"
    folder = CACHE / f"wheel-{digest(pin.read_bytes())}"
    if not any(folder.glob("*.whl")):
        target = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
        only = ["--only-binary=:all:", "--no-deps", "--require-hashes"]
        run(sys.executable, "-m", "pip", "download", *target, *only, "-r", pin, "-d", folder)
    return next(folder.glob("*.whl"))
