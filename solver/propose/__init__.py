"""Proposers: each finds bodies that could account for some of a drawing."""
