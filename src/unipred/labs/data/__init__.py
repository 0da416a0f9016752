"""The labs of the chapter on real data."""

from unipred.labs.data.game import guessing_game
from unipred.labs.data.own import own_data
from unipred.labs.data.real import real_code_lengths, real_prediction

__all__ = ["guessing_game", "own_data", "real_code_lengths", "real_prediction"]
