"""Run a script in the Python that the site uses: python -m tools.pyodide SCRIPT"""

import sys
import tempfile
from pathlib import Path

from web.extension.runtime import write_runtime
from web.extension.toolchain import node


def run_in_pyodide(code: str) -> str:
    """What ``code`` prints under Pyodide, with numpy and unipred as the site ships them."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "script.py").write_text(code, encoding="utf-8")
        return node("run.js", folder, write_runtime(folder), folder / "script.py")


if __name__ == "__main__":
    print(run_in_pyodide(Path(sys.argv[1]).read_text(encoding="utf-8")), end="")
