"""Design, check and play your own cards, wonders and rules.

>>> import wondersmith
>>> game = wondersmith.Game(wondersmith.load("base"), players=4, seed=1)
>>> while not game.over:
...     game.play(game.moves()[0])
>>> len(game.score().totals)
4
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wondersmith.dsl.engine.explain import Explanation as Explanation
    from wondersmith.dsl.engine.explain import explain as explain
    from wondersmith.dsl.engine.game import Game as Game
    from wondersmith.dsl.engine.game import IllegalMoveError as IllegalMoveError
    from wondersmith.dsl.engine.moves import Move as Move
    from wondersmith.dsl.engine.scoring import Score as Score
    from wondersmith.dsl.errors import Diagnostic as Diagnostic
    from wondersmith.dsl.errors import WondersmithError as WondersmithError
    from wondersmith.dsl.loader import load as load
    from wondersmith.dsl.program.program import Program as Program
    from wondersmith.editor.bots.players import bot as bot

# Every command imports this package first, so it loads nothing until a name is asked for.
_HOMES = {
    "Diagnostic": "dsl.errors",
    "Explanation": "dsl.engine.explain",
    "Game": "dsl.engine.game",
    "IllegalMoveError": "dsl.engine.game",
    "Move": "dsl.engine.moves",
    "Program": "dsl.program.program",
    "Score": "dsl.engine.scoring",
    "WondersmithError": "dsl.errors",
    "bot": "editor.bots.players",
    "explain": "dsl.engine.explain",
    "load": "dsl.loader",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'wondersmith' has no attribute '{name}'")
    return getattr(import_module(f"wondersmith.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
