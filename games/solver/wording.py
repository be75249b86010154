"""Arguments in plain words."""

from collections.abc import Collection, Sequence

from games.engine.position import BLANK, HIT, Position
from games.solver.frontier import Clue
from games.solver.inference import Inference, Kind, Link

_MOST_LISTED = 8


def percent(chance: float) -> str:
    """A whole percentage, except that a doubt is never rounded to a certainty."""
    if 0 < chance < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance < 1 else f"{chance:.0%}"


class Narrator:
    def __init__(self, position: Position) -> None:
        self._position = position

    def cells(self, cells: Collection[int]) -> str:
        return _listed([str(self._position.grid.point(cell)) for cell in sorted(cells)], "cell")

    def explain(self, inference: Inference, target: int) -> str:
        """A step of the argument for `target`."""
        match inference.kind:
            case Kind.ONE_CLUE if inference.mines:
                text = self._full_clues(inference)
            case Kind.ONE_CLUE:
                text = self._satisfied_clue(inference)
            case Kind.TWO_CLUES if inference.mines:
                text = self._overflow(inference)
            case Kind.TWO_CLUES | Kind.THREE_CLUES:
                text = self._filled_by_others(inference)
            case Kind.TOTAL:
                text = self._total(inference, target)
            case _ if inference.links:
                text = self._supposition(inference)
            case _:
                text = self._every_placement(inference)
        return _sentence(text)

    def reason(self, last: Inference) -> str:
        """An argument's last step as a clause in the past tense, to follow "because"."""
        clues = self._clues(last.clues)
        match last.kind:
            case Kind.ONE_CLUE if not last.premises and not self._hits(last.clues[0]):
                return f"{clues} touched no mines"
            case Kind.ONE_CLUE:
                mines = self.cells([*last.premises, *self._hits(last.clues[0])])
                return f"{clues} already had {_its_mines(self._number(last.clues[0]))}, at {mines}"
            case Kind.TWO_CLUES | Kind.THREE_CLUES:
                *highs, low = last.clues
                shared = {cell for high in highs for cell in high.cells if cell in low.cells}
                return (
                    f"{self._clues(highs)} needed "
                    f"{_count(low.need - len(last.premises), 'mine')} {self._among(shared)}, "
                    f"which left {self._clue(low)} none for anywhere else"
                )
            case Kind.TOTAL:
                return "the board's total of mines was accounted for elsewhere"
            case Kind.CASES:
                return f"a mine there could not fit {clues}"
            case _:
                return "a mine there could not fit both the numbers and the total of mines"

    def _full_clues(self, inference: Inference) -> str:
        clue, *others = inference.clues
        if others:
            return (
                f"Each of these {len(inference.clues)} numbers touches just as many covered cells "
                f"as it needs mines, which gives away {_count(len(inference.mines), 'mine')}."
            )
        subject = f"{self._needs(clue)} and" if self._hits(clue) else self._clue(clue)
        return (
            f"{subject} touches only {_count(len(clue.cells), 'covered cell')}, "
            f"so {self._are_mines(inference.mines)}."
        )

    def _satisfied_clue(self, inference: Inference) -> str:
        (clue,) = inference.clues
        safe = self._are_safe(inference.safe)
        if not self._number(clue):
            return f"{self._clue(clue)} touches no mines, so {safe}."
        mines = self.cells([*inference.premises, *self._hits(clue)])
        return (
            f"{self._clue(clue)} already has {_its_mines(self._number(clue))}, at {mines}, "
            f"so {safe}."
        )

    def _overflow(self, inference: Inference) -> str:
        high, low = inference.clues
        shared = set(high.cells) & set(low.cells)
        own = inference.mines
        return (
            f"{self._needs(low, inference.premises)}, so {self.cells(shared)} "
            f"can hold at most {low.need - len(inference.premises)}. "
            f"{_sentence(self._needs(high))} and has only "
            f"{_count(len(own), 'other covered cell')}, so {self._are_mines(own)}."
        )

    def _filled_by_others(self, inference: Inference) -> str:
        *highs, low = inference.clues
        forced = " ".join(_sentence(self._forced_into(low, high)) for high in highs)
        return (
            f"{forced} {_sentence(self._needs(low, inference.premises))} and touches those cells "
            f"too, so it has none left for anywhere else: {self._are_safe(inference.safe)}."
        )

    def _forced_into(self, low: Clue, high: Clue) -> str:
        shared = set(high.cells) & set(low.cells)
        if not (own := set(high.cells) - shared):
            return f"{self._needs(high)} {self._among(shared)}."
        return (
            f"{self._needs(high)}. At most {len(own)} can be at {self.cells(own)}, "
            f"so at least {high.need - len(own)} must be {self._among(shared)}."
        )

    def _among(self, cells: Collection[int]) -> str:
        return f"{'at' if len(cells) == 1 else 'among'} {self.cells(cells)}"

    def _total(self, inference: Inference, target: int) -> str:
        safe = f"So all other covered cells are safe, including {self.cells([target])}."
        if len(inference.safe) == 1:
            safe = f"So the one other covered cell, {self.cells([target])}, is safe."
        if not inference.clues:
            return f"{self._stock(inference)} {safe}"
        left = self._mines_left(inference)
        if len(inference.clues) == 1:
            where = f"{_sentence(self._clues(inference.clues))} needs {_all_of(left)}."
        else:
            where = (
                f"{_sentence(self._clues(inference.clues))} share no undecided cell, "
                f"and together need {_all_of(left)}."
            )
        return f"{self._stock(inference)} {where} {safe}"

    def _supposition(self, inference: Inference) -> str:
        cell = self.cells(inference.safe)
        links = " ".join(map(self._link, inference.links))
        return f"Suppose that {cell} were a mine. {links} So {cell} is safe."

    def _link(self, link: Link) -> str:
        clue, cells = self._clue(link.clue), self.cells(link.cells)
        its_mines = _its_mines(self._number(link.clue))
        if link.wants_mines and link.cells:
            return f"Then {clue} would need {'mines' if link.cells[1:] else 'a mine'} at {cells}."
        if link.wants_mines:
            return f"But then {clue} would have no room for {its_mines}."
        mines = [*link.causes, *self._hits(link.clue)]
        if link.cells:
            return (
                f"Then {clue} would have {its_mines}, at {self.cells(mines)}, making {cells} safe."
            )
        return f"But then {clue} would touch {_count(len(mines), 'mine')}, at {self.cells(mines)}."

    def _every_placement(self, inference: Inference) -> str:
        cell, clues = self.cells(inference.safe), self._clues(inference.clues)
        outcome = f"None puts a mine at {cell}, so it is safe."
        if inference.kind is Kind.CASES:
            return f"Try every way to satisfy {clues} together. {outcome}"
        left = "it" if self._mines_left(inference) == 1 else "them"
        return (
            f"{self._stock(inference)} Try every way to place {left} that fits {clues}. {outcome}"
        )

    def _stock(self, inference: Inference) -> str:
        total, left = self._position.mine_count, self._mines_left(inference)
        start = f"The board has a total of {_count(total, 'mine')}"
        if left == total:
            return f"{start}."
        if not left:
            return f"{start}, and {'it is' if total == 1 else 'they are all'} accounted for."
        found = total - left
        return f"{start}. With {found} accounted for, {left} {'is' if left == 1 else 'are'} left."

    def _mines_left(self, inference: Inference) -> int:
        return self._position.mine_count - self._position.cells.count(HIT) - len(inference.premises)

    def _needs(self, clue: Clue, known: Collection[int] = ()) -> str:
        if not (found := [*known, *self._hits(clue)]):
            return f"{self._clue(clue)} needs {_count(clue.need, 'mine')}"
        more = _count(clue.need - len(known), "more mine")
        return f"{self._clue(clue)} needs {more} (besides {self.cells(found)})"

    def _are_safe(self, cells: Collection[int]) -> str:
        return f"{self.cells(cells)} {'is' if len(cells) == 1 else 'are'} safe"

    def _are_mines(self, cells: Collection[int]) -> str:
        return f"{self.cells(cells)} {'is a mine' if len(cells) == 1 else 'are mines'}"

    def _clues(self, clues: Sequence[Clue]) -> str:
        return _listed([self._clue(clue) for clue in clues], "number")

    def _clue(self, clue: Clue) -> str:
        return f"the {self._number(clue) or 'blank cell'} at {self.cells([clue.cell])}"

    def _number(self, clue: Clue) -> int:
        shown = self._position.cells[clue.cell]
        return 0 if shown == BLANK else int(shown)

    def _hits(self, clue: Clue) -> list[int]:
        around = self._position.grid.neighbours(clue.cell)
        return [cell for cell in around if self._position.cells[cell] == HIT]


def _listed(names: list[str], noun: str) -> str:
    if len(names) > _MOST_LISTED:
        shown = _MOST_LISTED // 2
        names = [*names[:shown], _count(len(names) - shown, f"more {noun}")]
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else "".join(names)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _its_mines(number: int) -> str:
    return {1: "its mine", 2: "both its mines"}.get(number, f"all {number} of its mines")


def _all_of(number: int) -> str:
    return {1: "it", 2: "both"}.get(number, f"all {number}")


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
