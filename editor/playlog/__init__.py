"""The log of the games that people have played with a pack, and what it adds up to."""
