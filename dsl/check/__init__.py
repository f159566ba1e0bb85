"""Turns the lines of layered packs into a typed program.

It guarantees, of a program with no errors, that every name is resolved, every expression has a
type, rules and checks change nothing, and every effect word is expanded. A fault is reported at
its line and the next line is read; a name whose definition was at fault is not reported again.

checker.py holds the order of the passes. Below it stand what packs declare (kinds, pieces, layers,
declarations, actions, scenarios, headers), then statements, then expressions, then names and scope.
"""
