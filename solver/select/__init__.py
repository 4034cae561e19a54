"""Choose the simplest set of bodies that, drawn, looks like the sketch."""
