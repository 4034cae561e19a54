"""Draw things whose answers are known, and train the solver's network on them. `scripts/train.py` is the command."""
