"""Tells the course of a game of 7 Wonders, with the decks, colours and figures of its packs."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.text.messages import say, say_list, say_name
from wondersmith.editor.printing.booklet import tokens
from wondersmith.editor.printing.booklet.contents import titles
from wondersmith.editor.printing.booklet.document import Block, Line, Part, Parts, Table, line
from wondersmith.editor.printing.booklet.figures import EmptyTable, Figures, name
from wondersmith.editor.printing.face import Sign, Signs, roman

#: The rules whose answers are told here, so that a plain amendment of one needs no wording.
FIGURES = (
    *("hand_size", "last_turn", "last_age", "pass_direction", "drawn"),
    *("discard_reward", "price", "victory_value", "defeat_value", "set_value"),
)
_ROWS = {
    "military": (Sign("victory"),),
    "treasury": (Sign("coin"),),
    "wonder": (Sign("stage"),),
    "civilian": (Sign("card", colour="blue"),),
    "science": (Sign("science"),),
    "commerce": (Sign("card", colour="yellow"),),
    "guilds": (Sign("card", colour="purple"),),
    "naval": (Sign("naval"),),
    "islands": (Sign("island"),),
}


def describe(figures: Figures) -> Parts:
    return {
        Part.SETUP: [*_setup(figures)],
        Part.AGE_START: [*_age_start(figures)],
        Part.TURN: [*_turn(figures)],
        Part.AGE_END: [*_age_end(figures)],
        Part.TOKENS: [*tokens.rules(figures)],
        Part.SCORING: [*_scoring(figures)],
        Part.AID: [*_aid(figures)],
    }


def conclude(figures: Figures) -> Parts:
    """What comes after all that packs add to a chapter."""
    end = figures.describe(
        lambda game: say("The game ends after Age {age}.", age=roman(game.ask("last_age")))
    )
    winner = say("The highest total wins. A tie goes to the player with the most coins.")
    standing = figures.program.standing.amendments
    others_win = any(each.rule.name == "winners" for each in standing)
    return {Part.AGE_END: [line(end)], Part.SCORING: [] if others_win else [line(winner)]}


def row_signs(figures: Figures | None, row: Piece) -> Signs:
    """What stands for a row of the score pad."""
    if figures is None:
        return ()
    owners = [word for word in _scorers(figures) if word["row"] is row]
    own = tuple(sign for word in owners[:1] for sign in tokens.signs(figures.program, word))
    named = tuple(sign for sign in tokens.signs(figures.program, row) if sign.icon)
    return _ROWS.get(row.name) or own or named or (Sign("points"),)


def _decks(figures: Figures) -> list[Piece]:
    return [deck for deck in figures.words("deck") if deck["draft"]]


def _scorers(figures: Figures) -> list[Piece]:
    words = (word for kind in ("colour", "deck", "token") for word in figures.words(kind))
    return [word for word in words if word.get("row")]


def _card(word: Piece) -> Signs:
    return (Sign("card", colour=word.name),)


def _ages(ages: tuple[int, ...]) -> str:
    return say_list(map(roman, sorted(set(ages))))


# Setup


def _setup(figures: Figures) -> Iterator[Block]:
    extra = sum(deck["extra_coins"] for deck in figures.words("deck"))
    if unused := _never_dealt(figures):
        yield line(say("Play without {pieces}.", pieces=titles(unused)))
    yield line(say("Deal each player a wonder board at random, with a random side up."))
    yield line(
        figures.describe(
            lambda game: say("Each player takes {n} coin(s).", n=game.ask("coins", 0) + extra)
        )
    )
    yield line(
        say(
            "Sort the Age cards by Age. Put away every card whose player mark is higher than the"
            " number of seats at the table."
        )
    )
    yield from tokens.starting(figures)
    yield from _deck_table(figures)
    for deck in _decks(figures):
        yield line(_draft(deck), name(deck), _card(deck))


def _never_dealt(figures: Figures) -> list[Piece]:
    """The boards and the cards of other decks that no table of this game is dealt."""
    games = [figures.tables[count, 1] for count in figures.counts]
    stocked = {
        card for game in games for deck in figures.words("deck") for card in game.ask("stock", deck)
    }
    return [
        *(b for b in figures.words("wonder") if not any(g.ask("may_deal", 0, b) for g in games)),
        *(card for card in figures.words("deck_card") if card not in stocked),
    ]


def _deck_table(figures: Figures) -> Iterator[Block]:
    """What is drawn into each Age's deck, and what is left out, at each player count."""
    rows: dict[str, list[int]] = {}
    kept: dict[Piece, None] = {}
    for age in figures.ages:
        games = [figures.tables[count, age] for count in figures.counts]
        regular = [game.ask("cards_of", age, None) for game in games]
        rooms = [game.ask("room", age) for game in games]
        spare = [max(0, len(cards) - room) for cards, room in zip(regular, rooms, strict=True)]
        rows[say("Age {age}: take out", age=roman(age))] = spare
        if any(spare):
            kept |= {card: None for card in regular[-1] if games[-1].ask("always_in", card)}
        for draw in games[0].ask("draws"):
            label = say("Age {age}: add from “{draw}”", age=roman(age), draw=name(draw))
            rows[label] = [game.ask("drawn", draw, age) for game in games]
    yield from map(line, _draws(figures))
    if rows := {label: numbers for label, numbers in rows.items() if any(numbers)}:
        yield line(
            say(
                "Make each Age's deck as the table says, picking cards at random and unseen."
                " Take out before you add. Then shuffle each deck."
            )
        )
        if kept:
            yield line(say("Never take out {cards}.", cards=say_list(map(name, kept))))
        head = (say("Players"), *map(str, figures.counts))
        yield Table(head, tuple((label, *map(str, numbers)) for label, numbers in rows.items()))


