"""Why a seat can or cannot make each move: the condition that fails, or what the price lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from wondersmith.dsl import limits
from wondersmith.dsl.engine.explain.facts import Bindings, Fact, Probe, sentence_at, sole_answer
from wondersmith.dsl.engine.moves import Move
from wondersmith.dsl.engine.payments.solver import Offer, Payee, Payment, solve
from wondersmith.dsl.errors import Place, listing
from wondersmith.dsl.program import plain
from wondersmith.dsl.program.bags import EMPTY, Bag, merge
from wondersmith.dsl.program.behaviour import Action, Requirement
from wondersmith.dsl.program.code import Ask, Const, Expr, Local, Op, walk
from wondersmith.dsl.program.pieces import Piece, in_order
from wondersmith.dsl.program.types import PLAYER
from wondersmith.dsl.text.english import agree, with_article

# The two pretended sellers of `_shortfall`.
_SOMEBODY, _NOBODY = None, 0


@dataclass
class Prospect:
    """One action with one set of picks. It is possible if there are `moves`."""

    action: str
    #: The first piece that the action picks, which the prospect is about.
    subject: Piece | None
    #: The other picks, in words.
    details: dict[str, str]
    moves: list[Move] = field(default_factory=list)
    #: What it costs and lacks, or what forbids it.
    facts: list[Fact] = field(default_factory=list)
    #: For each of `moves`, who is paid and for what.
    ways: list[str] = field(default_factory=list)
    #: The fewest units that would have to be added to the seat's own supply.
    lacking: Bag = EMPTY
    #: It was ruled out before any price was asked.
    forbidden: bool = False
    #: How far the cheapest way to pay is beyond the seat's budget.
    short: int = 0
    #: What makes up the price, if several things do.
    breakdown: str = ""
    #: The move in its action's words, with the subject as "it": "eats it with salt".
    says: str = ""
    #: All that it picks, as far as it gets.
    picks: tuple[Any, ...] = ()

    @property
    def title(self) -> str:
        details = listing(self.details.values())
        return self.action.replace("_", " ") + (f" ({details})" if details else "")

    def to_json(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "piece": self.subject.title if self.subject else None,
            "details": self.details,
            "possible": bool(self.moves),
            "facts": [fact.to_json() for fact in self.facts],
            "moves": [move.to_json() for move in self.moves],
        }


def prospects(probe: Probe, legal: list[Move]) -> list[Prospect]:
    """Every way to answer the pending decision, whether or not it is among the `legal` moves."""
    pending = probe.state.pending
    if pending is None:
        return []
    by_picks = defaultdict(list)
    for move in legal:
        by_picks[move.declaration, *move.values].append(move)
    found: list[Prospect] = []
    for action in filter(None, [*pending.decision.actions, pending.decision.skip]):
        start = dict(zip(pending.decision.locals, (probe.seat, *pending.arguments), strict=True))
        before_paying = [each for each in action.requirements if not action.reads_payment(each)]
        trails = islice(_trails(probe, before_paying, start), limits.MOVES)
        own = [_prospect(probe, action, *trail, by_picks) for trail in trails]
        found += _telling(own)
    return found


def _trails(
    probe: Probe, requirements: list[Requirement], bindings: Bindings
) -> Iterator[tuple[Bindings, list[Fact]]]:
    """Each combination of picks, as far as it gets, with what stops it."""
    for at, each in enumerate(requirements):
        if each.picked:
            options = dict.fromkeys(probe.value(each.value, bindings))
            if not options and (stop := _stopped(probe, each, bindings)):
                yield bindings, stop
            for option in options:
                yield from _trails(probe, requirements[at + 1 :], {**bindings, each.picked: option})
            for option, facts in probe.left_out(each.value, bindings):
                yield (
                    {**bindings, each.picked: option},
                    facts or [Fact("it is not allowed now", each.place)],
                )
            return
        if each.word == "needs" and not probe.value(each.value, bindings):
            yield bindings, _stopped(probe, each, bindings)
            return
    yield bindings, []


def _prospect(
    probe: Probe,
    action: Action,
    bindings: Bindings,
    stop: list[Fact],
    legal: dict[tuple[Any, ...], list[Move]],
) -> Prospect:
    picked = {pick: bindings[pick] for pick in action.picks if bindings.get(pick) is not None}
    first = next((p for p, v in picked.items() if isinstance(v, Piece) and not v.kind.word), None)
    details = {
        pick.name: _detail(pick.name, probe.label(value) if pick.type is PLAYER else value)
        for pick, value in picked.items()
        if pick is not first
    }
    prospect = Prospect(action.name, picked[first] if first else None, details)
    prospect.says, prospect.picks = _says(probe, action, bindings, first), (*picked.values(),)
    if stop:
        prospect.facts, prospect.forbidden = stop, True
        return prospect
    prospect.moves = legal.get((action, *(bindings[pick] for pick in action.picks)), [])
    prospect.ways = [_way(probe, move.payment) for move in prospect.moves if move.payment.purchases]
    cost = EMPTY
    for price in (each for each in action.requirements if each.word == "costs"):
        cost = cost.plus(probe.value(price.value, bindings))
        prospect.facts += _reductions(probe, price.value, bindings, price.place)
    if cost:
        prospect.breakdown = _breakdown(probe, action, bindings)
        prospect.facts += _price(probe, cost, prospect)
    for each in filter(action.reads_payment, () if prospect.moves else action.requirements):
        prospect.facts.append(Fact(f"its payment {each.place.source.strip()}", each.place))
    if not prospect.moves and action.last_resort and probe.value(action.last_resort, bindings):
        prospect.facts.append(Fact("it is offered only when nothing else is", action.place))
    return prospect


def _says(probe: Probe, action: Action, bindings: Bindings, subject: Local | None) -> str:
    unknown = [each for each in (*action.picks, action.payment) if each not in bindings]

    def is_known(node: Expr) -> bool:
        return not any(each in unknown for each in walk(node))

    text, parts = "", list(action.says)
    while parts:
        part = parts.pop(0)
        match part:
            case Op(name="format"):
                parts[:0] = part.arguments
            case Op(name="if", arguments=(test, then, _)):
                parts[:0] = [then] if is_known(test) and probe.attempt(test, bindings) else []
            case Local() if part is subject and not text.endswith("the "):
                text += "it"
            case Local() if not is_known(part):
                text += "" if text.endswith("the ") else with_article(part.name.replace("_", " "))
            case _ if is_known(part) and probe.attempt(part, bindings) is not None:
                text += probe.shown(part, bindings)
    return agree(" ".join(text.split())) or f"chooses to {action.name.replace('_', ' ')}"


def _breakdown(probe: Probe, action: Action, bindings: Bindings) -> str:
    terms = []
    waiting = [each.value for each in action.requirements if each.word == "costs"]
    while waiting:
        match waiting.pop(0):
            case Op(name="if", arguments=(test, then, otherwise)):
                waiting.insert(0, then if probe.value(test, bindings) else otherwise)
            case (
                Op(name="+" | "bag_plus", arguments=parts)
                | Op(name="bag_times", arguments=(Const(), *parts))
            ):
                waiting[:0] = parts
            case term:
                terms += [term] if isinstance(term, Ask) or probe.value(term, bindings) else []
    if len(terms) < 2 or not all(isinstance(term, Ask) for term in terms):
        return ""
    asked = (term for term in terms if isinstance(term, Ask) and probe.value(term, bindings))
    return listing(f"{probe.shown(t, bindings)} for {probe.called(t, bindings)}" for t in asked)


def _detail(name: str, value: Any) -> str:
    if isinstance(value, Piece) and value.parent and not value.name:
        return value.title
    return f"{name.replace('_', ' ')} {plain.describe(value)}"


def _telling(found: list[Prospect]) -> list[Prospect]:
    """Leave out the failures that add nothing to what is said of the same piece."""
    allowed = {each.subject for each in found if not each.forbidden}
    failed: dict[Piece | None, list[Prospect]] = defaultdict(list)
    kept = []
    for each in found:
        if not each.moves:
            # One that picks the same and less has failed already, or fails for the same reason.
            repeats = any(
                other.details.items() <= each.details.items() or other.facts == each.facts
                for other in failed[each.subject]
            )
            if repeats or (each.forbidden and each.subject in allowed):
                continue
            failed[each.subject].append(each)
        kept.append(each)
    return kept


def _stopped(probe: Probe, stop: Requirement, bindings: Bindings) -> list[Fact]:
    """Nothing, if it is no move at all: the use of a piece that has no power."""
    if stop.picked and (powers := _powers(probe, stop.value, bindings)) is not None:
        return [
            Fact(f"its limit or its condition rules it out now: {p}", stop.place) for p in powers
        ]
    if stop.picked:
        none_left = Fact(f"no {stop.picked.name.replace('_', ' ')} is left for it", stop.place)
        return [*dict.fromkeys(probe.why_empty(stop.value, bindings))] or [none_left]
    facts = list(dict.fromkeys(probe.why(stop.value, bindings, stop.place)))
    return facts or [Fact(f"nothing allows it now: it {stop.place.source.strip()}", stop.place)]


def _powers(probe: Probe, items: Expr, bindings: Bindings) -> list[str] | None:
    """If `items` lists the triggers that a piece offers as moves: all of them, ready or not."""
    offering = (each.offered_by for each in probe.machine.program.procedures)
    if not (isinstance(items, Ask) and items.rule in offering):
        return None
    piece = probe.value(items.arguments[1], bindings)
    amendments = piece.effects.amendments if piece else []
    return [sentence_at(piece, each.change.place) for each in amendments if each.rule is items.rule]


def _reductions(probe: Probe, price: Expr, bindings: Bindings, place: Place) -> Iterator[Fact]:
    """Why a price is not simply what is printed: it is waived, or something amends it."""
    match price:
        case Op(name="if", arguments=(test, Const(value=Bag() as waived), _)) if not waived:
            if probe.value(test, bindings) and (causes := list(probe.why(test, bindings, place))):
                yield Fact(f"it is free, since {causes[-1].text}", causes[-1].place)
        case Ask(rule=rule):
            values = [probe.value(each, bindings) for each in price.arguments]
            if body := sole_answer(rule):
                inner = dict(zip(rule.locals, values, strict=True))
                yield from _reductions(probe, body.value, inner, body.place)
            for each in probe.contributions(rule, *values):
                change = f"from {plain.describe(each.before)} to {plain.describe(each.after)}"
                text = f"{probe.cause(each)} changes the cost {change}"
                yield Fact(text, each.amendment.change.place)


def _price(probe: Probe, cost: Bag, prospect: Prospect) -> Iterator[Fact]:
    """What a cost lacks and who sells that. The prospect's figures are filled in on the way."""
    affordable = [move.payment for move in prospect.moves]
    own, offers, exchanges = (probe.ask(n, probe.seat) for n in ("supply", "offers", "exchanges"))
    shortfall = _shortfall(cost, own, offers, exchanges)
    # What the bank has no end of is money, which is paid rather than lacked.
    money = {u for o in offers if o.seller is None for u, n in o.goods.fixed if n >= limits.UNITS}
    lacking = Counter(unit for _, unit in shortfall.purchases if unit not in money)
    unsold = Counter(unit for seller, unit in shortfall.purchases if seller == _NOBODY)
    prospect.lacking = Bag(merge(lacking.items()))
    needs = f"it costs {plain.bag_text(cost)}"
    bought = {unit for each in affordable for _, unit in each.purchases} - money
    if lacking and (cost.choices or bought - set(lacking)):
        yield Fact(f"{needs}; you lack {lacking.total()} of them, such as {_bag(lacking)}")
    elif lacking:
        yield Fact(f"{needs}; you lack {_bag(lacking)}")
    else:
        has_it = affordable and not set(cost.pieces()) <= money
        yield Fact(f"{needs}; you lack nothing" if has_it else needs)
    if prospect.breakdown:
        yield Fact(f"that is {prospect.breakdown}")
    for unit in in_order({*lacking, *bought}):
        yield Fact(_sellers(probe, unit, offers))
    if affordable:
        return
    if any(offer.goods.amount(unit) for unit in unsold for offer in offers):
        yield Fact(f"with all that can be bought, you are still short of {_bag(unsold)}")
    elif not unsold:
        payments = solve(cost, own, offers, exchanges, by_units=True)
        least, budget = min(_due(probe, each) for each in payments), probe.ask("budget", probe.seat)
        prospect.short = max(0, least - budget)
        if prospect.short:
            yield Fact(f"the cheapest way takes {least}, and you can pay only {budget}")


