"""Hints and explanations, as a page shows them and as JSON."""

from collections.abc import Iterable
from functools import reduce
from typing import Any, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext

from games import phrases
from games.drawing.cells import board_rows
from games.drawing.lighting import Lighting, Role
from games.engine.grid import Grid
from games.engine.position import NUMBERS
from games.engine.window import Window
from games.solver.explanations import Explanation
from games.solver.hints import Hint
from games.solver.patterns import Pattern, PatternMatch
from games.solver.proofs import Step
from games.solver.puzzles.mistakes import Mistake
from games.solver.verdicts import Verdict
from games.solver.wording.answers import move_made
from games.translation import translate

_LARGEST_FIGURE = Grid(30, 24)


class Topic(NamedTuple):
    """What there is to learn from an argument."""

    name: str
    slug: str  # a pattern's is its name


def _topic(pattern_match: PatternMatch | None, is_guess: bool) -> Topic | None:
    if is_guess:
        return Topic(gettext("Guessing well"), "guessing")
    if pattern_match is None:
        return None
    pattern = pattern_match.pattern
    if pattern is Pattern.MINE_COUNT:
        return Topic(gettext("Counting the mines"), pattern)
    if pattern_match.is_reduced:
        return Topic(gettext("Reduced %(pattern)s") % {"pattern": pattern}, "reduction")
    return Topic(gettext("The %(pattern)s pattern") % {"pattern": pattern}, pattern)


class Stage(NamedTuple):
    words: SafeString
    lighting: Lighting


class DrawnHint(NamedTuple):
    stages: list[Stage]  # a nudge, the proof bit by bit, and the cell. A guess has only one.
    steps: list[SafeString]  # the proof alone, to be read at once
    topic: Topic | None

    @property
    def lighting(self) -> Lighting:
        return self.stages[-1].lighting

    @property
    def conclusion(self) -> SafeString:
        return self.stages[-1].words


def drawn_hint(grid: Grid, hint: Hint) -> DrawnHint:
    lit, topic = Lighting(grid), _topic(hint.pattern_match, is_guess=hint.risk > 0)
    if not hint.has_proof:
        text = phrases.paragraph(step.text for step in hint.steps)
        lit = lit.naming(text).showing(Role.GUESS if hint.risk else Role.SAFE, [hint.cell])
        return DrawnHint([Stage(lit.say(text), lit)], [], topic)
    lit = lit.showing(Role.CLUE, hint.pattern_match.clues if hint.pattern_match else ())
    stages = [_nudge(hint, lit)]
    for step in hint.steps:
        for text in _growing_prefixes(step.text):
            lit = lit.showing(Role.CLUE, step.clues).naming(text)
            stages.append(Stage(lit.say(text), lit))
        lit = lit.after(step)
        stages.append(Stage(lit.say(step.text), lit))
    text = phrases.gettext("Reveal %(cell)s.", cell=grid.point(hint.cell))
    lit = lit.naming(text).showing(Role.SAFE, [hint.cell])
    steps = [lit.say(step.text) for step in hint.steps]
    return DrawnHint([*stages, Stage(lit.say(text), lit)], steps, topic)


def _growing_prefixes(text: phrases.Phrase) -> list[phrases.Phrase]:
    """Split a long step into growing prefixes, two sentences at a time, to show one by one."""
    said = phrases.sentences(text)
    return [phrases.paragraph(said[:end]) for end in range(len(said) - 2, 0, -2)][::-1]


def _nudge(hint: Hint, lit: Lighting) -> Stage:
    clues = [clue for step in hint.steps for clue in step.clues]
    lit = lit.showing(Role.CLUE, clues)
    if hint.pattern_match and hint.pattern_match.pattern is Pattern.MINE_COUNT:
        text = phrases.gettext("There is a safe cell to find. Count the mines that are left.")
    else:
        text = phrases.gettext(
            "There is a safe cell to find. Look at the lit numbers, starting from %(cell)s.",
            cell=lit.grid.point(clues[0]),
        )
    lit = lit.naming(text)
    return Stage(lit.say(text), lit)


class DrawnExplanation(NamedTuple):
    words: SafeString
    steps: list[SafeString]
    lighting: Lighting
    topic: Topic | None
    explanation: Explanation

    @property
    def figure(self) -> dict[str, Any]:
        """The part of the board that matters, as it was before the move."""
        position, played = self.explanation.position, self.explanation.played
        window = Window.around(position.grid, self.lighting.roles, margin=1)
        window = window.at_most(_LARGEST_FIGURE, played)
        lit = self.lighting.attributes
        extras = {place: lit[cell] for place, cell in enumerate(window.cells) if cell in lit}
        cells = "".join(position.cells[cell] for cell in window.cells)
        return {"grid": window.grid, "rows": board_rows("still", window.grid, cells, extras)}


def drawn_explanation(why: Explanation, before: Lighting | None = None) -> DrawnExplanation:
    """Prepare an explanation for a page. Cells that are lettered in `before` keep their letters."""
    is_guess = why.verdict is Verdict.FORCED_GUESS
    lit = (before or Lighting(why.position.grid)).naming(why.text)
    lit = reduce(Lighting.after, why.steps, lit)
    lit = lit.showing(Role.CLUE, why.pattern_match.clues if why.pattern_match else ())
    if why.position.cells[why.played] in NUMBERS:  # a chord
        lit = lit.showing(Role.CLUE, [why.played])
    if why.verdict is not Verdict.SAFE and not is_guess and lit.roles[why.played] is not Role.MINE:
        lit = lit.showing(Role.WRONG, [why.played])
    if why.subject is not None and is_guess:
        lit = lit.showing(Role.GUESS, [why.subject])
    elif why.subject is not None and lit.roles.get(why.subject) is Role.CLEAR:
        lit = lit.showing(Role.SAFE, [why.subject])
    steps = [lit.say(step.text) for step in why.steps]
    return DrawnExplanation(lit.say(why.text), steps, lit, _topic(why.pattern_match, is_guess), why)


def drawn_mistake(mistake: Mistake) -> tuple[Lighting, SafeString]:
    """Describe the move that a puzzle is about, without giving away the answer."""
    grid = mistake.position.grid
    text = move_made(mistake.move, [*map(grid.point, mistake.trusted_marks)])
    lit = Lighting(grid).naming(text).showing(Role.WRONG, [mistake.played])
    return lit, lit.say(text)


def steps_as_json(grid: Grid, steps: Iterable[Step]) -> list[dict[str, Any]]:
    return [
        {
            "text": translate(step.text),
            "clues": list(map(grid.point, step.clues)),
            "safe": list(map(grid.point, step.safe)),
            "mines": list(map(grid.point, step.mines)),
        }
        for step in steps
    ]


def hint_as_json(grid: Grid, hint: Hint) -> dict[str, Any]:
    return {
        **grid.point(hint.cell)._asdict(),
        "risk": hint.risk,
        "exact": hint.exact,
        "steps": steps_as_json(grid, hint.steps),
        "pattern": hint.pattern_match and hint.pattern_match.pattern,
        "reduced": bool(hint.pattern_match and hint.pattern_match.is_reduced),
        "win_chance": hint.win_chance,
    }


def explanation_as_json(why: Explanation) -> dict[str, Any]:
    return {"text": translate(why.text), "steps": steps_as_json(why.position.grid, why.steps)}
