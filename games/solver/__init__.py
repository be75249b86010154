"""Probabilities, no-guess boards, hints and reviews. No Django; see docs/solver.md.

Terms used throughout:

- A clue is a revealed number, with the covered cells that it touches.
- The frontier is the covered cells that touch a clue. The other covered cells are the interior.
- A component is a set of clues connected by shared cells, which can be counted on its own.
- A cell is settled once it is proven safe or proven to be a mine.
- A cell's risk is its probability of being a mine.
- The total is the number of mines on the board.
- A step is the unit in which work is counted and limited: see `budget.py`.
"""
