"""A table that people join by a link: its game, its pages and its server."""
