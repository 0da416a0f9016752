"""The notebook check has teeth."""

import subprocess
import sys

import nbformat

from tests.book.contents import ROOT


def test_a_wrong_stored_number_or_picture_fails_nbval(tmp_path):
    notebook = nbformat.read(ROOT / "book/intro.ipynb", 4)
    lab, printed = (output for cell in notebook.cells for output in cell.get("outputs", []))
    lab.data["text/plain"] = lab.data["text/plain"].replace("y 0.5721", "y 0.5722")
    printed.text = printed.text.replace("0.572", "0.573")
    nbformat.write(notebook, tmp_path / "wrong.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "wrong.ipynb"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "2 failed, 1 passed" in done.stdout
