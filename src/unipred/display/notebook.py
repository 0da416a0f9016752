"""What a figure or a lab sends to Jupyter when it is a cell's value."""

import os
from typing import Any

from unipred.display import markup
from unipred.display.figure import Figure
from unipred.display.lab import Lab

# The site's build sets this in its kernels, which then answer in HTML and make no widgets.
SITE_VARIABLE = "UNIPRED_SITE"


def figure_bundle(figure: Figure) -> Any:
    """The figure's representations, by MIME type."""
    if os.environ.get(SITE_VARIABLE):
        return {"text/html": markup.answer_html(figure)}
    from unipred.display.mpl import still_png

    png, width = still_png(figure)
    return {"image/png": png}, {"image/png": {"width": width, "alt": figure.alt}}


def lab_bundle(lab: Lab) -> Any:
    """The lab's representations, by MIME type."""
    answer = lab()
    if os.environ.get(SITE_VARIABLE):
        return {"text/plain": lab.summary(answer), "text/html": markup.lab_html(lab, answer)}
    from unipred.display.widgets import LabWidget

    return LabWidget(lab, answer).box._repr_mimebundle_() | {"text/plain": lab.summary(answer)}
