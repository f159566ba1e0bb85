"""The players that the computer can be, and how the strong one learns."""
