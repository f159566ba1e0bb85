"""Effects and values, put into words."""
