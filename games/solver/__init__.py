"""Probabilities, no-guess boards, hints and reviews. No Django; see docs/solver.md."""