def _shortfall(cost: Bag, own: Bag, offers: tuple[Offer, ...], exchanges: Any) -> Payment:
    """The fewest units that would complete a cost, with as many as can be from real sellers."""
    at_one = Bag(merge((unit, 1) for unit in cost.pieces()))
    real = (Offer(_SOMEBODY, offer.goods, at_one, offer.limit) for offer in offers)
    rest = Offer(_NOBODY, at_one.times(cost.size()), at_one)
    payments = solve(cost, own, (*real, rest), exchanges)
    return min(payments, key=lambda each: (each.amounts.get(_NOBODY, 0), each.total))


def _due(probe: Probe, payment: Payment) -> int:
    payees = (None, *probe.state.seats)
    return sum(max(0, probe.ask("due", probe.seat, payment, payee)) for payee in payees)


def _bag(units: Counter[Piece]) -> str:
    return plain.bag_text(Bag(merge(units.items())))


def _sellers(probe: Probe, unit: Piece, offers: tuple[Offer, ...]) -> str:
    sales = [
        f"{probe.label(seller)} sells {count} at {prices.amount(unit)}{' each' * (count > 1)}"
        for seller, goods, prices, _ in offers
        if (count := goods.amount(unit))
    ]
    return f"{plain.bare(unit)}: {listing(sales) or 'nobody sells it to you'}"


def _way(probe: Probe, payment: Payment) -> str:
    bought: dict[Payee, Counter[Piece]] = {payee: Counter() for payee in payment.amounts}
    for payee, unit in payment.purchases:
        bought.setdefault(payee, Counter())[unit] += 1
    sums = [
        f"{payment.amounts.get(payee, 0)} to {probe.label(payee)}"
        + (f" for {_bag(units)}" if units and payee is not None else "")
        for payee, units in sorted(bought.items(), key=lambda each: (each[0] is not None, each[0]))
    ]
    return f"pay {listing(sums)}"
