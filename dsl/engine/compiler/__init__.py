"""Translates lowered routines into Python functions. It guarantees:

- A routine is compiled when it is first called, from `ast` nodes: a pack's text is never source.
- A statement's line number is the index of its place in the pack, so a failure finds its line at
  no cost to play.
- Compiled code holds the functions that it calls, never their names.

In compiled code `S` is the state and `V` its `values`.
"""
