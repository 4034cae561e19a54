"""Changes to a finished model: moving it, correcting a part, and following a sketch that is still being drawn."""
