"""The labs of the chapter that passes from coding to prediction."""

from unipred.labs.induced.paths import bold_and_timid, falling_together, reluctant_measure
from unipred.labs.induced.simplex import simplex_inequalities

__all__ = ["bold_and_timid", "falling_together", "reluctant_measure", "simplex_inequalities"]
