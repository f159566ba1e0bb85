"""Lines that lead back to themselves, and the meaning that they are given.

An amendment whose working-out goes round in a circle sees every figure without the amendments that
do. A piece's trigger does not answer what it set off itself, unless its condition can change on the
way; then the chain ends after `limits.CHAIN` firings. Any other line is left as it is written.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from wondersmith.dsl import limits
from wondersmith.dsl.errors import Diagnostic
from wondersmith.dsl.lowering.analysis import Analysis, reach, uses
from wondersmith.dsl.lowering.nodes import op
from wondersmith.dsl.program import code
from wondersmith.dsl.program.bags import Bag
from wondersmith.dsl.program.behaviour import Action, Parameter, Procedure, Rule, Trigger, Variable
from wondersmith.dsl.program.code import Block, Const, Expr, Local, Op, Read, Store
from wondersmith.dsl.program.operations import Purity
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.types import NUMBER, TRUTH, list_of

#: A rule, and its second value if that is known: `tally(p, red)` meets few of its amendments.
_Question = tuple[Rule, Piece | None]
_SCORING = ("worth", "row_points", "row_of", "final_choices")


class CircularRules:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._asked = cache(self._questions)
        amendments = [each for group in analysis.amendments.values() for each in group]
        on_pieces = {each.change for each in amendments if not analysis.is_standing(each)}
        # A built-in line or a count only defines a figure, so it is never the one left out.
        house_rules = {
            each.change
            for each in amendments
            if analysis.is_users(each.change) and each.rule is not analysis.core("tally")
        } - on_pieces
        #: The amendments that may come to ask for their own result.
        self.changes = self._returning(on_pieces, ()) | self._returning(house_rules, on_pieces)

    def _returning(self, changes: set[Rule], leaving_out: Collection[Rule]) -> set[Rule]:
        def following(question: _Question) -> Iterable[_Question]:
            return () if question[0] in leaving_out else self._asked(question)

        # Thousands of pieces may ask the same few questions.
        reached = cache(lambda question: reach([question], following))
        return {c for c in changes if any((c, None) in reached(q) for q in self._asked((c, None)))}

    def _questions(self, question: _Question) -> set[_Question]:
        rule, second = question
        found: set[_Question] = {
            (each.change, None)
            for each in self._analysis.amendments.get(rule, ())
            if second is None or each.only in (None, "this", second)
        }
        for node in self._analysis.nodes(rule):
            match node:
                case code.Ask(arguments=(_, Const(value=Piece() as piece), *_)):
                    found.add((node.rule, piece))
                case code.Ask():
                    found.add((node.rule, None))
                case Op(name="score" | "total"):
                    found |= {(self._analysis.core(name), None) for name in _SCORING}
        return found

    def warnings(self) -> Iterator[Diagnostic]:
        """Of each rule that cannot be answered without its own answer."""
        for rule in filter(self._analysis.is_users, self._analysis.program.rules):
            if rule in reach(_always_asked(rule), _always_asked):
                message = f"'{rule.name}' needs its own answer, so a game stops when it is asked."
                yield Diagnostic("loop", message, rule.place, "warning")


def _always_asked(rule: Rule) -> Iterator[Rule]:
    first = rule.body[0]
    waiting: list[Expr] = [first.value] if isinstance(first, code.Answer | code.Let) else []
    while waiting:
        match waiting.pop():
            case code.Ask() as asked:
                yield asked.rule
                waiting += asked.arguments
            case Op(name=name, arguments=values):
                waiting += values[:1] if name in ("if", "and", "or") else values


class RepeatingTriggers:
    """Keeps, in two variables of its own, the triggers that led to what is happening now."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._set_off = cache(self._find_set_off)
        self._reached = cache(self._find_reached)
        self._wrapper = cache(self._make_wrapper)
        every = [trigger for triggers in analysis.triggers.values() for trigger in triggers]
        self._repeating = list(filter(self._may_repeat, every))
        standing = set(analysis.program.standing.triggers)
        self._of_pieces = [each for each in self._repeating if each not in standing]
        self._owners = {part: t for t in self._of_pieces for part in (t.applies, t.reaction)}
        core, keys = analysis.program.packs[0], list_of(list_of(NUMBER))
        causes = Variable("", core, core.place, [], keys, (), private=True)
        count = Variable("", core, core.place, [], NUMBER, 0, private=True)
        self._causes, self._count = Read(keys, causes, ()), Read(NUMBER, count, ())
        self.variables = [causes, count] if self._of_pieces else []

    def body(self, function: Rule | Procedure) -> Block:
        """A trigger's condition or reaction, with what keeps it from running for ever."""
        trigger, place = self._owners.get(function), function.place
        if trigger is None:
            return function.body
        number = Const(NUMBER, self._of_pieces.index(trigger))
        key = Op(list_of(NUMBER), "list", (number, function.locals[0]))
        causes, count, chained = self._causes, self._count, op("truth", self._causes)
        if function is trigger.applies:
            ended: Expr = op("and", chained, op(">=", count, Const(NUMBER, limits.CHAIN)))
            ended = op("or", ended, op("in", key, causes)) if self._is_endless(trigger) else ended
            refusal = code.If(place, ended, [code.Answer(place, Const(TRUTH, False))], [])
            return [refusal, *function.body]
        counted = Op(NUMBER, "if", (chained, op("+", count, Const(NUMBER, 1)), Const(NUMBER, 0)))
        longer = Op(causes.type, "join", (causes, Op(causes.type, "list", (key,))))
        return [Store(place, count, counted), *self._caused_by(longer, function, function.body)]

    def queued(self, node: code.Run) -> code.Run:
        """Work that waits for a phase takes its causes along."""
        if not (self.variables and node.phase):
            return node
        values = (*node.arguments, self._causes)
        return code.Run(node.place, self._wrapper(node.procedure), values, node.phase)

    def _make_wrapper(self, inner: Procedure) -> Procedure:
        causes, call = Local(self._causes.type, "causes"), tuple(inner.locals)
        body = self._caused_by(causes, inner, [code.Run(inner.place, inner, call)])
        return Procedure("", inner.pack, inner.place, [*inner.parameters, Parameter(causes)], body)

    def _caused_by(self, causes: Expr, function: Rule | Procedure, body: Block) -> Block:
        place, outer = function.place, Local(self._causes.type, "outer")
        opening = [code.Let(place, outer, self._causes), Store(place, self._causes, causes)]
        return [*opening, *body, Store(place, self._causes, outer)]

    def _find_set_off(self, function: Procedure | Action) -> list[tuple[Procedure | Action, bool]]:
        """What it runs, now or later, and whether that follows whatever the players choose."""
        found: list[tuple[Procedure | Action, bool]] = []
        for node in self._analysis.nodes(function):
            if isinstance(node, code.Run):
                found.append((node.procedure, True))
            elif isinstance(node, code.Decide):
                for action in node.decision.actions:
                    fixed = all(isinstance(each.value, Const) for each in action.requirements)
                    found.append((action, fixed and not node.decision.skip))
            else:
                found += [(each, False) for each in self._analysis.runs(node)]
        if isinstance(function, Action):
            return found + [(self._analysis.settle, False)] * function.priced
        triggers = self._analysis.triggers.get(function, ())
        return found + [(each.reaction, True) for each in triggers]

    def _may_repeat(self, trigger: Trigger) -> bool:
        return any(trigger.event in self._reached(f) for f, _ in self._set_off(trigger.reaction))

    def _find_reached(self, start: Procedure | Action) -> set[Procedure | Action]:
        return reach([start], lambda each: [f for f, _ in self._set_off(each)])

    def _consequences(self, trigger: Trigger) -> set[Procedure | Action]:
        start: Procedure | Action = trigger.reaction
        return reach([start], lambda each: [f for f, sure in self._set_off(each) if sure])

    def _is_endless(self, trigger: Trigger) -> bool:
        """Whether it sets itself off, and nothing on the way can alter its conditions."""
        nodes, consequences = self._analysis.nodes, self._consequences(trigger)
        if trigger.event not in consequences:
            return False
        tests = [each.condition for each in nodes(trigger.reaction) if isinstance(each, code.If)]
        written = [*nodes(trigger.applies), *code.walk(tests)]
        values = trigger.applies.locals[2 + trigger.event.per_player :]
        if any(node in values for node in written):
            return False
        changed = {variable for each in consequences for variable in _assigned(nodes(each))}
        return not any(
            (isinstance(node, Read) and node.variable in changed)
            or uses(node, lambda each: each.purity is not Purity.PURE)
            for node in self._rested_on(written)
        )

    def _rested_on(self, written: list[code.Code]) -> Iterator[code.Code]:
        """A condition's nodes, and those of the rules that it asks about the pieces it names."""
        constants = [node.value for node in written if isinstance(node, Const)]
        named = {p for c in constants for p in (c.pieces() if isinstance(c, Bag) else [c])}

        def asked(nodes: list[code.Code]) -> list[Rule]:
            return [node.rule for node in nodes if isinstance(node, code.Ask)]

        def following(rule: Rule) -> list[Rule]:
            amendments = self._analysis.amendments.get(rule, ())
            changes = [each.change for each in amendments if each.only in (None, "this", *named)]
            return changes + asked(self._analysis.nodes(rule))

        yield from written
        for rule in reach(asked(written), following):
            yield from self._analysis.nodes(rule)

    def warnings(self) -> Iterator[Diagnostic]:
        for trigger in self._repeating:
            if not self._analysis.is_users(trigger.reaction):
                continue
            if trigger not in self._of_pieces:
                message = "This sets itself off, so a game stops here. End it with an 'if'."
                warns = self._is_endless(trigger)
            else:
                message = (
                    "This sets itself off for as long as its condition holds, up to"
                    f" {limits.CHAIN} times. For once only, add 'once per turn'."
                )
                limited = (uses(n, lambda o: o.name == "unspent") for n in self._tests(trigger))
                warns = not (self._is_endless(trigger) or any(limited))
            if warns and trigger.event in self._consequences(trigger):
                yield Diagnostic("loop", message, trigger.reaction.place, "warning")

    def _tests(self, trigger: Trigger) -> list[code.Code]:
        return self._analysis.nodes(trigger.applies)


def _assigned(nodes: list[code.Code]) -> Iterator[Variable]:
    for node in nodes:
        if isinstance(node, Store):
            yield node.target.variable
        elif isinstance(node, code.Transfer):
            yield from (end.variable for end in (node.source, node.target) if end)