def _draws(figures: Figures) -> Iterator[str]:
    game = figures.tables[figures.counts[-1], 1]
    for draw in game.ask("draws"):
        cards = [card for age in figures.ages for card in game.ask("cards_of", age, draw)]
        colours = {card["colour"] for card in cards}
        if draw.name == "guild draw":
            yield say("Set the purple guilds apart, as the pile “{draw}”.", draw=name(draw))
        elif colours == {draw}:
            yield say("Set the cards of the colour “{draw}” apart, by Age.", draw=name(draw))
        elif packs := dict.fromkeys(card.pack.name for card in cards):
            yield say(
                "Set the Age cards of {packs} apart, by Age, as the pile “{draw}”.",
                packs=say_list(packs),
                draw=name(draw),
            )


def _draft(deck: Piece) -> str:
    if deck.get("no_draft"):
        return say(
            "Shuffle this deck, without any card marked for more players, and deal each player {n}"
            " card(s). Hold them in secret.",
            n=deck["draft"],
        )
    return say(
        "Shuffle this deck, without any card marked for more players, and deal each player {n}"
        " card(s). Everybody keeps one and passes the rest to the right, until all are kept."
        " Hold them in secret.",
        n=deck["draft"],
    )


# An Age


def _age_start(figures: Figures) -> Iterator[Block]:
    for deck in _played_decks(figures):
        when = say(
            "Before the deal of Age {ages}, each player plays {n} card(s) of this deck from those"
            " they hold. Choose in secret, and reveal together.",
            ages=_ages(deck["before_ages"]),
            n=deck["play"],
        )
        yield line(when, name(deck), _card(deck))
        if deck.get("must_play"):
            must = say(
                "You must play one if you can: pay its cost, and lay it face up in your city."
            )
            yield line(must, marker="•")
            continue
        yield line(say("Recruit it: pay its cost, and lay it face up in your city."), marker="•")
        yield line(say("Or build your next wonder stage with it, at the stage's cost."), marker="•")
        yield line(figures.describe(_or_discard), marker="•")
    yield line(
        figures.describe(
            lambda game: say("Deal each player {n} card(s) of the Age.", n=game.ask("hand_size"))
        )
    )


def _played_decks(figures: Figures) -> list[Piece]:
    return [deck for deck in figures.words("deck") if deck["play"] and deck["before_ages"]]


def _or_discard(game: EmptyTable) -> str:
    return say("Or discard it, and take {n} coin(s).", n=game.ask("discard_reward", 0))


def _turn(figures: Figures) -> Iterator[Block]:
    yield line(
        figures.describe(lambda game: say("An Age has {n} turn(s).", n=game.ask("last_turn")))
    )
    yield line(say("Everybody chooses a card of their hand in secret. Reveal them together."))
    yield line(
        say(
            "Build it: pay its cost, or nothing if your city has a card that makes it free. No city"
            " may hold two cards of one name."
        ),
        marker="•",
    )
    yield line(say("Or build your next wonder stage with it, at the stage's cost."), marker="•")
    yield line(figures.describe(_or_discard), marker="•")
    if figures.offers("use_action"):
        action = say("Or discard it, for no coins, to take an action that you have been granted.")
        yield line(action, marker="•")
    if figures.offers("use_power"):
        powers = say(
            "You may use your powers before you choose your card. Each works once per turn, unless"
            " it has a limit of its own."
        )
        yield line(powers, signs=(Sign("power"),))
    yield line(
        say(
            "A cost is paid from what your city produces, which is never used up. What you lack you"
            " may buy from your neighbours' boards and from their cards of these colours:"
            " {colours}. Pay with coins that you had when the turn began.",
            colours=say_list(say_name(c.name) for c in figures.words("colour") if c["for_sale"]),
        )
    )
    yield line(figures.describe(partial(_price, figures)))
    yield line(say("Cards take effect once all are placed. Coins are lost after all gains."))
    yield line(figures.describe(_passing))


