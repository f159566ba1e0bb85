"""The tokens that a game of 7 Wonders needs: how many to print, and what each does."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.text import wording
from wondersmith.dsl.text.messages import say, say_text
from wondersmith.editor.printing.booklet.document import Line, line
from wondersmith.editor.printing.booklet.figures import Figures, name, signed
from wondersmith.editor.printing.face import Face, Sign, Signs
from wondersmith.editor.printing.iconography import IconChooser

#: How many of a designer's own token are printed for each seat, unless it says.
_OWN_PER_SEAT = 4


def signs(program: Program, word: Piece) -> Signs:
    return IconChooser(program).word(word)


def _own(figures: Figures) -> list[Piece]:
    return [token for token in figures.words("token") if token.pack.name != "base"]


def supply(figures: Figures) -> list[Face]:
    """Each token of the game, with enough copies for its fullest table."""
    counts: Counter[tuple[str, Signs, str]] = Counter()
    for title, emblem, colour, count in _needs(figures):
        counts[title, emblem, colour] += count
    return [
        Face("token", title, "token", colour, count=count, emblem=emblem)
        for (title, emblem, colour), count in counts.items()
        if count
    ]


def beyond(wanted: list[Face], held: list[Face]) -> list[Face]:
    """The tokens that must be printed by someone who has `held` already."""
    counts = {replace(token, count=0): token.count for token in held}
    lacking = (replace(t, count=t.count - counts.get(replace(t, count=0), 0)) for t in wanted)
    return [token for token in lacking if token.count > 0]


def _needs(figures: Figures) -> Iterator[tuple[str, Signs, str, int]]:
    players = figures.counts[-1]
    seats = figures.seats[players]
    variables = {each.name for each in figures.program.variables if each.pack.built_in}
    for value, each in (("1", 6), ("3", 4)):
        yield "Coins", (Sign("coin", value),), "yellow", each * seats
    for age in figures.ages:
        game = figures.tables[players, age]
        won, lost = game.ask("victory_value", 0), game.ask("defeat_value", 0)
        yield "Victory", (Sign("victory", signed(won)),), "red", 2 * seats if won else 0
        yield "Defeat", (Sign("defeat", signed(lost)),), "black", seats if lost else 0
        if "naval_tokens" in variables:
            for rule, count in (("first", 1), ("second", seats - 1), ("last", seats - 1)):
                value = game.ask(f"{rule}_at_sea")
                icon = "naval-victory" if value > 0 else "naval-defeat"
                yield "Naval", (Sign(icon, signed(value)),), "blue", count if value else 0
    if figures.has_debt:
        for value, each in (("−1", 3), ("−5", 1)):
            yield "Debt", (Sign("debt", value),), "black", each * seats
    if figures.has_diplomacy:
        yield "Diplomacy", (Sign("diplomacy"),), "blue", seats + 2
    if "raids" in variables:
        yield "Raid", (Sign("raid"),), "red", seats
        for fleet in figures.words("fleet"):
            yield "Fleet", signs(figures.program, fleet), fleet["colour"].name, seats
    for token in _own(figures):
        count = token.get("copies") or (_OWN_PER_SEAT + (token.get("start_with") or 0)) * seats
        yield token.name, signs(figures.program, token), token.name, count


def rules(figures: Figures) -> Iterator[Line]:
    if figures.gives_conflict_tokens:
        worth = say(
            "A victory or defeat token that a card gives has the value of that Age's conflicts,"
            " unless the card prints another."
        )
        yield line(worth, signs=(Sign("victory"),))
    if figures.has_debt:
        worth = say("Each scores −1 point, and cannot be paid off.")
        choice = figures.describe(
            lambda game: (
                say(
                    "When you must lose coins, pay as many of them as you choose, and take a debt"
                    " token for each one that you do not pay."
                )
                if game.ask("debt_allowed")
                else ""
            )
        )
        yield line(f"{choice} {worth}".strip(), say("Debt"), (Sign("debt"),))
    if figures.has_diplomacy:
        peace = say(
            "If you hold any at the end of an Age, give one back and sit out the conflicts. The"
            " nearest players on either side of you fight each other. If only two players are left,"
            " they fight once."
        )
        yield line(peace, say("Diplomacy"), (Sign("diplomacy"),))
    for token in _own(figures):
        sentences = [say("Keep these in your city.")]
        if effects := _effects(token):
            sentences.append(effects)
        if token.get("copies"):
            sentences.append(say("There are only {n}.", n=token["copies"]))
        words = say_text(token["text"]) or " ".join(sentences)
        yield line(words, name(token), signs(figures.program, token))


def _effects(token: Piece) -> str:
    effects = " ".join(wording.sentences(token))
    return effects and say("For each one: {effects}", effects=effects)


def starting(figures: Figures) -> Iterator[Line]:
    for token in _own(figures):
        if count := token.get("start_with"):
            words = say("Each player starts with {n} of these.", n=count)
            yield line(words, name(token), signs(figures.program, token))


def scoring(figures: Figures, row: Piece) -> Iterator[str]:
    for token in _own(figures):
        scores = any(each.rule.name == "worth" for each in token.effects.amendments)
        if scores and token.get("row") is row:
            yield say("Add the points of your tokens of the kind “{token}”.", token=name(token))


def reminders(figures: Figures) -> Iterator[Line]:
    """For the player aid."""
    if figures.has_debt:
        yield line(say("Lose 1 point for each debt token."), signs=(Sign("debt"),))
    if figures.has_diplomacy:
        yield line(say("Give one back to sit out an Age's conflicts."), signs=(Sign("diplomacy"),))
    for token in _own(figures):
        if words := say_text(token["text"]) or _effects(token):
            yield line(words, name(token), signs(figures.program, token))
