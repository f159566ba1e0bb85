"""Games that bots play from start to end, in batches.

A `Batch` goes in and `Results` come out. `games.play` is the definition, and `dsl/native` gives
the same results at speed: every merit and draw here is a whole number, so that it can.
"""
