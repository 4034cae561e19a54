"""Which way a drawing is seen from."""
