"""What the book holds, found afresh so that new chapters and labs are tested by themselves."""

import itertools
from pathlib import Path

import nbformat
import pytest

from unipred.display import Choice, Slider
from unipred.labs import all_labs

ROOT = Path(__file__).resolve().parents[2]
NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in sorted(ROOT.glob("book/*.ipynb"))}
CHAPTERS = [name for name in NOTEBOOKS if name != "intro"]
LABS = all_labs()

every_notebook = pytest.mark.parametrize("name", NOTEBOOKS)
every_chapter = pytest.mark.parametrize("name", CHAPTERS)
every_lab = pytest.mark.parametrize(
    "lab", LABS.values(), ids=lambda lab: f"{lab.module.split('.')[2]}-{lab.name}"
)


def tags(cell):
    return cell.metadata.get("tags", [])


def code_cells(name):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == "code"]


def prose(name):
    return "\n\n".join(c.source for c in NOTEBOOKS[name].cells if c.cell_type == "markdown")


def labs_of(name):
    cells = [cell for cell in code_cells(name) if "lab" in tags(cell)]
    return [LABS[cell.source.rpartition(".")[2].replace("_", "-")] for cell in cells]


def revealing(control):
    """Values of the other controls at which this one is shown."""
    return {name: allowed[0] for name, allowed in control.only.items()}


def single_extremes(lab):
    """Each control at each of its extremes, with the others at their defaults."""
    return [
        revealing(control) | {name: value}
        for name, control in lab.controls.items()
        for value in control.extremes()
    ]


def corners(lab):
    """Every combination of the extremes of the sliders and choices that are shown."""
    axes = {n: c.extremes() for n, c in lab.controls.items() if isinstance(c, Slider | Choice)}
    combinations = (dict(zip(axes, at, strict=True)) for at in itertools.product(*axes.values()))
    shown = (
        tuple((name, value) for name, value in values.items() if lab.controls[name].applies(values))
        for values in combinations
    )
    return [dict(items) for items in dict.fromkeys(shown)]
