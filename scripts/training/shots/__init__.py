"""Storyboard panels, and what the network in `solver/shot` should say of each of their lines."""
