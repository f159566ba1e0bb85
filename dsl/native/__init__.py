"""The second back end: lowered routines become WebAssembly, over a fixed runtime written in C.

`NativeEngine.play` gives the same results as `engine/playouts/games.play`, the definition.
Whatever a pack holds, its text never enters the module, and its code cannot leave the sandbox.
docs/native.md has the design, and says how to add an operation.
"""
