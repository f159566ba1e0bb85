"""The language server. server.py speaks the protocol; the other files work out the answers."""
