"""Replays from other programs: a board and timed mouse events, played through our engine."""
