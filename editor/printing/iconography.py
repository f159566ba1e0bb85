"""Turns a printed effect into icons, from its word's `shows` and its values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeGuard

from wondersmith.dsl.errors import Diagnostic, Place, WondersmithError, did_you_mean
from wondersmith.dsl.program.bags import Bag, Units
from wondersmith.dsl.program.behaviour import Effect, Parameter, Printed, Procedure, Rule
from wondersmith.dsl.program.code import Ask, Const, Expr, Local, Op, Per, Read, walk
from wondersmith.dsl.program.pieces import Declared, Pack, Piece, in_order
from wondersmith.dsl.program.plain import group_of, group_of_choice
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, Type
from wondersmith.dsl.text import english, nouns, wording
from wondersmith.dsl.text.messages import say_name
from wondersmith.editor.printing import icon_files
from wondersmith.editor.printing.artwork import art, find_icon, icons
from wondersmith.editor.printing.face import FINE_PRINT, Sign, Signs
from wondersmith.editor.printing.palette import is_colour
from wondersmith.editor.printing.pictures import origin

_OR, _PER = Sign(text="/"), Sign(text="×")
_THEN = Sign("then", small=True)
_MOST_REPEATS = 4
_LONGEST_COST = 7
# These words are shown by their values alone, as the published cards show them.
_VALUES_ALONE = ("produce", "science", "token")
# These say little by themselves, so whatever else the word's name mentions is shown after them.
_MODIFIERS = ("cheaper", "dearer", "forbid", "free")
_MODIFIED = ("buy", "chain", "fleet", "leader", "naval", "stage")
_PLACES = ("far-left", "left", "me", "right", "far-right")


class Origin(NamedTuple):
    """Where icons are named, outside any declaration."""

    pack: Pack
    place: Place


class IconChooser:
    """Gives no signs for an effect that icons cannot tell truthfully: its sentence then shows."""

    def __init__(self, program: Program) -> None:
        kinds = {kind.name for kind in program.kinds}
        #: What has a colour in this game.
        self._coloured = next((kind for kind in ("card", "die") if kind in kinds), "token")
        self._program = program
        self.faults: list[Diagnostic] = []

    def effect(self, printed: Printed) -> Signs:
        inner = [self.effect(child) for child in printed.children]
        if not all(inner):
            return ()
        if printed.form == "use" and printed.subject:
            signs = self._call(printed.subject, printed.arguments)
        elif printed.form in ("on", "before"):
            event = self._event(printed)
            signs = event and (*event, _THEN, *_joined(inner))
        elif printed.form in ("choose", "may_choose"):
            signs = _joined((_joined(map(self.effect, o)) for o in wording.options(printed)), _OR)
        elif printed.form in ("if", "else"):
            signs = (*((_OR,) if printed.form == "else" else ()), *_joined(inner))
        elif printed.form == "amend" and printed.subject:
            signs = self.named(printed.subject, printed.subject.shows)
        else:
            signs = ()
        if signs and printed.once:
            signs = (*signs, Sign("once", small=True))
        if not (signs and _has_fine_print(printed)):
            return signs
        condition = self._condition(printed)
        if condition and condition[0].icon == "age":
            return (*(sign._replace(small=True) for sign in condition), *signs)
        return (*signs, Sign(text=":"), *condition) if condition else (*signs, FINE_PRINT)

    def _condition(self, printed: Printed) -> Signs:
        """The icons of a condition that is an Age, or one rule with a `shows`."""
        if printed.form not in ("use", "if"):
            return ()
        match printed.condition:
            case Op(name="==", arguments=(Read(variable=variable), Const(value=int(age)))):
                return (Sign("age", str(age)),) if variable.name == "age" else ()
            case Ask(rule=rule, arguments=values) if rule.shows:
                # Icons that name no player stand for the owner, so they must not hide another.
                players = (value for value in values if value.type.name == "player")
                if all(isinstance(each, Local) and each.name == "me" for each in players):
                    names = (parameter.name for parameter in rule.parameters)
                    return self._call(rule, dict(zip(names, values, strict=True)), unlisted=False)
        return ()

    def price(self, printed: Printed) -> Signs:
        """What a `price` line adds to the cost, if it is a plain amount or one for an Age."""
        [amount] = printed.arguments.values()
        when = self._condition(printed)
        if printed.condition and [sign.icon for sign in when] != ["age"]:
            return ()
        match amount:
            case Const(value=Bag() as bag):
                return (*(sign._replace(small=True) for sign in when), *self.cost(bag))
            case Op(name="bag_times", arguments=(Const(value=Bag() as bag), Read() as times)):
                by_age = times.variable.name == "age" and self.cost(bag) == (Sign("coin", "1"),)
                return (Sign("coin", "A"),) if by_age and not when else ()
        return ()

    def _call(
        self, word: Effect | Procedure | Rule, arguments: Mapping[str, Expr], unlisted: bool = True
    ) -> Signs:
        """A word with its values. With `unlisted`, they follow a `shows` that places none."""
        if not word.shows:
            return ()
        parameters = {f"{{{each.name}}}": each for each in word.parameters}
        signs: list[Sign] = []
        # The place of the latest icon that `shows` names, which a number or colour may go on.
        host = -1
        for item in _template(word.name, word.shows, word.parameters if unlisted else ()):
            if parameter := parameters.get(item):
                value = arguments[parameter.name]
                own = _icon(parameter.unit) if parameter is not word.parameters[0] else ()
                takes = host >= 0 and not own
                merged = self._merged(signs[host], value, parameter.amount) if takes else ()
                if merged:
                    signs[host : host + 1] = merged
                    host = host if len(merged) == 1 else -1
                else:
                    signs += self._apart(value, own)
            elif named := self.named(word, item):
                signs += named
                host = len(signs) - 1 if named[-1].icon else -1
            else:
                return ()
        return tuple(signs)

    def _merged(self, icon: Sign, value: Expr, repeats: bool) -> Signs:
        """An icon with a number inside it, or painted in a colour; nothing if it takes neither."""
        if value.type is NUMBER:
            return () if icon.text else self._amount(icon, value, repeats)
        shown = self.value(value)
        if art(icon.icon).tint and not icon.colour and all(sign.colour for sign in shown):
            return _joined(((icon._replace(colour=sign.colour),) for sign in shown), _OR)
        return ()

    def _apart(self, value: Expr, unit: Signs) -> Signs:
        if value.type is NUMBER:
            return self._amount(unit[0] if unit else Sign(), value, False)
        shown = self.value(value)
        if not shown and value.type.name == "bag":
            return (Sign(text="?"),)
        return shown if [sign.icon for sign in shown] != ["me"] else ()

    def _amount(self, icon: Sign, value: Expr, repeats: bool) -> Signs:
        match value:
            case Const(value=int(count)):
                if repeats and icon.icon and 0 < count <= _MOST_REPEATS and not art(icon.icon).slot:
                    return (icon,) * count
                return (icon._replace(text=str(count).replace("-", "−")),)
            case Per():
                return (*self._amount(icon, value.each, repeats), _PER, *self._counted(value))
            case Op(name="+" | "-" as name, arguments=(first, second)):
                sign = Sign(text=name.replace("-", "−"))
                return (
                    *self._amount(icon, first, repeats),
                    sign,
                    *self._amount(icon, second, repeats),
                )
            case Op(name="smaller", arguments=(first, Const(value=int(most)))):
                return (*self._amount(icon, first, repeats), Sign(text=f"≤{most}"))
            case Op(name="larger", arguments=(first, Const(value=int(least)))):
                return (*self._amount(icon, first, repeats), Sign(text=f"≥{least}"))
            case Ask() | Read() if counted := self.value(value):
                return (*self._amount(icon, Const(value.type, 1), repeats), _PER, *counted)
        return (icon._replace(text="?"),)

    def _counted(self, per: Per) -> Signs:
        things = [
            tuple(sign._replace(text=str(size)) if size > 1 else sign for sign in self.value(thing))
            for size, thing in per.things
        ]
        listed = _joined(things, Sign(text="+") if per.sets else None)
        if per.sets and len(things) > _MOST_REPEATS:
            listed = (Sign(text="("), *_joined(things), Sign(text=")"))
        places = self._places(per.places)
        return (*listed, *(places if [sign.icon for sign in places] != ["me"] else ()))

    def _event(self, printed: Printed) -> Signs:
        assert printed.subject
        in_name = next(filter(None, map(_icon, printed.subject.name.split("_"))), ())
        event = self.named(printed.subject, printed.subject.shows) or in_name
        if event and (colours := _colours_in(printed)):
            tinted = bool(event[-1].icon and art(event[-1].icon).tint)
            icon = event[-1] if tinted else Sign(self._coloured)
            before = event[:-1] if tinted else tuple(sign._replace(small=True) for sign in event)
            event = (*before, *_joined(((icon._replace(colour=c),) for c in colours), _OR))
        by = printed.arguments.get("by")
        if any(sign.icon == "power" for sign in event):
            return event
        return event and (*(self._places([by]) if by else (Sign("when", small=True),)), *event)

    def value(self, value: Expr) -> Signs:
        if value.type.element.name == "player":
            return self._places([value])
        match value:
            case Const(value=Piece() as piece):
                return self.word(piece)
            case Const(value=Bag() as bag):
                return self.bag(bag)
            case Const(value=(Piece(), *_) as pieces):
                return self.words(pieces)
            case Op(name="bag_times", arguments=(Const(value=Bag() as bag), times)):
                counted = self._counted(times) if _is_plain_count(times) else self.value(times)
                return counted and (*self.bag(bag), _PER, *counted)
            case Ask(rule=rule):
                return self.named(rule, rule.shows) or _icon(rule.name)
            case Read(variable=variable):
                return _icon(variable.name)
        return ()

    def _places(self, values: Sequence[Expr]) -> Signs:
        """Arrows to the left, the city, and arrows to the right, as the table has them."""
        signs = [sign for value in values for sign in self._place(value)]
        names = [sign.icon for sign in signs]
        if {"me", "neighbours"} <= set(names):
            signs = [*(s for s in signs if s.icon != "neighbours"), Sign("left"), Sign("right")]
        signs.sort(key=lambda sign: _PLACES.index(sign.icon) if sign.icon in _PLACES else 9)
        return tuple(sign._replace(small=True) for sign in dict.fromkeys(signs))

    def _place(self, value: Expr) -> Signs:
        match value:
            case Local(name="me"):
                return (Sign("me"),)
            case Op(name="list" | "join"):
                return _joined(map(self._place, value.arguments))
            case Ask(rule=rule, arguments=() | (Local(name="me"),)):
                return self.named(rule, rule.shows) or _icon(rule.name) or (Sign("player"),)
        return (Sign("player"),)

    def words(self, pieces: Sequence[Piece]) -> Signs:
        """Each one's icon; for very many, that of their group."""
        group = group_of(tuple(pieces)) if len(pieces) > _MOST_REPEATS else None
        if group and (shown := self.word(group))[0].icon:
            return shown
        return _joined(dict.fromkeys(map(self.word, pieces)))

    def word(self, piece: Piece) -> Signs:
        """A word's own icon, the icon of its name, a card of its colour, or else its name."""
        shown = self.named(piece, piece["shows"]) if piece.kind.word else ()
        if not shown and piece.kind.name == "fleet":
            shown = (Sign("fleet"),)
        if shown:
            return tuple(s._replace(colour=s.colour or _colour(piece, s)) for s in shown)
        if piece.kind.name in ("colour", "deck") and piece.kind.word:
            return (Sign(self._coloured, colour=piece.name),)
        named = _icon(piece.name) if piece.kind.word else ()
        if not named and piece.kind.name == "token" and piece.kind.word:
            return (Sign("token", colour=piece.name),)
        return named or (Sign(text=say_name(english.singular(nouns.noun(piece))), small=True),)

    def cost(self, bag: Bag) -> Signs:
        """Like `bag`, but as short as can be, and with the coins last."""
        signs = self.bag(bag, grouped=True)
        if not all(sign.icon for sign in signs):
            return signs
        if len(signs) > _LONGEST_COST:
            counted = Counter(signs).items()
            signs = tuple(sign._replace(text=str(n)) if n > 1 else sign for sign, n in counted)
        return tuple(sorted(signs, key=lambda sign: sign.icon == "coin"))

    def bag(self, bag: Bag, grouped: bool = False) -> Signs:
        signs = list(self._units(bag.fixed))
        for choice, count in Counter(bag.choices).items():
            group = group_of_choice(choice)
            if group and (grouped or count > 1 or bag.fixed or len(choice) > _MOST_REPEATS):
                signs += self._units(((group, count),))
            else:
                signs += (
                    [Sign(text=f"{count}×")] if count > 1 else [Sign(text="+")] if signs else []
                )
                signs += _joined(map(self._units, choice), _OR)
        return tuple(signs)

    def _units(self, units: Units) -> Signs:
        signs: list[Sign] = []
        for piece, count in units:
            first, *rest = self.word(piece)
            if not first.icon:
                signs.append(
                    first._replace(text=f"{count} {first.text}" if count > 1 else first.text)
                )
            elif piece.kind.name == "token" and art(first.icon).slot:
                # A number on a token is its value, so a count stands beside it.
                many = (Sign(text=f"{count}×"), first, *rest)
                signs += many if count > _MOST_REPEATS else (first, *rest) * count
            else:
                signs += [*self._amount(first, Const(piece.kind.type, count), True), *rest]
        return tuple(signs)

    def named(self, owner: Declared | Origin, shows: str) -> Signs:
        """The icons that `shows` names; `name:colour` paints one."""
        signs = []
        for item in _items(shows):
            name, _, detail = item.partition(":")
            if item.startswith("{"):
                continue
            if icon_files.is_file_name(name):
                if not (own := self._icon_file(owner, name)):
                    return ()
                signs.append(Sign(own, detail))
            elif icon := find_icon(name):
                painted = icon.tint and detail.isalpha()
                signs.append(Sign(icon.name, *(("", detail) if painted else (detail, ""))))
            elif len(item) < 3 or not any(map(str.isalpha, item)):
                signs.append(Sign(text=item))
            else:
                hint = did_you_mean(name, (icon.name for icon in icons()))
                message = f"There is no icon '{name}', so words are shown instead.{hint}"
                self.faults.append(Diagnostic("unknown-icon", message, owner.place, "warning"))
                return ()
        return tuple(signs)

    def _icon_file(self, owner: Declared | Origin, name: str) -> str:
        folder, place = owner.pack.folder, owner.place
        if isinstance(owner, Piece):
            folder, place = origin(self._program, owner, "shows")
        try:
            return icon_files.load_icon(folder, name, place).name
        except WondersmithError as error:
            # A warning, as for any unknown icon: the face is still true without it.
            self.faults += [replace(each, severity="warning") for each in error.diagnostics]
            return ""


