"""The last passes over a checked program. Each leaves only the ordinary nodes of `dsl/program`."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import reduce

from wondersmith.dsl.program.behaviour import Amendment, Procedure
from wondersmith.dsl.program.code import Answer, Ask, Block, Const, For, If, Op, Run, While
from wondersmith.dsl.program.pieces import Piece
from wondersmith.dsl.program.program import Program


def drop_unused_files(program: Program, on_demand: set[str], uses: Mapping[str, set[str]]) -> None:
    """Take out what the `on_demand` files add to play, unless a file in play uses their names."""
    idle, waiting = set(on_demand), [file for file in uses if file not in on_demand]
    while waiting:
        woken = idle.intersection(uses.get(waiting.pop(), ()))
        idle -= woken
        waiting += woken
    standing = program.standing
    standing.amendments = [a for a in standing.amendments if a.change.place.file not in idle]
    standing.triggers = [t for t in standing.triggers if t.reaction.place.file not in idle]
    standing.printed = [p for p in standing.printed if p.line.place.file not in idle]
    program.checks = [c for c in program.checks if c.place.file not in idle]
    program.invariants = [c for c in program.invariants if c.place.file not in idle]
    for procedure in program.procedures:
        procedure.follows = [] if procedure.place.file in idle else procedure.follows
    for decision in program.decisions:
        if decision.place.file not in idle:
            decision.actions = [a for a in decision.actions if a.place.file not in idle]
    for action in program.actions:
        if action.place.file not in idle:
            kept = (r for r in action.requirements if r.picked or r.place.file not in idle)
            action.requirements = list(kept)
            action.body = [each for each in action.body if each.place.file not in idle]


def add_followers(program: Program) -> None:
    """Run each phase that `follows` others wherever its own pack runs one of those."""
    for follower in (each for each in program.procedures if each.follows):
        for procedure in program.procedures:
            if procedure.pack is follower.pack:
                procedure.body = _followed(procedure.body, follower.follows, follower)


def _followed(block: Block, leaders: Collection[Procedure], follower: Procedure) -> Block:
    result: Block = []
    for statement in block:
        result.append(statement)
        match statement:
            case Run(phase=None) if statement.procedure in leaders:
                result.append(Run(statement.place, follower, ()))
            case If():
                statement.then = _followed(statement.then, leaders, follower)
                statement.otherwise = _followed(statement.otherwise, leaders, follower)
            case For() | While():
                statement.body = _followed(statement.body, leaders, follower)
    return result


def announce_costs(program: Program) -> None:
    """Begin each priced move with the core event `meet_cost`, if anything answers it."""
    event = program.core(program.procedures, "meet_cost")
    if not any(t.event is event for effects in program.all_effects() for t in effects.triggers):
        return
    for action in (each for each in program.actions if each.priced):
        prices = (each.value for each in action.requirements if each.word == "costs")
        cost = reduce(lambda a, b: Op(event.parameters[1].type, "bag_plus", (a, b)), prices)
        action.body.insert(0, Run(action.place, event, (action.locals[0], cost, action.payment)))


def lift_out_of_play(program: Program) -> None:
    """What a piece says about playing it must hold before it is in play, so it is a house rule."""
    lifted = {
        amendment: amendment.rule.out_of_play and amendment.only == "this"
        for piece in program.everything
        for amendment in piece.effects.amendments
    }
    for piece in program.everything:
        own = filter(lifted.get, piece.effects.amendments)
        program.standing.amendments += [_for_piece(amendment, piece) for amendment in own]
    for piece in program.everything:
        piece.effects.amendments = [a for a in piece.effects.amendments if not lifted[a]]


def _for_piece(amendment: Amendment, piece: Piece) -> Amendment:
    """The same amendment, in which `me` is whoever would play the piece."""
    change = amendment.change
    so_far, _, this, player, asked = change.locals
    answer = Ask(change.type, change, (so_far, player, Const(this.type, piece), player, asked))
    change = replace(change, body=[Answer(change.place, answer)])
    return replace(amendment, change=change, personal=False, only=piece)
