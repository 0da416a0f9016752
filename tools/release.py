"""Record what readers may have stored, so that the tests keep it working: python -m tools.release

The record only grows. docs/formats.md says what it protects.
"""

import json
from typing import Any

import nbformat

from tools.site import ROOT
from unipred.display import Choice, Lab, Slider
from unipred.labs import all_labs

RECORD = ROOT / "tests" / "released" / "names.json"


def current() -> dict[str, list[Any]]:
    """For each page its cell ids and labs, and for each control the values that a link can hold."""
    labs = all_labs()
    names: dict[str, list[Any]] = {}
    for path in sorted(ROOT.glob("book/*.ipynb")):
        for cell in nbformat.read(path, 4).cells:
            if "lab" in cell.metadata.get("tags", []):
                lab = labs[cell.source.rpartition(".")[2].replace("_", "-")]
                names |= {f"{path.stem} {key}": values for key, values in _linkable(lab).items()}
            elif cell.cell_type == "code":
                names.setdefault(f"{path.stem} cells", []).append(cell.id)
    return names


def _linkable(lab: Lab) -> dict[str, list[Any]]:
    values: dict[str, list[Any]] = {lab.name: []}
    for name, control in lab.controls.items():
        if control.in_links:
            values[lab.name].append(f"{name}={control.default}")
        if isinstance(control, Slider | Choice):
            stops = control.values if isinstance(control, Slider) else control.options
            values[f"{lab.name} {name}"] = list(stops)
    return values


def main() -> None:
    record = json.loads(RECORD.read_text(encoding="utf-8")) if RECORD.exists() else {}
    for key, values in current().items():
        record[key] = list(dict.fromkeys([*record.get(key, []), *values]))
    lines = (f"{json.dumps(key)}: {json.dumps(values)}" for key, values in record.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
