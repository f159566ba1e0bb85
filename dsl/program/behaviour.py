"""What packs declare about play: state, rules, procedures, effects and decisions."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from wondersmith.dsl.errors import Place
from wondersmith.dsl.program.code import Block, Expr, Local, walk
from wondersmith.dsl.program.pieces import Declared, Pack, Piece
from wondersmith.dsl.program.types import PLAYER, Type

if TYPE_CHECKING:
    from wondersmith.dsl.syntax.tree import Line, Node


@dataclass(eq=False)
class Parameter:
    local: Local
    preposition: str = ""
    default: Node | None = None
    #: An effect's number that may be counted with `per`, and the word that may follow it.
    amount: bool = False
    unit: str = ""

    @property
    def name(self) -> str:
        return self.local.name

    @property
    def type(self) -> Type:
        return self.local.type


@dataclass(eq=False, repr=False)
class Signature(Declared):
    parameters: list[Parameter]

    @property
    def locals(self) -> list[Local]:
        return [parameter.local for parameter in self.parameters]

    @property
    def per_player(self) -> bool:
        return bool(self.parameters) and self.parameters[0].type is PLAYER


@dataclass(eq=False, repr=False)
class Variable(Signature):
    """State. Its parameters are its keys: none for the table, a player, a piece, or several."""

    type: Type
    start: Any = None
    pile: bool = False
    seen_by: str = "everyone"
    #: The lasting effects of the pieces in it apply.
    in_play: bool = False
    #: Tables give its pieces by their numbers inside the piece that this variable holds.
    numbered_in: Variable | None = None

    @property
    def keyed(self) -> bool:
        """Whether it has keys besides the player."""
        return len(self.parameters) > self.per_player


@dataclass(eq=False, repr=False)
class Rule(Signature):
    """A pure question. `body` gives the answer that amendments start from."""

    type: Type
    body: Block = field(default_factory=list)
    says: str = ""
    shows: str = ""
    #: Its own pack's actions and procedures spend it wherever they ask it.
    limitable: bool = False
    #: What a piece says of itself here holds before the piece is in play.
    out_of_play: bool = False


@dataclass(eq=False, repr=False)
class Procedure(Signature):
    body: Block = field(default_factory=list)
    #: A phase takes no values, and also runs whatever was queued for it.
    phase: bool = False
    says: str = ""
    shows: str = ""
    #: The phases after which its own pack runs this one.
    follows: list[Procedure] = field(default_factory=list)
    #: For a power: the rule that lists the triggers that are ready to answer it.
    offered_by: Rule | None = None
    #: The `once per` of a trigger that states none.
    period: Variable | None = None


@dataclass(eq=False, repr=False)
class Effect(Signature):
    """A word for pieces. Each use is expanded in place."""

    lines: list[Line] = field(default_factory=list)
    says: str = ""
    shows: str = ""
    #: What it says in place of `says`, by the amount that is below zero.
    says_below_zero: dict[str, str] = field(default_factory=dict)
    #: It amends a rule or sets a trigger, and so cannot stand inside a trigger.
    lasting: bool = False
    #: The word whose body stands in for this one's under `once per`.
    once_form: Effect | None = None


@dataclass(eq=False)
class Allowance:
    """`once per`: a use that comes back whenever `period` is assigned.

    Without a period it never does, and so marks an option that was chosen for good.
    """

    label: str
    period: Variable | None


@dataclass(eq=False)
class Amendment:
    """`change` takes the answer so far, `me`, `this` and the rule's own values."""

    rule: Rule
    change: Rule
    #: Tier, pack, then position in the pack.
    order: tuple[int, int, int]
    #: It concerns only the player who holds the piece.
    personal: bool = False
    #: The rule's second value must be this piece, or "this" for the piece that amends.
    only: Any = None
    allowance: Allowance | None = None


Timing = Literal["before", "instead", "on"]


@dataclass(eq=False)
class Trigger:
    """`applies` and `reaction` take `me`, `this` and the event's own values."""

    event: Procedure
    timing: Timing
    applies: Rule
    reaction: Procedure
    order: tuple[int, int, int]
    conditional: bool = False


