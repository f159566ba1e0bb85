"""What compiled code runs on. It guarantees:

- A state holds only immutable values, so a copy is shallow, and shares nothing that can change but
  caches. A cache is replaced, never emptied, when a piece that bears on it enters or leaves play.
- Whatever is left to do waits on the state's own stack or in a phase's queue.
- Amendments and triggers apply by tier, pack, line and seat, whatever the order of play.
- A loop costs a step for each item, a trigger or a decision 10, a long list 1 for each 25 items.
- A pack's fault is a `PlayError` or a `TooLargeError`. Any other exception is a fault of our own.
"""
