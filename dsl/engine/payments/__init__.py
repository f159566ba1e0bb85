"""The ways to pay a cost."""
