"""The steps of a proof, in words."""

from collections.abc import Collection, Iterator

from games.engine.position import HIT, Position
from games.phrases import Phrase, ngettext, paragraph
from games.phrases import gettext as _
from games.solver.frontier import Clue
from games.solver.inference import Inference, Kind, Link
from games.solver.reasons import Number, hits_around, points
from games.solver.wording.terms import cell_list, number_list


class Narrator:
    def __init__(self, position: Position) -> None:
        self._position = position

    def explain(self, inference: Inference, target: int) -> Phrase:
        """A step of the argument for `target`."""
        match inference.kind:
            case Kind.ONE_CLUE if inference.mines and inference.premises:
                return self._left_no_room(inference)
            case Kind.ONE_CLUE if inference.mines:
                return self._full_clues(inference)
            case Kind.ONE_CLUE:
                return self._satisfied_clue(inference)
            case Kind.TWO_CLUES if inference.mines:
                return paragraph(self._overflow(inference))
            case Kind.TWO_CLUES | Kind.THREE_CLUES:
                return paragraph(self._filled_by_others(inference))
            case Kind.TOTAL:
                return paragraph(self._total(inference, target))
            case _ if inference.links:
                return paragraph(self._supposition(inference))
            case _:
                return paragraph(self._every_placement(inference))

    def _full_clues(self, inference: Inference) -> Phrase:
        clue, *others = inference.clues
        count = len(inference.mines)
        if others:
            return ngettext(
                "Each of these %(numbers)s numbers touches just as many covered cells as it needs "
                "mines, which gives away %(count)s mine.",
                "Each of these %(numbers)s numbers touches just as many covered cells as it needs "
                "mines, which gives away %(count)s mines.",
                count,
                numbers=len(inference.clues),
            )
        values = self._about(clue, mines=inference.mines)
        if "found" in values:
            return ngettext(
                "The %(number)s at %(clue)s needs %(count)s more mine (besides %(found)s) and "
                "touches only %(count)s covered cell, so %(mines)s is a mine.",
                "The %(number)s at %(clue)s needs %(count)s more mines (besides %(found)s) and "
                "touches only %(count)s covered cells, so %(mines)s are mines.",
                count,
                **values,
            )
        return ngettext(
            "The %(number)s at %(clue)s touches only %(count)s covered cell, "
            "so %(mines)s is a mine.",
            "The %(number)s at %(clue)s touches only %(count)s covered cells, "
            "so %(mines)s are mines.",
            count,
            **values,
        )

    def _left_no_room(self, inference: Inference) -> Phrase:
        return ngettext(
            "With %(safe)s safe, the %(number)s at %(clue)s has only %(count)s cell left for "
            "what it needs, so %(mines)s is a mine.",
            "With %(safe)s safe, the %(number)s at %(clue)s has only %(count)s cells left for "
            "what it needs, so %(mines)s are mines.",
            len(inference.mines),
            **self._about(inference.clues[0], safe=inference.premises, mines=inference.mines),
        )

    def _satisfied_clue(self, inference: Inference) -> Phrase:
        values = self._about(inference.clues[0], inference.premises, safe=inference.safe)
        count = len(inference.safe)
        if values["number"] == 0:
            return ngettext(
                "The blank cell at %(clue)s touches no mines, so %(safe)s is safe.",
                "The blank cell at %(clue)s touches no mines, so %(safe)s are safe.",
                count,
                **values,
            )
        if values["number"] == 1:
            return ngettext(
                "The 1 at %(clue)s already has its mine, at %(found)s, so %(safe)s is safe.",
                "The 1 at %(clue)s already has its mine, at %(found)s, so %(safe)s are safe.",
                count,
                **values,
            )
        return ngettext(
            "The %(number)s at %(clue)s already has its mines, at %(found)s, so %(safe)s is safe.",
            "The %(number)s at %(clue)s already has its mines, at %(found)s, so %(safe)s are safe.",
            count,
            **values,
        )

    def _overflow(self, inference: Inference) -> Iterator[Phrase]:
        high, low = inference.clues
        shared = self._cells(set(high.cells) & set(low.cells))
        yield self._needs(low, inference.premises)
        most = low.need - len(inference.premises)
        yield _("That leaves room for at most %(most)s in %(cells)s.", most=most, cells=shared)
        yield self._needs(high)
        yield ngettext(
            "It has only %(count)s other covered cell, so %(mines)s is a mine.",
            "It has only %(count)s other covered cells, so %(mines)s are mines.",
            len(inference.mines),
            mines=self._cells(inference.mines),
        )

    def _filled_by_others(self, inference: Inference) -> Iterator[Phrase]:
        *highs, low = inference.clues
        for high in highs:
            yield from self._forced_into(low, high)
        yield self._needs(low, inference.premises)
        yield ngettext(
            "It touches those cells too, so it has none left for anywhere else: %(safe)s is safe.",
            "It touches those cells too, so it has none left for anywhere else: %(safe)s are safe.",
            len(inference.safe),
            safe=self._cells(inference.safe),
        )

    def _forced_into(self, low: Clue, high: Clue) -> Iterator[Phrase]:
        shared = set(high.cells) & set(low.cells)
        own = set(high.cells) - shared
        values = self._about(high, shared=shared)
        if own:
            yield self._needs(high)
            yield ngettext(
                "At most %(most)s can be at %(own)s, so at least %(least)s must be at %(shared)s.",
                "At most %(most)s can be at %(own)s, so at least %(least)s must be among "
                "%(shared)s.",
                len(shared),
                **values,
                own=self._cells(own),
                most=len(own),
                least=high.need - len(own),
            )
        elif len(shared) == 1:
            yield self._needs(high)
            yield _("That can only be at %(shared)s.", **values)
        elif "found" in values:
            yield ngettext(
                "The %(number)s at %(clue)s needs %(count)s more mine (besides %(found)s) among "
                "%(shared)s.",
                "The %(number)s at %(clue)s needs %(count)s more mines (besides %(found)s) among "
                "%(shared)s.",
                high.need,
                **values,
            )
        else:
            yield ngettext(
                "The %(number)s at %(clue)s needs %(count)s mine among %(shared)s.",
                "The %(number)s at %(clue)s needs %(count)s mines among %(shared)s.",
                high.need,
                **values,
            )

    def _needs(self, clue: Clue, proven: Collection[int] = ()) -> Phrase:
        values, count = self._about(clue, proven), clue.need - len(proven)
        if "found" in values:
            return ngettext(
                "The %(number)s at %(clue)s needs %(count)s more mine (besides %(found)s).",
                "The %(number)s at %(clue)s needs %(count)s more mines (besides %(found)s).",
                count,
                **values,
            )
        return ngettext(
            "The %(number)s at %(clue)s needs %(count)s mine.",
            "The %(number)s at %(clue)s needs %(count)s mines.",
            count,
            **values,
        )

    def _total(self, inference: Inference, target: int) -> Iterator[Phrase]:
        yield from self._mines_on_the_board(inference)
        if len(inference.clues) == 1:
            yield ngettext(
                "The %(number)s at %(clue)s needs it.",
                "The %(number)s at %(clue)s needs them all.",
                self._mines_left(inference),
                **self._about(inference.clues[0]),
            )
        elif inference.clues:
            yield _(
                "Together, %(numbers)s need them all, and share no undecided cell.",
                numbers=self._numbers(inference),
            )
        cell = self._position.grid.point(target)
        if len(inference.safe) == 1:
            yield _("So the one other covered cell, %(cell)s, is safe.", cell=cell)
        else:
            yield _("So all other covered cells are safe, including %(cell)s.", cell=cell)

    def _supposition(self, inference: Inference) -> Iterator[Phrase]:
        cell = self._cells(inference.settled)
        if inference.safe:
            yield _("Suppose that %(cell)s were a mine.", cell=cell)
        else:
            yield _("Suppose that %(cell)s were safe.", cell=cell)
        for link in inference.links:
            yield self._short_of_mines(link) if link.wants_mines else self._full_of_mines(link)
        if inference.safe:
            yield _("So %(cell)s is safe.", cell=cell)
        else:
            yield _("So %(cell)s is a mine.", cell=cell)

    def _short_of_mines(self, link: Link) -> Phrase:
        if link.cells:
            return ngettext(
                "Then the %(number)s at %(clue)s would need a mine at %(cells)s.",
                "Then the %(number)s at %(clue)s would need mines at %(cells)s.",
                len(link.cells),
                **self._about(link.clue, cells=link.cells),
            )
        number = Number.at(link.clue.cell, self._position)
        return ngettext(
            "But then the %(count)s at %(clue)s would have no room for its mine.",
            "But then the %(count)s at %(clue)s would have no room for all its mines.",
            number.number,
            clue=number.clue,
        )

    def _full_of_mines(self, link: Link) -> Phrase:
        count = len(link.causes) + len(hits_around(link.clue, self._position))
        if link.cells and not count:
            return _(
                "The blank cell at %(clue)s touches no mines, making %(cells)s safe.",
                **self._about(link.clue, cells=link.cells),
            )
        if link.cells:
            return ngettext(
                "Then the %(number)s at %(clue)s would have its mine, at %(found)s, "
                "making %(cells)s safe.",
                "Then the %(number)s at %(clue)s would have its mines, at %(found)s, "
                "making %(cells)s safe.",
                count,
                **self._about(link.clue, link.causes, cells=link.cells),
            )
        return ngettext(
            "But then the %(number)s at %(clue)s would touch %(count)s mine, at %(found)s.",
            "But then the %(number)s at %(clue)s would touch %(count)s mines, at %(found)s.",
            count,
            **self._about(link.clue, link.causes),
        )

    def _every_placement(self, inference: Inference) -> Iterator[Phrase]:
        cell = self._cells(inference.settled)
        if inference.kind.uses_total:
            yield from self._mines_on_the_board(inference)
        if not inference.clues:
            yield _("That takes every covered cell that is left, so %(cell)s is a mine.", cell=cell)
            return
        numbers = self._numbers(inference)
        if inference.kind.uses_total:
            yield ngettext(
                "Try every way to place it that fits %(numbers)s.",
                "Try every way to place them that fits %(numbers)s.",
                self._mines_left(inference),
                numbers=numbers,
            )
        else:
            yield _("Try every way to satisfy %(numbers)s together.", numbers=numbers)
        if inference.safe:
            yield _("None puts a mine at %(cell)s, so it is safe.", cell=cell)
        else:
            yield _("Each of them puts a mine at %(cell)s.", cell=cell)

    def _mines_on_the_board(self, inference: Inference) -> Iterator[Phrase]:
        total, left = self._position.mine_count, self._mines_left(inference)
        if not left:
            yield ngettext(
                "The board has a total of %(count)s mine, and it is accounted for.",
                "The board has a total of %(count)s mines, and they are all accounted for.",
                total,
            )
            return
        yield ngettext(
            "The board has a total of %(count)s mine.",
            "The board has a total of %(count)s mines.",
            total,
        )
        if left < total:
            yield ngettext(
                "With %(found)s accounted for, %(count)s is left.",
                "With %(found)s accounted for, %(count)s are left.",
                left,
                found=total - left,
            )

    def _mines_left(self, inference: Inference) -> int:
        return self._position.mine_count - self._position.cells.count(HIT) - len(inference.premises)

    def _about(
        self, clue: Clue, proven: Collection[int] = (), **named: Collection[int]
    ) -> dict[str, object]:
        """The values for a sentence on a clue. `found` holds its known mines, if it has any."""
        if found := [*proven, *hits_around(clue, self._position)]:
            named["found"] = found
        lists = {name: self._cells(cells) for name, cells in named.items()}
        return {**Number.at(clue.cell, self._position)._asdict(), **lists}

    def _cells(self, cells: Collection[int]) -> object:
        return cell_list(points(cells, self._position))

    def _numbers(self, inference: Inference) -> object:
        return number_list(Number.at(clue.cell, self._position) for clue in inference.clues)
