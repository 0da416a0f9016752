"""Binary prediction games, their constants, and the Aggregating Algorithm."""

from unipred.games.aggregating import aggregate, mixed_loss
from unipred.games.game import Game
from unipred.games.standard import ABSOLUTE_LOSS, BOOSTING_LOSS, LOG_LOSS, SQUARE_LOSS, power_loss

__all__ = [
    "ABSOLUTE_LOSS",
    "BOOSTING_LOSS",
    "LOG_LOSS",
    "SQUARE_LOSS",
    "Game",
    "aggregate",
    "mixed_loss",
    "power_loss",
]
