"""Rewrites the typed program into routines so plain that a back end only has to translate them.

`Lowering.routine` guarantees, for Python and for WebAssembly alike:

- Triggers, amendments, queues and the listing of legal moves are written out as statements.
- No routine waits for a player. What follows a decision is a routine of its own, on the game's
  stack, which is why a game is cheap to copy.
- Every loop, recursion and long list is charged to the game's budget of steps.
- A player who indexes the state is checked not to be `nothing`.
- Inlining and caches change no result. `WONDERSMITH_OPTIMISE=off` turns them off, for tests.
"""
