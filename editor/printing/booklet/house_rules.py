"""Finds the rules that a pack adds outside any piece, and words them or asks for their wording."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wondersmith.dsl.errors import Diagnostic, did_you_mean
from wondersmith.dsl.program.behaviour import Printed
from wondersmith.dsl.program.pieces import Pack
from wondersmith.dsl.program.program import Program
from wondersmith.dsl.storage.archives import BOOKLET
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.text import wording
from wondersmith.dsl.text.messages import say
from wondersmith.editor.printing.booklet.document import Part, Parts, line
from wondersmith.editor.printing.booklet.figures import is_seven_wonders
from wondersmith.editor.printing.booklet.prose import Prose
from wondersmith.editor.printing.booklet.seven_wonders import FIGURES

_SUBJECTS = {
    Part.SETUP: "set_up deal_wonders draft_decks seat_count copies drawn always_in contenders",
    Part.AGE_START: "age_start deal recruitment recruit recruit_cost hand_size play_drafted",
    Part.TURN: (
        "play_card play_turn choose_cards reveal effects turn_end pass_hands passes_to keeps_hand"
        " build build_stage stage discard sell chain chained card_cost stage_cost may_build price"
        " discard_reward buy sellers active_players"
    ),
    Part.AGE_END: (
        "last_cards conflicts age_end rivals beats strength win be_defeated tie victory_value"
        " defeat_value"
    ),
    Part.SCORING: "row_points row_of worth standing winners set_value science_points game_over",
}
_PARTS = {name: part for part, names in _SUBJECTS.items() for name in names.split()}
#: Amending these defines a word or a caption, and changes no rule.
_VOCABULARY = ("tally", "label")
#: All that a figure may hang on, for the booklet's own sentence to be the whole truth about it.
_TOLD_WITH_A_FIGURE = re.compile(
    r"amend|age|seat_count|player_count|so_far|\w|\d+|\w+_draw"
    r"|if|else|is|in|and|or|not|at|most|least|item|min|max"
)


class _Rule(NamedTuple):
    #: The names by which prose may say that it explains it; the first is its own.
    names: tuple[str, ...]
    line: tree.Line


def describe(program: Program, pack: Pack, prose: Prose) -> tuple[Parts, list[Diagnostic]]:
    printed = {each.line: each for each in program.standing.printed}
    rules = list(_rules(program, pack))
    parts: Parts = {}
    warnings = list(_stale(program, pack, rules, prose))
    for names, written in rules:
        if prose.explains.keys() & names or _is_figure(program, names[0], written):
            continue
        sentence = _sentence(printed.get(written))
        if not sentence:
            called = names[0].replace("_", " ")
            sentence = say(
                "A special rule applies to “{subject}”: ask the designer.", subject=called
            )
            message = (
                f"This rule has no wording, so the booklet cannot tell it. Explain it in {BOOKLET},"
                f" and add there the line 'Explains: {names[0]}'."
            )
            warnings.append(Diagnostic("unworded", message, written.place, "warning"))
        part = next((_PARTS[name] for name in names if name in _PARTS), Part.HOUSE_RULES)
        if line(sentence) not in parts.setdefault(part, []):
            parts[part].append(line(sentence))
    return parts, warnings


def _rules(program: Program, pack: Pack) -> Iterator[_Rule]:
    own_decisions = {each.name for each in program.decisions if each.pack is pack}
    for written in pack.lines:
        match written.node:
            case tree.Amend(rule=tree.Call(name=name)) if name.key not in _VOCABULARY:
                yield _Rule((name.key,), written)
            case tree.Trigger(event=tree.Call(name=name)):
                yield _Rule((name.key,), written)
            case tree.Layer(kind=tree.Name(key="action"), target=tree.Name() as name):
                yield _Rule((name.key,), written)
            case tree.Declaration(sort="action", name=name, within=tree.Name() as decision):
                # An expansion's own decision is asked by a piece or a rule, which tells of it.
                if decision.key not in own_decisions or "resume" in pack.game:
                    yield _Rule((name.key, decision.key), written)
            case tree.Command() if any(each.line is written for each in program.standing.printed):
                yield _Rule((written.word,), written)


def _is_figure(program: Program, name: str, written: tree.Line) -> bool:
    if not (name in FIGURES and is_seven_wonders(program) and program.playable_counts):
        return False
    words = set(re.findall(r"\w+", written.own_text.lower())) - {name}
    parameters = {each.name for each in program.rule(name).parameters}
    after_the_rule = set(re.findall(r"\w+", written.own_text.lower().partition(")")[2]))
    unexplained = words - (parameters - after_the_rule)
    return not written.children and all(map(_TOLD_WITH_A_FIGURE.fullmatch, unexplained))


def _sentence(printed: Printed | None) -> str:
    worded = wording.lines([printed] if printed else [])
    return "".join(each.text for each in worded if not each.fault)


def _stale(program: Program, pack: Pack, rules: list[_Rule], prose: Prose) -> Iterator[Diagnostic]:
    known = {name for rule in rules for name in rule.names}
    # Packs that share a folder share its prose.
    for other in program.packs:
        if other is not pack and other.folder == pack.folder:
            known |= {name for rule in _rules(program, other) for name in rule.names}
    for name, place in prose.explains.items():
        if name not in known:
            message = f"The pack has no rule '{name}' to explain, so this may be out of date."
            yield Diagnostic("stale", message + did_you_mean(name, known), place, "warning")
