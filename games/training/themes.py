"""What the puzzles' themes are called, and how hard a new puzzle is taken to be."""

from typing import NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.solver.puzzles.themes import Theme
from games.training.glicko import Rating

NEW_PLAYER = Rating(1000)
_NEW_PUZZLES_DEVIATION = 150
_POINTS_FOR_A_FURTHER_STEP = 40


class About(NamedTuple):
    label: StrOrPromise
    rating: int  # a first estimate, which answers then correct


THEMES = {
    Theme.ONE_NUMBER: About(_("One number"), 800),
    Theme.ONE_ONE: About("1-1", 1050),
    Theme.ONE_TWO: About("1-2", 1150),
    Theme.ONE_TWO_ONE: About("1-2-1", 1200),
    Theme.ONE_TWO_TWO_ONE: About("1-2-2-1", 1250),
    Theme.REDUCTION: About(_("Reduction"), 1400),
    Theme.TWO_NUMBERS: About(_("Any two numbers"), 1500),
    Theme.MINE_COUNT: About(_("Counting the mines"), 1600),
    Theme.CHAINS: About(_("Chains"), 1800),
}
THEME_CHOICES = [(theme.value, about.label) for theme, about in THEMES.items()]


def first_rating(theme: Theme, steps: int) -> Rating:
    """For a new puzzle whose proof has that many steps."""
    further_steps = min(steps - 1, 5)
    value = THEMES[theme].rating + _POINTS_FOR_A_FURTHER_STEP * further_steps
    return Rating(value, _NEW_PUZZLES_DEVIATION)


def theme_near(rating: float) -> Theme:
    return min(THEMES, key=lambda theme: abs(THEMES[theme].rating - rating))
