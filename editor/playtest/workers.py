"""The released import path of `hire`."""

from wondersmith.editor.workers import hire

__all__ = ["hire"]