def _rank(type: Type) -> int:
    """How much comes first, then of what, then from whom."""
    return 0 if type.name in ("number", "bag") else 2 if type.element.name == "player" else 1


def _template(name: str, shows: str, parameters: Sequence[Parameter]) -> list[str]:
    """What a word shows, in order. Unless `shows` places its values, they follow its icons."""
    if "{" in shows:
        return _items(shows)
    ranked = sorted(parameters, key=lambda each: _rank(each.type))
    values = [f"{{{each.name}}}" for each in ranked]
    if shows in _VALUES_ALONE and any(each.type.name == "bag" for each in parameters):
        return values
    mentioned = (icon.name for icon in map(find_icon, name.split("_")) if icon)
    modified = [icon for icon in mentioned if icon in _MODIFIED and shows in _MODIFIERS]
    players = sum(each.type.element.name == "player" for each in parameters)
    cut = len(values) - players
    return [*_items(shows), *values[:cut], *modified, *values[cut:]]


def _items(shows: str) -> list[str]:
    # A file's name may hold spaces, if it is all that is shown.
    words = shows.split()
    lone_file = icon_files.is_file_name(shows) and shows.count(".") == 1 and "{" not in shows
    if find_icon(shows) or (lone_file and not find_icon(words[0])):
        return [shows]
    return re.findall(r"\{[^{}]*\}|[^\s{}]+", shows)


