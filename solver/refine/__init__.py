"""From a chosen set of bodies to an exact one: joint fit, relations and names."""
