"""Generates the sentence of an effect from the effect itself, so text cannot disagree with play."""

import re
from itertools import groupby

from wondersmith.dsl.errors import listing
from wondersmith.dsl.program.behaviour import Effect, Parameter, Printed
from wondersmith.dsl.program.code import Const, Expr, Local, Op, Per
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, PLAYER, TRUTH
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.text import english, phrases
from wondersmith.dsl.text.messages import say_generated
from wondersmith.dsl.text.phrases import noun, phrase

# A slot, and the noun that its number counts: "{n} ripe pear(s)".
_SLOT = re.compile(r"\{(\w+)\}((?: [\w'-]+){1,3}?\(e?s\))?")
_TIMINGS = {"on": "whenever {}", "before": "just before {}", "instead": "whenever {}, instead"}
_SIGNS = {"+=": "+", "-=": "−", "*=": "×", "/=": "÷", "=": ""}


def sentences(piece: Piece) -> list[str]:
    """One for each effect line of a piece."""
    return [sentence(line) for line in piece.effects.printed]


def sentence(printed: Printed) -> str:
    return say_generated(english.capitalised(_clause(printed)).rstrip(".") + ".")


def option(lines: list[Printed]) -> str:
    return " ".join(map(sentence, lines)).rstrip(".")


def can_say(printed: Printed) -> bool:
    """Whether an amendment or a bare statement has a sentence in words meant for players."""
    return bool(printed.subject and printed.subject.says and _amendment(printed))


def _clause(printed: Printed) -> str:
    inner = printed.children
    condition = printed.condition
    if printed.form in ("if", "else"):
        head = " ".join(
            filter(None, ["otherwise" * (printed.form == "else"), _provided(condition)])
        )
        text, condition = f"{head}, {_in_turn(inner)}", None
    elif printed.form in _TIMINGS:
        event, condition = _event(printed)
        head = _TIMINGS[printed.form].format(event)
        text = ", ".join(
            filter(None, [head, _provided(condition), _in_turn(inner) or "do nothing"])
        )
        condition = None
    elif printed.form in ("choose", "may_choose"):
        text = _choice(printed)
    elif printed.form == "use" and printed.subject and printed.subject.says:
        text = _fill(printed.subject.says, printed)
    elif changed := _amendment(printed):
        text = changed
    else:
        # With no `says` to go by, the designer's own line is the best account there is.
        written = printed.line.own_text.replace("_", " ")
        return f"{written}: {_in_turn(inner)}" if inner else written
    once = f"once per {phrases.called(printed.once)}, " if printed.once else ""
    return " ".join(filter(None, [once + text, _provided(condition)]))


def _in_turn(lines: list[Printed]) -> str:
    links = ("; " if line.form == "else" else ", then " for line in lines[1:])
    return "".join(link + _clause(line) for link, line in zip(["", *links], lines, strict=False))


def _provided(condition: Expr | None) -> str:
    if isinstance(condition, Op) and condition.name == "not":
        return f"unless {phrase(condition.arguments[0])}"
    return f"if {phrase(condition)}" if condition else ""


def options(choice: Printed) -> list[list[Printed]]:
    """The options under a `choose`. Effects that share a line, after a `;`, are one option."""
    return [list(lines) for _, lines in groupby(choice.children, lambda child: child.line.place)]


def _choice(printed: Printed) -> str:
    may = "you may " if printed.form == "may_choose" else ""
    match printed.line.node:
        case tree.Command(value=tree.Name(written=item)):
            chosen = english.with_article(item.replace("_", " ")) if len(item) > 1 else "one"
            return f"{may}choose {chosen}: {_in_turn(printed.children)}"
    listed = [_in_turn(option) for option in options(printed)]
    return f"{may}choose one: {', or '.join(listed)}" if len(listed) > 1 else may + listing(listed)


def _amendment(printed: Printed) -> str:
    """As in "your pears: +2". Empty unless its values are plain enough to be said truly."""
    node, rule = printed.line.node, printed.subject
    if not isinstance(node, tree.Amend) or rule is None or not (value := _literal(node.value)):
        return ""
    patterns, name = list(node.rule.arguments), rule.name.replace("_", " ")
    if rule.per_player and len(patterns) == len(rule.parameters) - 1:
        patterns.insert(0, tree.Name(node.at, "me", "me"))
    what = rule.says or f"{'your' if rule.per_player else 'the'} {name}"
    tests = [
        None if _matches_any(pattern, parameter) else pattern
        for pattern, parameter in zip(patterns, rule.parameters, strict=False)
    ]
    if rule.per_player:
        match tests.pop(0) if tests else None:
            case tree.Name(key="me"):
                pass
            case None if what.startswith("your "):
                what = f"each player's {what.removeprefix('your ')}"
            case _:
                return ""
    names = [test.value for test in tests if isinstance(test, tree.Text)]
    if "{" in what or len(names) != sum(test is not None for test in tests):
        return ""
    about = f" for {listing(names)}" if names else ""
    return f"{what}{about}: {_SIGNS.get(node.operator, f'{node.operator} ')}{value}"


def _matches_any(pattern: tree.Node, parameter: Parameter) -> bool:
    return isinstance(pattern, tree.Name) and (
        pattern.key == parameter.name or len(pattern.key) == 1
    )


def _literal(value: tree.Node) -> str:
    match value:
        case tree.Number():
            return str(value.value).replace("-", "−")
        case tree.Quantity():
            return f"{value.count} {value.unit.written.replace('_', ' ')}"
        case tree.Name(key="nothing"):
            return "nothing"
    return ""