@dataclass(eq=False)
class Printed:
    """An effect line as it stands on a piece, for rules, sentences and faces to read."""

    #: What is used, answered by a trigger, waited for by `at`, or amended.
    subject: Effect | Procedure | Rule | None
    #: "use", "amend", a trigger's timing, "if", "else", "choose", "may_choose", "for", "at",
    #: "let", "assign", "move" or "other".
    form: str
    line: Line
    #: A use's values; a pattern's test of each value; and under "by", who acts or chooses; and
    #: under "from" and "to", the piles of a move or the variable that is assigned.
    arguments: dict[str, Expr] = field(default_factory=dict)
    #: The arguments of a word that the line leaves to their defaults.
    defaults: set[str] = field(default_factory=set)
    #: What the line names: one for each value of an event or rule, an item, or a `let`.
    locals: tuple[Local, ...] = ()
    #: An amendment's answer, the list of a choice or a loop, or what is named, assigned or moved.
    value: Expr | None = None
    condition: Expr | None = None
    once: Variable | None = None
    #: The designer's own wording of this line and all that is under it.
    says: str | None = None
    children: list[Printed] = field(default_factory=list)


@dataclass(eq=False)
class Effects:
    """All that a piece does; or, for a program, all that its packs do outside any piece."""

    lines: list[Line] = field(default_factory=list)
    printed: list[Printed] = field(default_factory=list)
    amendments: list[Amendment] = field(default_factory=list)
    triggers: list[Trigger] = field(default_factory=list)
    #: Takes `me` and `this`, and does what happens once.
    one_off: Procedure | None = None


@dataclass(eq=False)
class Requirement:
    """A line of an action's heading: `pick` a value, `needs` a condition, or `costs` a price."""

    word: str
    value: Expr
    place: Place
    picked: Local | None = None


@dataclass(eq=False, repr=False)
class Action(Signature):
    """A way to answer a decision, whose parameters it shares."""

    payment: Local
    requirements: list[Requirement] = field(default_factory=list)
    body: Block = field(default_factory=list)
    #: The parts of the sentence that tells the move.
    says: list[Expr] = field(default_factory=list)
    #: Picks that a written move leaves out when the condition holds.
    omitted: dict[str, Expr] = field(default_factory=dict)
    #: Picks that only the mover may hear of.
    secret: set[str] = field(default_factory=set)
    #: When this holds, the action is offered only if no other is.
    last_resort: Expr | None = None
    #: It is made as soon as all have chosen, while the other moves wait for their phase.
    at_once: bool = False

    @property
    def picks(self) -> list[Local]:
        return [each.picked for each in self.requirements if each.picked]

    @property
    def priced(self) -> bool:
        return any(each.word == "costs" for each in self.requirements)

    def reads_payment(self, requirement: Requirement) -> bool:
        return self.payment in walk(requirement.value)


@dataclass(eq=False, repr=False)
class Decision(Signature):
    actions: list[Action] = field(default_factory=list)
    says: str = ""
    #: A player without a move is passed over; otherwise that is an error.
    lapses: bool = False
    #: The move that declines an optional decision.
    skip: Action | None = None


@dataclass(eq=False)
class Step:
    """A line of a scenario test: set up, act, make a move, or expect."""

    place: Place
    procedure: Procedure | None = None
    #: Evaluates to the move that is to be made.
    move: Rule | None = None
    fact: Rule | None = None
    #: The two sides of a comparison, to show when it fails.
    sides: tuple[Rule, Rule] | None = None
    comparison: str = ""
    #: Evaluates to the move that the fact says is legal.
    allowed: Rule | None = None
    #: It only sets the table.
    given: bool = False


@dataclass(eq=False)
class Scenario:
    name: str
    pack: Pack
    place: Place
    players: int | None
    steps: list[Step]
    #: The piece that the test is about, and its `definition` when the test was written.
    piece: Piece | None = None
    definition: list[str] = field(default_factory=list)