def _icon(name: str) -> Signs:
    icon = find_icon(name)
    return (Sign(icon.name),) if icon else ()


def _colour(piece: Piece, sign: Sign) -> str:
    """The colour that a word gives its icon, if the icon takes one."""
    if not (sign.icon and art(sign.icon).tint):
        return ""
    colour = piece if piece.kind.name in ("colour", "deck") else piece.get("colour")
    in_name = next(filter(is_colour, piece.name.split()), "")
    return colour.name if isinstance(colour, Piece) else in_name


def _is_plain_count(value: Expr) -> TypeGuard[Per]:
    return isinstance(value, Per) and isinstance(value.each, Const) and value.each.value == 1


def _has_fine_print(printed: Printed) -> bool:
    if printed.form in ("on", "before") and set(printed.arguments) - {"by"}:
        return True
    return bool(printed.condition and not _colours_in(printed))


def _colours_in(trigger: Printed) -> list[str]:
    """The colours that a trigger's condition asks for, if that is all that it asks."""
    nodes = list(walk(trigger.condition)) if trigger.form in ("on", "before") else []
    if any(isinstance(n, Op) and n.name not in ("==", "in", "or", "field") for n in nodes):
        return []
    values = [node.value for node in nodes if isinstance(node, Const)]
    pieces = [each for value in values for each in (value if isinstance(value, tuple) else [value])]
    return [
        p.name
        for p in in_order(p for p in pieces if isinstance(p, Piece))
        if p.kind.name == "colour"
    ]


def _joined(groups: Iterable[Signs], between: Sign | None = None) -> Signs:
    signs: list[Sign] = []
    for group in groups:
        signs += [between, *group] if between and signs else group
    return tuple(signs)