def _fill(template: str, printed: Printed) -> str:
    values = printed.arguments
    template = phrases.with_subject(template, values)
    tails = []

    def slot(found: re.Match[str]) -> str:
        value, counted = values.get(found[1]), found[2] or ""
        if value is None or value.type is not NUMBER or isinstance(value, Const):
            return (phrase(value) if value else found[1]) + counted
        number, tail = _amount(value, not _counted_for_others(printed, found[1]))
        if counted:
            return english.agree(number + counted).strip() + tail
        tails.append(tail)
        return number

    # An event's sentence may leave out a number that a piece which calls it must tell.
    if not isinstance(printed.subject, Effect):
        untold = (
            v for name, v in values.items() if v.type is NUMBER and f"{{{name}}}" not in template
        )
        tails += [f" ({phrase(value)})" for value in untold]
    return english.agree(" ".join((_SLOT.sub(slot, template) + "".join(tails)).split()))


def _counted_for_others(printed: Printed, name: str) -> bool:
    """Whether the word reads an amount as `p.n`, each player's own, and names other players."""
    lines = list(printed.subject.lines) if isinstance(printed.subject, Effect) else []
    for line in lines:
        lines += line.children
    players = [value for value in printed.arguments.values() if value.type.element is PLAYER]
    others = any(phrase(value) != "you" for value in players)
    return others and any(re.search(rf"\w\.{name}\b", line.text) for line in lines)


def _amount(value: Expr, yours: bool) -> tuple[str, str]:
    """The number that stands before a noun, and the rest of the sum, which follows it."""
    match value:
        case Const():
            return phrase(value), ""
        case Per(each=Const()):
            return phrase(value.each), f" {phrases.counting(value, yours)}"
        case Op(name="+" | "-" as name, arguments=(first, second)):
            number, tail = _amount(first, yours)
            more = "".join(_amount(second, yours)).replace(" equal to ", "", 1)
            return number, f"{tail}, {'plus' if name == '+' else 'minus'} {more}"
        case Op(name="smaller" | "larger" as name, arguments=(first, second)):
            first, second = (second, first) if isinstance(first, Const) else (first, second)
            number, tail = _amount(first, yours)
            return (
                number,
                f"{tail}, {'up to' if name == 'smaller' else 'at least'} {phrase(second)}",
            )
    return "", f" equal to {phrase(value)}"


def _event(printed: Printed) -> tuple[str, Expr | None]:
    """What sets off a trigger, and whatever of its condition is not said in that."""
    event, condition = printed.subject, printed.condition
    assert event
    text = event.says or event.name.replace("_", " ")
    for parameter in event.parameters:
        if f"{{{parameter.name}}}" not in text:
            continue
        narrowed = _narrowed(parameter, printed.arguments.get(parameter.name))
        if not narrowed and (narrowed := _narrowed(parameter, condition)):
            condition = None
        vague = "some" if parameter.type is NUMBER else english.with_article(_sort(parameter))
        text = text.replace(f"{{{parameter.name}}}", narrowed or vague)
    untold = (t for n, t in printed.arguments.items() if n != "by" and f"{{{n}}}" not in event.says)
    for test in untold:
        condition = Op(TRUTH, "and", (test, condition)) if condition else test
    if not event.per_player:
        return text if event.says else f"{text} happens", condition
    by = printed.arguments.get("by")
    actors = [_any_of(each) for each in phrases.members(by)] if by else ["you"]
    verb = text if actors == ["you"] else english.third_person(text)
    return f"{listing(actors, 'or')} {verb}", condition


def _sort(parameter: Parameter) -> str:
    type = parameter.type.element
    return str(type if type.name in ("piece", "player") else parameter.name).replace("_", " ")


def _any_of(players: Expr) -> str:
    name = phrase(players)
    if players.type is PLAYER:
        return name
    return (
        re.sub(r"^(every|each)", "any", name)
        if phrases.is_one_other([players])
        else f"one of {name}"
    )


def _narrowed(parameter: Parameter, test: Expr | None) -> str:
    """An event's value with a test of it folded in: "a ripe pear", "a pear whose size is 2"."""
    if not isinstance(test, Op) or len(test.arguments) != 2:
        return ""
    tested, wanted = test.arguments
    if test.name == "or":
        sides = [_narrowed(parameter, side) for side in test.arguments]
        return " or ".join(sides) if all(sides) else ""
    if test.name not in ("==", "in", "<", "<=", ">", ">="):
        return ""
    value = wanted.value if isinstance(wanted, Const) else None
    pieces = tuple(
        p for p in (value if isinstance(value, tuple) else [value]) if isinstance(p, Piece)
    )
    match tested:
        case Local() if _stands_for(tested, parameter) and test.name in ("==", "in"):
            named = phrases.either(pieces) if pieces else phrase(wanted)
            return english.with_article(named) if "(s)" in named else named
        case Op(name="field", arguments=(Local() as local, _)) if _stands_for(local, parameter):
            if pieces and all(noun(piece).endswith(f" {_sort(parameter)}") for piece in pieces):
                return english.with_article(phrases.either(pieces))
            whose = f"whose {phrases.field_name(tested)} {phrases.comparison(test.name, wanted)}"
            return f"{english.with_article(_sort(parameter))} {whose}"
    return ""


def _stands_for(local: Local, parameter: Parameter) -> bool:
    return local.name not in ("me", "this", "actor") and parameter.type.accepts(local.type)
