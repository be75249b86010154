"""Fair boards and levels of logic: whether they keep their promises, and how fast."""

from random import Random
from statistics import fmean, quantiles

import ms_toollib
from tqdm import trange

from games.engine.laying import FAIR_STARTS, Logic
from games.engine.sizes import PRESETS
from games.solver.generation import lay_no_guess
from tests.benchmarks.solver_speed import COLUMN, GRID, MINES, ROW, Stopwatch
from tests.solver.checker import clears, level_of
from tests.solver.fair_games import FairGame, deviations, needless_guess


class TimedGame(FairGame):
    def __init__(self, *terms, rescues):
        self.rescues = rescues
        super().__init__(*terms)

    def play(self, text):
        before = len(self.rulings)
        with (watch := Stopwatch()):
            super().play(text)
        if len(self.rulings) > before:
            self.rescues.append(watch.seconds)


def _baseline(count=200):
    with (watch := Stopwatch()):
        for _ in range(count):
            ms_toollib.laymine_solvable(GRID.height, GRID.width, MINES, ROW, COLUMN)
    return watch.seconds / count


def _spread(seconds, baseline, target_ms):
    high = quantiles(seconds, n=100)[-1]
    return (
        f"mean {fmean(seconds) * 1000:.1f} ms, 99th percentile {high * 1000:.1f} ms "
        f"({high / baseline:.2f}× the baseline; {'under' if high * 1000 < target_ms else 'OVER'} "
        f"{target_ms} ms), worst {max(seconds) * 1000:.0f} ms"
    )


def fair_games(games=2000):
    baseline = _baseline()
    yield "Baseline: one `laymine_solvable` board", f"{baseline * 1000:.1f} ms"
    for start in FAIR_STARTS:
        random, rescues, wins, rescued = Random(start), [], 0, 0
        for _ in trange(games, leave=False, disable=None):
            game = TimedGame(GRID, MINES, start, random, rescues=rescues).play_by_proofs()
            game.check_replay()
            wins += game.ending == "won"
            rescued += bool(game.rulings)
        yield (
            f"Proofs and random guesses, {start} expert",
            f"{wins:,} of {games:,} won, {rescued:,} with a rescue; each replays exactly",
        )
        yield f"{len(rescues):,} rescued moves in those", _spread(rescues, baseline, 20)


def needless_guesses(count=2000):
    for start in FAIR_STARTS:
        random = Random(start)
        tries = trange(count, leave=False, disable=None)
        guesses = [needless_guess(GRID, MINES, start, random) for _ in tries]
        hits, foretold = sum(hit for _, hit in guesses), sum(risk for risk, _ in guesses)
        yield (
            f"{count:,} needless guesses, {start} expert",
            f"{hits:,} hit; their risks add up to {foretold:,.0f} "
            f"({deviations(guesses):+.1f} standard deviations)",
        )


def levels(count=500):
    baseline = _baseline()
    yield "Baseline: one `laymine_solvable` board", f"{baseline * 1000:.1f} ms"
    for size, (grid, mine_count, _) in PRESETS.items():
        for logic in (Logic.SIMPLE, Logic.PATTERNS, Logic.DEEP):
            random, seconds, confirmed = Random(f"{size} {logic}"), [], 0
            for _ in trange(count, leave=False, disable=None):
                first = random.randrange(grid.area)
                with (watch := Stopwatch()):
                    layout = lay_no_guess(grid, mine_count, first, random, logic)
                seconds.append(watch.seconds)
                confirmed += level_of(layout, first) == logic and clears(layout, first)
            yield (
                f"{size}, {logic}",
                f"{confirmed} of {count} confirmed; {_spread(seconds, baseline, 300)}",
            )
