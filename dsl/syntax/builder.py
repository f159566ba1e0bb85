"""Turns the grammar's rules into tree nodes, as the parser completes them."""

import re
import unicodedata
from dataclasses import replace
from typing import Any

from lark import Token, Transformer, v_args

from wondersmith.dsl import limits
from wondersmith.dsl.syntax import tree
from wondersmith.dsl.syntax.tree import Binding, Call, Clause, Name, Node, Phrase


class UnreadableLineError(Exception):
    """A line is at fault at `offset`; the caller knows which line."""

    def __init__(self, message: str, offset: int, code: str = "syntax") -> None:
        super().__init__(message)
        self.offset = offset
        self.code = code


class StrayWordError(Exception):
    """A name that the grammar allows stands where it can have no meaning."""

    def __init__(self, word: Name) -> None:
        self.word = word


def quote(text: str) -> str:
    """The literal that reads back as `text`."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"\r\n|\r|\n", r"\\n", escaped) + '"'


def _unquote(literal: str) -> str:
    return re.sub(r'\\([n"\\])', lambda found: found[1].replace("n", "\n"), literal[1:-1])


def _start(token: Token) -> int:
    return token.start_pos or 0


def _word(*tokens: str) -> str:
    return " ".join(" ".join(tokens).lower().split())


def _name(at: int, written: str) -> Name:
    return Name(at, written, unicodedata.normalize("NFC", written).lower())


def _one(values: tuple[Node, ...]) -> Node:
    """Values with commas between them are a list."""
    return values[0] if len(values) == 1 else tree.Items(values[0].at, values)


def _as_call(target: Name | Call) -> Call:
    return target if isinstance(target, Call) else Call(target.at, target, ())


@v_args(inline=True)
class Builder(Transformer[Token, Any]):
    def clauses(self, *clauses: Clause) -> tuple[Clause, ...]:
        return clauses

    def step(self, word: Token, *clauses: Clause) -> tuple[Clause, ...]:
        return tuple(replace(clause, step=_word(word)) for clause in clauses)

    def expectation(self, _: Token, *facts: Node) -> tuple[Clause, ...]:
        return tuple(Clause(fact, step="then") for fact in facts)

    def clause(self, node: Node, once: Name | None, condition: Node | None) -> Clause:
        return Clause(node, once, condition)

    def bare_clause(self, node: Node) -> Clause:
        return Clause(node)

    def once(self, period: Name) -> Name:
        return period

    def field(
        self, label: Token, value: Node | None, phrases: tuple[Phrase, ...], default: Node | None
    ) -> Node:
        name = _name(_start(label), label.rstrip(": "))
        return tree.Field(name.at, name, value, phrases, default)

    def tags(self, label: Token, *tags: Node) -> Node:
        return self.field(label, _one(tags), (), None)

    def bare_tag(self, token: Token) -> Node:
        return tree.Text(_start(token), str(token))

    def command(self, word: Name, value: Node | None, phrases: tuple[Phrase, ...]) -> Node:
        return tree.Command(word.at, word, value, phrases)

    def invoke(self, call: Call) -> Node:
        return call

    def assign(self, target: Node, operator: str, value: Node | None) -> Node:
        if value is None:
            raise UnreadableLineError(f"A value is needed after '{operator}'.", target.at)
        return tree.Assign(target.at, target, operator, value)

    def amend(self, word: Token, rule: Name | Call, operator: str, value: Node) -> Node:
        return tree.Amend(_start(word), _as_call(rule), operator, value)

    def trigger(self, word: Token, event: Name | Call, by: Node | None) -> Node:
        return tree.Trigger(_start(word), _word(word), _as_call(event), by)

    def layer(self, word: Token, kind: Name, target: tree.Text | Name | None) -> Node:
        return tree.Layer(_start(word), _word(word), kind, target)

    def loop(self, word: Token, binding: Binding) -> Node:
        return tree.Loop(_start(word), binding)

    def later(self, word: Token, phase: Name) -> Node:
        return tree.Later(_start(word), phase)

    def values(self, *values: Node) -> Node | None:
        return _one(values) if values else None

    def phrase(self, word: Token, *values: Node) -> Phrase:
        return Phrase(_start(word), _word(word), _one(values))

    def _sequence(self, *items: Node) -> tuple[Node, ...]:
        return items

    phrases = parameters = arguments = _sequence

    def joined(self, *items: Node | Token) -> tuple[Node, ...]:
        return tuple(item for item in items if isinstance(item, Node))

    def _symbol(self, *tokens: Token) -> str:
        return _word(*tokens)

    assign_op = amend_op = comparator = sort = _symbol

    def declaration(self, private: Token | None, sort: str, name: Name, *rest: Any) -> Node:
        return tree.Declaration(name.at, sort, private is not None, name, *rest)

    def parameter(self, word: Token | None, name: Name, type: Node, default: Node | None) -> Node:
        return tree.Parameter(name.at, _word(word or ""), name, type, default)

    def let(self, word: Token, name: Name, type: Node | None, value: Node) -> Node:
        return tree.Let(_start(word), name, type, value)

    def branch(self, word: Token, condition: Node | None) -> Node:
        return tree.Branch(_start(word), _word(word) == "else", condition)

    def repeat(self, word: Token, condition: Node) -> Node:
        return tree.Repeat(_start(word), condition)

    def conditional(self, value: Node, condition: Node, otherwise: Node) -> Node:
        return tree.Conditional(value.at, value, condition, otherwise)

    def binary(self, left: Node, operator: str, right: Node) -> Node:
        return tree.Binary(left.at, _word(operator), left, right)

    def unary(self, operator: Token, operand: Node) -> Node:
        return tree.Unary(_start(operator), _word(operator), operand)

    def per(self, each: Node, things: tuple[Node, ...], places: tuple[Node, ...] | None) -> Node:
        return tree.Per(each.at, each, things, places or ())

    def quantity(self, count: Node, unit: Name) -> Node:
        if isinstance(count, tree.Number):
            return tree.Quantity(count.at, count.value, unit)
        if isinstance(count, tree.Text | tree.Items) or unit.written != unit.written.lower():
            raise StrayWordError(unit)
        return tree.Measure(count.at, count, unit)

    def of(self, head: Name, items: tuple[Node, ...]) -> Node:
        return tree.Of(head.at, head, items)

    def items(self, bracket: Token, *items: Node | None) -> Node:
        return tree.Items(_start(bracket), tuple(item for item in items if item))

    def gathered(self, _: Token, gathering: Node) -> Node:
        return gathering

    def dotted(self, subject: Node, name: Name, arguments: tuple[Node, ...] | None) -> Node:
        return Call(subject.at, name, (subject, *(arguments or ())), dotted=True)

    def call(self, name: Name, arguments: tuple[Node, ...]) -> Node:
        return Call(name.at, name, arguments)

    def labelled(self, label: Name, value: Node) -> Node:
        return tree.Labelled(label.at, label, value)

    def gathering(self, item: Node, *loops: Any) -> Node:
        return tree.Gathering(item.at, item, tuple(zip(loops[::2], loops[1::2], strict=True)))

    def binding(self, name: Name, kind: Name | None, source: Node) -> Node:
        return Binding(name.at, name, kind, source)

    def name(self, token: Token) -> Node:
        return _name(_start(token), str(token))

    def number(self, token: Token) -> Node:
        if int(token) > limits.NUMBER:
            message = f"This number is larger than the limit of {limits.NUMBER:,}."
            raise UnreadableLineError(message, _start(token), "limit")
        return tree.Number(_start(token), int(token))

    def text(self, token: Token) -> Node:
        return tree.Text(_start(token), unicodedata.normalize("NFC", _unquote(token)))
