"""Files, archives and JSON text, read within limits and written whole."""
