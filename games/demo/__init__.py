"""Demonstration players, whose games go through the same services as anyone's."""
