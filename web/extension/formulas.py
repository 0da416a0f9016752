"""Formulas typeset during the build, so that a page needs no script to be read."""

import html
import json
import re
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

from web.extension.assets import folder
from web.extension.toolchain import NODE_MODULES, node

FONTS = NODE_MODULES / "mathjax/es5/output/chtml/fonts/woff-v2"
# What Sphinx's MathJax renderer writes.
FORMULA = re.compile(
    r'(?P<start><(?:span|div) class="math [^>]*>\s*(?:<span class="eqno">.*?</span>)?)'
    r"\\(?P<bracket>[(\[])(?P<tex>[^<]*)\\[)\]]"
    r"(?:</span>(?P<punctuation>[.,;:?!)]+))?"
)


def typeset(app: Sphinx, failure: Exception | None) -> None:
    """Replace the TeX in the built pages by MathJax's output. A TeX error is a warning."""
    if failure:
        return
    pages = {path: path.read_text(encoding="utf-8") for path in Path(app.outdir).rglob("*.html")}
    formulas = list(
        {_formula(found) for text in pages.values() for found in FORMULA.finditer(text)}
    )
    result = json.loads(node("typeset.js", stdin=json.dumps(formulas)))
    for error in result["errors"]:
        logging.getLogger(__name__).warning("MathJax: %s", error)
    rendered = dict(zip(formulas, result["html"], strict=True))

    def replacement(found: re.Match[str]) -> str:
        markup = rendered[_formula(found)]
        if found["bracket"] == "[":
            return f'{found["start"]}<div class="up-scroll">{markup}</div>'
        # Punctuation moves inside the formula's box, so that it cannot start a line.
        ending = f"{found['punctuation']}</span>" if found["punctuation"] else ""
        return found["start"] + markup + ending

    for path, text in pages.items():
        path.write_text(FORMULA.sub(replacement, text), encoding="utf-8")
    (folder(app) / "math.css").write_text(result["css"], encoding="utf-8")
    shutil.copytree(FONTS, folder(app) / "fonts", dirs_exist_ok=True)


def _formula(found: re.Match[str]) -> tuple[str, bool]:
    return html.unescape(found["tex"]), found["bracket"] == "["
