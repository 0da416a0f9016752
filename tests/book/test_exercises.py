import importlib
import re

from tests.book.contents import NOTEBOOKS, every_chapter, tags


def python_blocks(cell):
    return re.findall(r"^```python\n(.*?)^```", cell.source, re.MULTILINE | re.DOTALL)


@every_chapter
def test_solutions_pass_where_starters_and_wrong_answers_fail(name):
    wrong = vars(importlib.import_module(f"tests.wrong_answers.{name}"))
    cells = NOTEBOOKS[name].cells
    assert any("exercise" in tags(cell) for cell in cells)
    namespace = {"__name__": "__main__"}
    for position, cell in enumerate(cells):
        if cell.cell_type == "code":
            exec(cell.source, namespace)
        elif "{solution}" in cell.source and "exercise" not in tags(cells[position - 1]):
            exec("\n".join(python_blocks(cell)), dict(namespace))
        if "exercise" in tags(cell):
            assert "as checks" not in cell.source, "pasting a solution would remove the import"
            check = cell.source.splitlines()[-1]
            function = re.fullmatch(r"checks\.\w+\((\w+)\)", check)[1]
            solution, *rest = python_blocks(cells[position + 1])
            assert not eval(check, namespace).passed, "the starter passes"
            report = eval(check, namespace | {function: wrong[function]})
            assert not report.passed, "the wrong answer passes"
            assert re.search(r"expected .*\n +got ", repr(report))
            solved = dict(namespace)
            exec(solution, solved)
            report = eval(check, solved)
            assert report.passed, report
            assert report.cases >= 3
            exec("\n".join(rest), solved)
