"""The Python that the site sends to the browser: Pyodide, numpy and unipred."""

import io
import json
import pydoc_data
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import unipred
from web.extension.toolchain import CACHE, NODE_MODULES, digest, install_node_modules, numpy_wheel

FETCHED = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"]
IMPORTED = ["pyodide.mjs", "pyodide.asm.mjs"]
UNUSED_FOLDERS = {"tests", "f2py", "include", "_examples", "_pyinstaller", "__pycache__"}
UNUSED_SUFFIXES = {".pyi", ".pxd", ".a", ".pc", ".ini"}


def write_runtime(folder: Path) -> str:
    """Write the runtime into ``folder``, and return the JSON that tells a worker how to load it."""
    install_node_modules()
    source = NODE_MODULES / "pyodide"
    pyodide = f"pyodide-{json.loads((source / 'package.json').read_bytes())['version']}"
    (folder / pyodide).mkdir(parents=True, exist_ok=True)
    for name in FETCHED + IMPORTED:
        shutil.copy2(source / name, folder / pyodide / name)
    archives = []
    for name, content in (("numpy", _numpy_archive()), ("unipred", _archive(_library_files()))):
        archives.append(f"{name}-{digest(content)}.zip")
        (folder / archives[-1]).write_bytes(content)
    fetched = [*archives, *(f"{pyodide}/{name}" for name in FETCHED)]
    size = sum((folder / name).stat().st_size for name in fetched)
    return json.dumps({"pyodide": f"{pyodide}/", "archives": archives, "bytes": size})


def _is_used(name: str) -> bool:
    path = PurePosixPath(name)
    return not (UNUSED_FOLDERS & set(path.parts) or path.suffix in UNUSED_SUFFIXES)


def _numpy_archive() -> bytes:
    wheel = numpy_wheel()
    cached = CACHE / f"numpy-{digest(wheel.name.encode(), Path(__file__).read_bytes())}.zip"
    if not cached.exists():
        with zipfile.ZipFile(wheel) as files:
            names = [name for name in files.namelist() if _is_used(name) and name[-1] != "/"]
            cached.write_bytes(_archive({name: files.read(name) for name in names}))
    return cached.read_bytes()


def _library_files() -> dict[str, bytes]:
    """The library, and Python's manual, which is chapter 13's English and which Pyodide omits."""
    files = {}
    for package in (unipred, pydoc_data):
        root = Path(package.__path__[0])
        for path in root.rglob("*"):
            name = path.relative_to(root.parent).as_posix()
            if path.is_file() and _is_used(name):
                files[name] = path.read_bytes()
    return files


def _archive(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            # A ZipInfo of our own has a fixed date, so the same files give the same hash.
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()
