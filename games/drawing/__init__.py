"""Turns boards and figures into what templates print."""
