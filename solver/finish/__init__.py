"""From readings to a model: objects, parts, and what is left unexplained."""
