"""Generates the sentence of an effect from the effect itself, so text cannot disagree with play."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from wondersmith.dsl.errors import Diagnostic, listing
from wondersmith.dsl.program.behaviour import Effect, Parameter, Printed, Rule
from wondersmith.dsl.program.code import Const, Expr, Local, Op, Read, walk
from wondersmith.dsl.program.inspection import all_lines
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.program.types import NUMBER, PLAYER, TRUTH
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.text import english, nouns, signs, templates
from wondersmith.dsl.text.messages import say, say_generated
from wondersmith.dsl.text.phrases import Phrases, all_of, conjuncts, is_this, members, sort_of

_TIMINGS = {
    "on": "whenever {event}, {reaction}",
    "before": "just before {event}, {reaction}",
    "instead": "whenever {event}, do this instead: {reaction}",
}
_CHOICES = ("choose", "may_choose")
_CHANGES = {
    "=": "treat {subject} as {amount}",
    "+=": "increase {subject} by {amount}",
    "-=": "reduce {subject} by {amount}",
    "*=": "multiply {subject} by {amount}",
    "/=": "divide {subject} by {amount}, rounding down",
    "at least": "raise {subject} to a minimum of {amount}",
    "at most": "limit {subject} to {amount}",
}
_LIST_CHANGES = {
    "=": "treat {subject} as {amount}",
    "+=": "add {amount} to {subject}",
    "-=": "remove {amount} from {subject}",
}
_MOVES = {
    frozenset({"from"}): "take {} out of {from}",
    frozenset({"to"}): "put {} into {to}",
    frozenset({"from", "to"}): "move {} from {from} to {to}",
}
# What can follow "you may" begins with a verb, and so with none of these.
_NO_VERB = re.compile(r"(at|when|whenever|each|every\w*|the|an?|once|if|unless|for|your|that)\b")


class Worded(NamedTuple):
    """A line of a piece or of a pack, with all the lines under it."""

    printed: Printed
    #: Empty for a line that another's `says` covers.
    text: str
    #: Asks for a `says`, if the line has no sentence and `text` only calls it a special rule.
    fault: Diagnostic | None = None


def lines(printed: Sequence[Printed], piece: Piece | None = None) -> list[Worded]:
    """The sentences of the lines of `piece`, or of lines that stand outside any piece."""
    writer = _Writer(piece)
    return [writer.sentence(line, covered) for line, covered in _with_coverage(printed)]


def sentence(printed: Printed) -> str:
    return lines([printed])[0].text


def sentences(piece: Piece) -> list[str]:
    """One for each effect line of a piece."""
    return [each.text for each in lines(piece.effects.printed, piece) if each.text]


def option(printed: Sequence[Printed]) -> str:
    """What a move calls an option of a `choose`. Options must differ even if they have no words."""
    worded = lines(printed)
    said = (each.printed.line.own_text if each.fault else each.text for each in worded)
    return " ".join(filter(None, said)).rstrip(".")


def options(choice: Printed) -> list[list[Printed]]:
    """The options under a `choose`. Effects that share a line, after a `;`, are one option."""
    return [list(row) for _, row in groupby(choice.children, lambda child: child.line.place)]


def house_rules(program: Program, piece: Piece) -> list[Printed]:
    """The lines outside any piece in which a piece's own pack names it."""
    if not piece.named_at or piece.kind.word:
        return []
    files = {name for pack in (piece.pack, *piece.changed_by) for name in pack.files}
    return [
        rule
        for rule in program.standing.printed
        if (start := rule.line.place).file in files
        and any(
            at.file == start.file and start.line <= at.line <= rule.line.last_line
            for at in piece.named_at
        )
    ]


def _with_coverage(printed: Sequence[Printed]) -> Iterator[tuple[Printed, bool]]:
    """A `says` under effects that share a line covers them all."""
    for _, shared in groupby(printed, lambda each: each.line.place):
        row = list(shared)
        worded = any(each.says is not None for each in row)
        yield from ((each, worded and each.says is None) for each in row)


