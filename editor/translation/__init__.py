"""Makes and updates the catalogue in which a pack is translated. Printing reads it."""