def _price(figures: Figures, game: EmptyTable) -> str:
    prices = Counter(game.ask("price", 0, 1, each) for each in figures.words("resource"))
    return say("A resource costs {n} coin(s), paid to its seller.", n=prices.most_common(1)[0][0])


def _passing(game: EmptyTable) -> str:
    if game.ask("pass_direction") > 0:
        return say("Pass your hand to the left.")
    return say("Pass your hand to the right.")


def _age_end(figures: Figures) -> Iterator[Block]:
    yield line(say("Any card that is left in a hand is discarded, for no coins."))
    yield line(
        say(
            "Compare your shields with each neighbour's. The stronger city takes a victory token,"
            " and the weaker a defeat token. If they are equal, neither takes one."
        )
    )
    yield line(figures.describe(partial(_victory, figures)))
    yield line(figures.describe(partial(_defeat, figures)))


def _victory(figures: Figures, game: EmptyTable) -> str:
    values = figures.each_age(game, lambda table: table.ask("victory_value", 0))
    return say("Points for a victory, by Age: {values}.", values=values)


def _defeat(figures: Figures, game: EmptyTable) -> str:
    values = figures.each_age(game, lambda table: table.ask("defeat_value", 0))
    return say("Points for a defeat: {values}.", values=values)


# Scoring


def _scoring(figures: Figures) -> Iterator[Block]:
    program = figures.program
    for row in program.core(program.kinds, "row").pieces:
        if sentences := list(filter(None, _row(figures, row))):
            yield line(" ".join(sentences), name(row), row_signs(figures, row))


def _row(figures: Figures, row: Piece) -> Iterator[str]:
    match row.name if row.pack.built_in else "":
        case "military":
            yield say("Add up your victory and defeat tokens.")
        case "treasury":
            yield say("Score 1 point for every 3 coins.")
        case "wonder":
            yield say("Add up the points of the stages that you have built.")
        case "science":
            yield say("For each kind of symbol, score the number that you have, times itself.")
            yield figures.describe(_sets)
    if row is figures.debt_row:
        yield say("Lose 1 point for each debt token.")
    scoring = {
        piece.get("colour") or piece.get("deck")
        for piece in figures.program.pieces
        if any(each.rule.name == "worth" for each in piece.effects.amendments)
    }
    if words := [word for word in _scorers(figures) if word["row"] is row and word in scoring]:
        kinds = say_list(say_name(word.name) for word in words)
        if [word.name for word in words] == [row.name]:
            yield say("Add up the points on these cards of yours.")
        else:
            yield say("Add up the points on your cards of the kind “{kinds}”.", kinds=kinds)
    yield from tokens.scoring(figures, row)


def _sets(game: EmptyTable) -> str:
    return say("Each full set of different symbols adds {n} point(s).", n=game.ask("set_value"))


# The player aid


def _aid(figures: Figures) -> Iterator[Line]:
    for deck in _played_decks(figures):
        words = say(
            "Before Age {ages}: play {n} of them.", ages=_ages(deck["before_ages"]), n=deck["play"]
        )
        yield line(words, name(deck), _card(deck))

    def hands(game: EmptyTable) -> str:
        turns = game.ask("last_turn")
        return say("Cards in hand: {cards}. Turns: {n}.", cards=game.ask("hand_size"), n=turns)

    def play(game: EmptyTable) -> str:
        coins = game.ask("discard_reward", 0)
        return say("Build a card or a stage, or discard for {n} coin(s).", n=coins)

    def passing(game: EmptyTable) -> str:
        ways = figures.each_age(game, lambda t: "←" if t.ask("pass_direction") > 0 else "→")
        return say("Hands pass, by Age: {ways}", ways=ways)

    def conflict(game: EmptyTable) -> str:
        return f"{_victory(figures, game)} {_defeat(figures, game)}"

    price = partial(_price, figures)
    rows: dict[str, Callable[[EmptyTable], str]]
    rows = {"cards": hands, "build": play, "buy": price, "pass": passing, "shield": conflict}
    for icon, sentence in rows.items():
        yield line(figures.describe(sentence), signs=(Sign(icon),))
    yield from tokens.reminders(figures)
    yield line(say("Score 1 point for every 3 coins."), signs=(Sign("coin"),))
    yield line(
        figures.describe(
            lambda game: say(
                "Each symbol's number squared, and {n} for each set.",
                n=game.ask("set_value"),
            )
        ),
        signs=(Sign("science"),),
    )
