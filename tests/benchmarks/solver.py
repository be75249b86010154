"""Prints the figures in docs/solver.md and docs/guessing.md. All times are CPU time.

uv run python -m tests.benchmarks.solver [PART ...]
"""

# ruff: noqa: E402  # a move's step can be imported only after django.setup()

import os
import sys

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tests.settings")
django.setup()

from tests.benchmarks import (
    solver_bot,
    solver_bounds,
    solver_fairness,
    solver_speed,
    solver_training,
    solver_zini,
)

PARTS = {
    "speed": [solver_speed.generation, solver_speed.probabilities, solver_speed.hints_and_reviews],
    "guesses": [solver_speed.guesses],
    "training": [solver_training.new_puzzles, solver_training.own_mistakes],
    "check": [solver_speed.independent_check],
    "bounds": [
        solver_bounds.worst_positions,
        solver_bounds.worst_guesses,
        solver_bounds.worst_boards,
        solver_bounds.densest_boards,
        solver_bounds.careless_reviews,
        solver_bounds.largest_reviews,
    ],
    "bot": [solver_bot.no_guess_games, solver_bot.ordinary_games],
    "fair": [solver_fairness.fair_games, solver_fairness.needless_guesses],
    "levels": [solver_fairness.levels],
    "zini": [solver_zini.counting],
    "luck": [solver_bot.held_wins],
}


def main(names):
    if not set(names) <= PARTS.keys():
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    print("| Measure | Result |\n|---|---|")
    for name in names or PARTS:
        for benchmark in PARTS[name]:
            for measure, result in benchmark():
                print(f"| {measure} | {result} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
