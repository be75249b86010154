"""The lessons, in order. Hints link to them by their slugs, and so does stored progress."""

from typing import NamedTuple

from django.urls import reverse

from games.phrases import Phrase
from games.phrases import gettext as _
from games.solver.puzzles.themes import Theme
from games.training.exercises import Exercise, Skill


class Lesson(NamedTuple):
    slug: str
    title: Phrase
    summary: Phrase
    exercises: list[Exercise]

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.slug])

    @property
    def parts(self) -> range:
        """The numbers of its boards, as in their addresses and in stored progress."""
        return range(1, len(self.exercises) + 1)

    @property
    def theme(self) -> Theme | None:
        """The theme of the puzzles that practise this lesson."""
        return next((theme for theme in Theme if theme == self.slug), None)


_CLEAR_THE_WALL = _("Now find it yourself. Reveal every safe cell beside the numbers.")

_BASICS = [
    Lesson(
        "numbers",
        _("What a number means"),
        _("It counts the mines in the eight cells around it."),
        [
            Exercise(
                "sms .o. ...",
                _(
                    "A number counts the mines that touch it, at its sides and corners. The flag "
                    "marks a mine. The lit 1 already touches it, so its other two covered cells "
                    "are safe. Tap or click them to reveal them."
                ),
            ),
            Exercise(
                "#*##*# smsmms ...... ......",
                _(
                    "Each of these numbers touches as many flags as it says. Reveal the three "
                    "covered cells beside the flags."
                ),
            ),
            Exercise(
                "*#*##* smms*s ...... ......",
                _(
                    "This time one mine in the row has no flag. Start from the numbers that are "
                    "satisfied, and reveal the row's three safe cells."
                ),
            ),
        ],
    ),
    Lesson(
        "marking",
        _("Marking mines"),
        _("When a number has no room to spare, its covered cells are mines."),
        [
            Exercise(
                "##*.. #*#.. *#x.. ...o. .....",
                _(
                    "The lit 1 touches only one covered cell, so that cell is its mine. Mark it: "
                    "hold your finger on it, right-click it, or switch to Mark and tap."
                ),
            ),
            Exercise(
                "#*##* #xxx# ..o.. .....",
                _("The 3 touches only three covered cells. Mark them all."),
            ),
            Exercise(
                "..*## ..s*# ..xs* ..... .....",
                _(
                    "Marks and reveals take turns. Mark the mine at the corner, then reveal the "
                    "two cells that this makes safe."
                ),
            ),
        ],
    ),
    Lesson(
        "chording",
        _("Chording"),
        _("One tap on a satisfied number reveals all the rest around it."),
        [
            Exercise(
                "#*##* #sss# *som# #sss* ##*##",
                _(
                    "The lit 1 has its flag. Tap or click the number itself, and all its other "
                    "neighbours open at once. That is a chord."
                ),
                Skill.CHORDING,
            ),
            Exercise(
                "#*##*# *sss*# #s.x.. *s.... #*....",
                _(
                    "A chord trusts your flags, so be sure of them. Mark the mine at the corner, "
                    "then chord the 1 on its left."
                ),
                Skill.CHORDING,
            ),
        ],
    ),
]

