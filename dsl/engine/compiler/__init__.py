"""Program to Python functions."""