class _Writer:
    def __init__(self, piece: Piece | None) -> None:
        self.phrases = Phrases(piece)
        #: The first line of this sentence that has a gap.
        self._at_fault: Printed | None = None
        #: The names that `let` has given since the last line that did something.
        self._fresh: list[Local] = []

    def sentence(self, printed: Printed, covered: bool) -> Worded:
        self.phrases.gaps, self._at_fault = [], None
        text = "" if covered else self._clause(printed)
        if self._at_fault:
            return Worded(printed, say("Special rule."), self._fault(self._at_fault))
        text = english.capitalised(text.strip())
        return Worded(printed, say_generated(text + "." * bool(re.search(r"[^.!?…]$", text))))

    def _fault(self, printed: Printed) -> Diagnostic:
        message = (
            f"There are no words for {self.phrases.gaps[0]}, so this prints as a special rule."
            ' To word it for players, indent says "..." under the line, or under the first line of'
            " its block."
        )
        return Diagnostic("unworded", message, printed.line.place, "warning")

    def _clause(self, printed: Printed) -> str:
        phrases = self.phrases
        if printed.form == "let" and printed.value:
            phrases.names[printed.locals[0]] = printed.value
            self._fresh.append(printed.locals[0])
            return printed.says or ""
        with phrases.scope():
            text = self._generated(printed) if printed.says is None else self._own(printed)
        # The game has changed, so a value that was named before cannot be told anew.
        while self._fresh:
            phrases.names.pop(self._fresh.pop(), None)
        if phrases.gaps and not self._at_fault:
            self._at_fault = printed
        return text

    def _own(self, printed: Printed) -> str:
        values = printed.arguments if printed.form == "use" else {}
        return self.phrases.filled(printed.says or "", values, _counted_for_others(printed))

    def _generated(self, printed: Printed) -> str:
        phrases = self.phrases
        once = f"once per {nouns.called(printed.once)}, " if printed.once else ""
        if printed.form in _TIMINGS:
            return once + self._trigger(printed)
        if printed.form == "amend":
            return once + self._amendment(printed)
        if printed.form == "for":
            return self._loop(printed)
        provided = phrases.provided(printed.condition)
        simple = {"use": self._use, "assign": self._assignment, "move": self._move}
        if printed.form in simple:
            return f"{once}{simple[printed.form](printed)} {provided}".rstrip()
        if printed.form in ("if", "else"):
            head = f"otherwise {provided}".rstrip() if printed.form == "else" else provided
            return f"{head}, {self._in_turn(printed.children)}"
        head = once + (f"{provided}, " if provided else "")
        if printed.form in _CHOICES:
            return head + (self._pick(printed) if printed.value else self._choice(printed))
        if printed.form == "at" and printed.subject and printed.subject.says:
            return f"{head}the next time {printed.subject.says}, {self._in_turn(printed.children)}"
        return phrases.gap(f"'{printed.line.own_text}'")

    def _in_turn(self, printed: Sequence[Printed]) -> str:
        text, previous = "", None
        for line, covered in _with_coverage(printed):
            if clause := "" if covered else self._clause(line):
                if line.says is not None:
                    clause = english.uncapitalised(clause).rstrip(".")
                text += (self._link(previous, line) if previous else "") + clause
                previous = line
        return text or "do nothing"

    def _link(self, previous: Printed, line: Printed) -> str:
        """A block that is followed by more must be seen to end."""
        if _is_block(previous):
            if any(map(_is_block, previous.children)):
                self.phrases.gap("blocks that are nested so deeply")
            return "; " if line.form == "else" else "; after that, in any case, "
        if line.form == "else":
            return "; "
        return " and " if _lasts(previous) and _lasts(line) else ", then "

    # Words and procedures

    def _use(self, printed: Printed) -> str:
        used, phrases = printed.subject, self.phrases
        assert used
        if not used.says:
            return phrases.gap(f"'{used.name}'")
        values = {
            name: value
            for name, value in printed.arguments.items()
            if isinstance(used, Effect) or not _goes_without_saying(value)
        }
        template, afterword = used.says, ""
        for name, below_zero in used.says_below_zero.items() if isinstance(used, Effect) else ():
            if (size := signs.size_if_negative(values[name])) is not None:
                template, values[name] = below_zero, size
            elif signs.may_be_negative(values[name]):
                loss = templates.shortest(below_zero).replace(f"{{{name}}}", "that many")
                afterword = f"; if that is below 0, {phrases.filled(loss, values)}"
        template = templates.with_optional_parts(
            template, lambda name: name in values and name not in printed.defaults
        )
        told = {*templates.slots(template), *printed.defaults}
        if used.per_player and not isinstance(used, Effect):
            doer = used.parameters[0].name
            if doer not in told and phrases.value(printed.arguments[doer]) != "you":
                template = f"{{{doer}}} {template}"
            told.add(doer)
        values = {**printed.arguments, **values} if told - values.keys() else values
        untold = [each for each in used.parameters if each.name in values.keys() - told]
        text = phrases.filled(template, values, _counted_for_others(printed))
        return text + self._aside(untold, values) + afterword

    def _aside(self, untold: list[Parameter], values: dict[str, Expr]) -> str:
        """Values that a `says` leaves out must still be told."""
        asides = []
        for parameter in untold:
            value = values[parameter.name]
            words = self.phrases.sum(value) if value.type is NUMBER else self.phrases.value(value)
            several = len(untold) > 1 and len(parameter.name) > 2
            label = parameter.preposition or several * f"{nouns.in_words(parameter.name)}:"
            asides.append(f"{label} {words}".strip())
        return f" ({'; '.join(asides)})" if asides else ""

    # Choices and loops

    def _choosing(self, printed: Printed) -> str:
        verb = "may choose" if printed.form == "may_choose" else "choose"
        text = self.phrases.doing([printed.arguments["by"]], verb)
        return "choose" if text == "you choose" else text

    def _pick(self, printed: Printed) -> str:
        assert printed.value
        picked, phrases = printed.locals[0], self.phrases
        head = f"{self._choosing(printed)} {phrases.one_of(printed.value, sort_of(picked))}"
        phrases.introduce(picked, sort_of(picked))
        return f"{head}: {self._in_turn(printed.children)}"

    def _choice(self, printed: Printed) -> str:
        choosing, rows = self._choosing(printed), options(printed)
        listed = [self._in_turn(row) for row in rows]
        if len(listed) > 1:
            earlier = all_lines([line for row in rows[:-1] for line in row])
            if any(each.form in _CHOICES and not each.value for each in earlier):
                self.phrases.gap("a choice inside a choice")
            link = "; or " if any("," in each or " or " in each for each in listed) else ", or "
            return f"{choosing} one: {link.join(listed)}"
        deed = listed[0].removeprefix("you ")
        verbal = deed[0].islower() and not _NO_VERB.match(deed) and not _lasts(rows[0][0])
        if choosing == "you may choose" and verbal:
            return f"you may {deed}"
        return f"{choosing} this: {listed[0]}"

    def _loop(self, printed: Printed) -> str:
        assert printed.value
        item, phrases = printed.locals[0], self.phrases
        each = re.sub(r"^(one|any|an?) ", "each ", phrases.one_of(printed.value, sort_of(item)))
        phrases.introduce(item, sort_of(item))
        parts = f"for {each}", phrases.provided(printed.condition), self._in_turn(printed.children)
        return ", ".join(filter(None, parts))

    # Triggers

    def _trigger(self, printed: Printed) -> str:
        event, phrases = printed.subject, self.phrases
        assert event
        if not event.says:
            return phrases.gap(f"'{event.name}'")
        by = printed.arguments.get("by")
        actors = listing(map(self._any_of, members(by)), "or") if by else "you"
        template = event.says
        if event.per_player:
            template = template.removeprefix(f"{{{event.parameters[0].name}}} ")
            template = template if actors == "you" else english.third_person(template)
            phrases.names[printed.locals[0]] = "that player" if by else "you"
        values = list(zip(event.parameters, printed.locals, strict=True))[event.per_player :]
        tests = [test for name, test in printed.arguments.items() if name != "by"]
        tests += conjuncts(printed.condition)
        template, told, tests = self._pattern(template, values, tests, printed)
        text = phrases.filled(template, told)
        text = f"{actors} {text}" if event.per_player else text
        reaction = self._in_turn(printed.children)
        if provided := phrases.provided(all_of(tests)):
            text += f", {provided}"
        elif printed.once and reaction.startswith(("if ", "unless ")):
            # The limit is used up whether or not the test holds.
            reaction = f"use this: {reaction}"
        return _TIMINGS[printed.form].format(event=text, reaction=reaction)

    def _any_of(self, players: Expr) -> str:
        name = self.phrases.value(players)
        if players.type is PLAYER:
            return name
        if self.phrases.is_one_other([players]):
            return re.sub(r"^(every|each)", "any", name)
        return self.phrases.one_of(players, "player")

    def _pattern(
        self,
        template: str,
        values: list[tuple[Parameter, Local]],
        tests: list[Expr],
        printed: Printed,
    ) -> tuple[str, dict[str, Expr], list[Expr]]:
        """A template, what the tests say of each of its values, and the other tests."""
        phrases = self.phrases
        told: dict[str, Expr] = {}
        mentioned = set(walk(tests, list(_expressions(printed))))
        wanted = {parameter.name for parameter, local in values if local in mentioned}
        template = templates.with_optional_parts(template, wanted.__contains__)
        for parameter, local in values:
            sort, slotted = sort_of(local, parameter.name), f"{{{parameter.name}}}" in template
            if slotted or printed.form == "amend":
                name, tests = phrases.named(local, tests)
                noun, tests = (name, tests) if name else phrases.described(local, sort, tests)
                narrowed = name or noun != english.countable(sort)
                if local.type is NUMBER and not narrowed:
                    noun = "any number" if template.endswith(f"{{{parameter.name}}}") else "some"
                elif english.is_countable(noun):
                    amends = printed.form == "amend"
                    noun = f"any {english.singular(noun)}" if amends else english.with_article(noun)
                if slotted or narrowed:
                    told[parameter.name] = phrases.stand_in(noun)
            if local in mentioned:
                phrases.introduce(local, sort)
        return template, told, tests

    # Amendments

    def _amendment(self, printed: Printed) -> str:
        """As in "increase your pears by 2", or "you may not pick ripe pears"."""
        rule, phrases, answer = printed.subject, self.phrases, printed.value
        assert isinstance(rule, Rule)
        assert answer
        plain = rule.type is NUMBER and len(rule.parameters) == rule.per_player
        if not (rule.says or plain):
            return phrases.gap(f"'{rule.name}'")
        template = rule.says or f"{'your' if rule.per_player else 'the'} {nouns.called(rule)}"
        if rule.type is TRUTH and isinstance(answer, Const) and not answer.value:
            template = english.negated(template)
        tests = [*printed.arguments.values(), *conjuncts(printed.condition)]
        values = list(zip(rule.parameters, printed.locals, strict=True))
        owners: dict[str, Expr] = {}
        if rule.per_player:
            (parameter, local), *values = values
            owners[parameter.name], tests = self._owners(local, tests, printed)
        template, told, tests = self._pattern(template, values, tests, printed)
        subject = phrases.statement(rule, template, owners | told)
        for node in walk(answer, tests):
            if isinstance(node, Local) and node.name == "so_far":
                phrases.names[node] = "what it would be"
        assert isinstance(printed.line.node, tree.Amend)
        changed = self._changed(subject, printed.line.node.operator, answer)
        return f"{changed} {phrases.provided(all_of(tests))}".rstrip()

    def _owners(self, local: Local, tests: list[Expr], printed: Printed) -> tuple[Expr, list[Expr]]:
        """Whose answer an amendment changes; and the tests that do not settle that."""
        for test in tests:
            match test:
                case Op(name="==" | "in", arguments=(tested, players)) if tested is local:
                    others = [each for each in tests if each is not test]
                    if players.type is PLAYER or local not in set(walk(others, printed.value)):
                        self.phrases.names[local] = players
                        return players, others
        self.phrases.introduce(local, "player")
        anyone = Local(PLAYER, "anyone")
        self.phrases.names[anyone] = "each player"
        return anyone, tests

    def _changed(self, subject: str, operator: str, result: Expr) -> str:
        """What an amendment or an assignment does to its subject."""
        phrases = self.phrases
        if result.type is TRUTH:
            if isinstance(result, Const):
                return subject
            return f"{subject} if, and only if, {phrases.condition(result)}"
        change = result
        if operator != "=":
            if not (isinstance(result, Op) and len(result.arguments) == 2):
                return phrases.gap("this change")
            change = result.arguments[1]
        if operator in ("+=", "-=") and (size := signs.size_if_negative(change)) is not None:
            change, operator = size, "-=" if operator == "+=" else "+="
        changes = _LIST_CHANGES if result.type.name == "list" else _CHANGES
        template = changes.get(operator) or phrases.gap("this change")
        return template.format(subject=subject, amount=phrases.quantity(change))

    # Variables and piles

    def _assignment(self, printed: Printed) -> str:
        node, target, phrases = printed.line.node, printed.arguments["to"], self.phrases
        assert isinstance(node, tree.Assign)
        assert printed.value
        if not isinstance(target, Read) or target.type is TRUTH:
            return phrases.gap(f"'{printed.line.own_text}'")
        if node.operator == "=":
            return f"set {phrases.asked(target)} to {phrases.quantity(printed.value)}"
        return self._changed(phrases.asked(target), node.operator, printed.value)

    def _move(self, printed: Printed) -> str:
        assert printed.value
        piles = {word: self.phrases.value(pile) for word, pile in printed.arguments.items()}
        return _MOVES[frozenset(piles)].format(self.phrases.value(printed.value), **piles)


def _is_block(printed: Printed) -> bool:
    return bool(printed.children) and printed.says is None


def _lasts(printed: Printed) -> bool:
    word = printed.subject
    return printed.form == "amend" or (isinstance(word, Effect) and word.lasting)


def _expressions(printed: Printed) -> Iterator[Expr]:
    """All the values of a line and of the lines under it."""
    for line in all_lines([printed]):
        yield from filter(None, (*line.arguments.values(), line.value, line.condition))


def _goes_without_saying(value: Expr) -> bool:
    """A procedure's value that is this very piece, or no piece, is seldom for players to know."""
    if isinstance(value, Const):
        return value.value is None and value.type is not PLAYER
    return is_this(value)


def _counted_for_others(printed: Printed) -> list[str]:
    """The amounts that a word reads as `p.n`, each player's own, if it names other players."""
    word = printed.subject
    players = [value for value in printed.arguments.values() if value.type.element is PLAYER]
    if not isinstance(word, Effect) or all(Phrases().value(each) == "you" for each in players):
        return []
    body = list(word.lines)
    for line in body:
        body += line.children
    text = "\n".join(line.text for line in body)
    return [each.name for each in word.parameters if re.search(rf"\w\.{each.name}\b", text)]
