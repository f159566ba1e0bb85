"""A checker's work, frozen, from which any number of separate copies are made.

Checking a pack alters the pieces, kinds and actions of the packs below it, and a program that was
loaded earlier may still be in play, so every load needs its own copy. `pickle` makes one some ten
times faster than `copy.deepcopy` does. Its bytes never leave the process.
"""

import copyreg
import io
import pickle
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, Generic, TypeVar

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.code import Const, Local
from wondersmith.dsl.program.pieces import Declared, Pack, Piece, next_serial
from wondersmith.dsl.program.types import Type
from wondersmith.dsl.syntax import tree

T = TypeVar("T")


def _shared(index: int) -> object:
    """Stands in the bytes for an object that all copies share."""


def _own(index: int) -> object:
    """Stands in the bytes for a pack or declaration, which exists before its contents are read."""


class Snapshot(Generic[T]):
    def __init__(self, root: T, packs: list[Pack]) -> None:
        stream = io.BytesIO()
        writer = _Writer(stream, packs)
        writer.dump(root)
        # One declaration at a time, since together they nest deeper than Python's stack allows.
        done = len(packs)
        while waiting := writer.own[done:]:
            writer.dump([vars(each) for each in waiting])
            done += len(waiting)
        self._bytes, self._shared = stream.getvalue(), writer.shared
        self._classes = [type(each) for each in writer.own[len(packs) :]]
        pieces = [(p.serial, at) for at, p in enumerate(writer.own) if isinstance(p, Piece)]
        self._pieces = [at for _, at in sorted(pieces)]
        self._headers = deepcopy([(pack.about, pack.game) for pack in packs])

    def restore(self, packs: list[Pack]) -> T:
        """A copy that belongs to `packs`, which have the same lines as those that were checked."""
        for pack, header in zip(packs, deepcopy(self._headers), strict=True):
            pack.about, pack.game = header
        own: list[Any] = [*packs, *map(object.__new__, self._classes)]
        # Bags are interned by the serials of their pieces, so no two copies may share any.
        for at in self._pieces:
            own[at].serial = next_serial()
        reader = _Reader(io.BytesIO(self._bytes), self._shared, own)
        root: T = reader.load()
        done = len(packs)
        while done < len(own):
            for done, contents in enumerate(reader.load(), done + 1):  # noqa: B020
                each = own[done - 1]
                each.__dict__ = contents | vars(each)
        return root


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, packs: list[Pack]) -> None:
        self.shared: list[object] = []
        self.own: list[Pack | Declared] = list(packs)
        self.dispatch_table: dict[type, Callable[[Any], Any]] = {
            **dict.fromkeys((Place, tree.Line, *_subclasses(tree.Node)), self._share),
            **dict.fromkeys(_subclasses(Declared), self._declare),
            Pack: lambda pack: (_own, (packs.index(pack),)),
            Bag: lambda bag: (Bag, (bag.fixed, bag.choices)),
            Type: lambda t: (Type, (t.name, t.item, t.kind)) if _has_kind(t) else self._share(t),
            Const: lambda c: self._leaf(c, c.value),
            Local: lambda local: self._leaf(local, local.name),
        }
        super().__init__(stream, pickle.HIGHEST_PROTOCOL)

    def _share(self, thing: object) -> tuple[object, ...]:
        self.shared.append(thing)
        return _shared, (len(self.shared) - 1,)

    def _declare(self, declared: Declared) -> tuple[object, ...]:
        self.own.append(declared)
        return _own, (len(self.own) - 1,)

    def _leaf(self, node: Const | Local, content: object) -> tuple[object, ...]:
        if _has_kind(node.type) or not isinstance(content, int | str | None):
            return copyreg.__newobj__, (type(node),), vars(node)  # type: ignore[attr-defined]
        return self._share(node)


class _Reader(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, shared: list[object], own: list[object]) -> None:
        super().__init__(stream)
        self._tables = {_shared.__name__: shared, _own.__name__: own}

    def find_class(self, module: str, name: str) -> Any:
        if module == __name__:
            return self._tables[name].__getitem__
        return super().find_class(module, name)


def _has_kind(type: Type) -> bool:
    return _has_kind(type.item) if type.item else type.kind is not None


def _subclasses(base: type[object]) -> Iterator[type]:
    yield base
    for each in base.__subclasses__():
        yield from _subclasses(each)
