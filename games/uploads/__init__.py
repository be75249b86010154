"""Replays that players bring from other programs."""