_PATTERNS = [
    Lesson(
        "1-1",
        _("The 1-1 pattern"),
        _("When one 1 holds the other's mine, the cells beyond are safe."),
        [
            Exercise(
                "#*##* *#s*# oo... .....",
                _(
                    "The 1 at the edge has its mine in one of two cells. The next 1 touches both "
                    "of them, so that is its mine too. Reveal its third cell."
                ),
            ),
            Exercise(
                "*##*# #sss* #*o#* ..o.. .....",
                _(
                    "The lower lit 1 has its mine to the left or the right of the gap. The 1 in "
                    "the gap touches both places. Reveal its three other cells."
                ),
            ),
        ],
    ),
    Lesson(
        "1-2",
        _("The 1-2 pattern"),
        _("Beyond the 2 is a mine, and beyond the 1 is safe."),
        [
            Exercise(
                "#*##*## *s*#x*# ..oo... .......",
                _(
                    "The lit 1 and 2 share two cells, which hold one mine at most. So the 2's "
                    "other cell is a mine, and the 1's other cell is safe. Mark the one and "
                    "reveal the other."
                ),
            ),
            Exercise("..s# ..** ..*# ..s# ..** ..s# ..*#", _CLEAR_THE_WALL),
        ],
    ),
    Lesson(
        "1-2-1",
        _("The 1-2-1 pattern"),
        _("The mines are beside the two 1s."),
        [
            Exercise(
                "#*# xsx ooo ...",
                _(
                    "This is a 1-2 from each side. So the mines are over the 1s, and the cell "
                    "over the 2 is safe. Mark two cells and reveal one."
                ),
            ),
            Exercise("#s.. **.. #s.. #*.. *s..", _CLEAR_THE_WALL),
        ],
    ),
    Lesson(
        "1-2-2-1",
        _("The 1-2-2-1 pattern"),
        _("The mines are beside the two 2s."),
        [
            Exercise(
                "#*#* sxxs oooo ....",
                _(
                    "Again there is a 1-2 from each side. The mines are over the 2s, and the 1s "
                    "then have all they need. Mark two cells and reveal two."
                ),
            ),
            Exercise("..*# ..s* ..s# ..*# ..** ..s#", _CLEAR_THE_WALL),
        ],
    ),
    Lesson(
        "reduction",
        _("Reduction"),
        _("Take the known mines off the numbers, and a pattern appears."),
        [
            Exercise(
                "#*##*# *#s**# oo.... m..... ......",
                _(
                    "Each lit 2 touches the flag, so each needs just one more mine. That makes "
                    "them a 1-1. Reveal the cell that it gives."
                ),
            ),
            Exercise(
                "*##*#*# *sxsxs* ..ooo.. ...m... .......",
                _(
                    "Take the flag off each number of the lit 2-3-2. Which pattern is left? Mark "
                    "its two mines, and reveal its three safe cells."
                ),
            ),
        ],
    ),
]

_BEYOND_PATTERNS = [
    Lesson(
        "two-numbers",
        _("Any two numbers"),
        _("The one idea behind every pattern: what do they share?"),
        [
            Exercise(
                "soox# s*#x* #*###",
                _(
                    "The 3 has only two cells of its own, so at least one of its mines is in the "
                    "cells that it shares. That is all the 1 allows. Mark the 3's own cells, and "
                    "reveal the 1's."
                ),
            ),
            Exercise(
                "#*#### #s*#x# #s..x* #s##x# *###*#",
                _("Do the same with this 1 and 4: mark three cells and reveal three."),
            ),
        ],
    ),
    Lesson(
        "chains",
        _("Chains"),
        _("Pass what one number says on to the next."),
        [
            Exercise(
                ".o*#* oo### #*s#* ##*## *####",
                _(
                    "Each 1 has a mine in its own two cells, and the 2 touches all four. Those "
                    "are both of its mines. Reveal the cell that it has left."
                ),
            ),
            Exercise(
                "*#ss ##so #*#* ###o *#*o",
                _(
                    "The lower 1 gives the 2 just one mine. The 2's other mine is in the row "
                    "above it, where the upper 1 touches it. Reveal the three cells that follow."
                ),
            ),
        ],
    ),
    Lesson(
        "mine-count",
        _("Counting the mines"),
        _("Near the end, the counter is one more number."),
        [
            Exercise(
                "ssm.. smm.. mm... .....",
                _(
                    "No number touches the three cells behind the flags. But look at how many "
                    "mines are left, and reveal them."
                ),
            ),
            Exercise(
                "ssm. *#m. o.m. ....",
                _(
                    "One mine is left, and the lit 1 needs it. Reveal the two cells where it "
                    "cannot be."
                ),
            ),
        ],
    ),
    Lesson(
        "guessing",
        _("Guessing well"),
        _("When nothing is safe, some cells are still far safer than others."),
        [
            Exercise(
                "####*#* #.#**.# *###*#*",
                _(
                    "Nothing here is certain. Divide each number by the covered cells around it, "
                    "and choose a cell with the lowest risk."
                ),
                Skill.GUESSING,
            ),
            Exercise(
                "####### ##*#*## ###.### ##*#### *#####*",
                _(
                    "Cells far from any number share the other mines, and can be the safest. Of "
                    "those, a corner opens up most often. Make a good guess."
                ),
                Skill.GUESSING,
            ),
            Exercise(
                "*#m. ..m. ....",
                _(
                    "No number will ever tell these two cells apart. Take such a guess at once, "
                    "before you spend time on the rest. If it goes wrong, that is not your fault."
                ),
                Skill.GUESSING,
            ),
        ],
    ),
]

LESSONS = {lesson.slug: lesson for lesson in (*_BASICS, *_PATTERNS, *_BEYOND_PATTERNS)}


def lesson_after(lesson: Lesson) -> Lesson | None:
    following = [*LESSONS][[*LESSONS].index(lesson.slug) + 1 :]
    return LESSONS[following[0]] if following else None
