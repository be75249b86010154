"""Turns button presses and releases into moves, by the rules of the Windows game."""

from games.engine.grid import Point
from games.engine.minefield import Minefield
from games.engine.moves import Action, Move, move_at
from games.engine.position import COVERED, MARKED, QUESTION, UNREVEALED
from games.formats.replays.recording import Event, Recording


class Mouse:
    """The left button reveals as it comes up, and the right one marks as it goes down.

    With both down, the first to come up chords, and the other then does nothing.
    """

    def __init__(self, field: Minefield, recording: Recording) -> None:
        self._field = field
        self._question_marks, self._click_chords = recording.question_marks, recording.click_chords
        # Some programs start recording with the first release.
        first = next((event.kind for event in recording.events if event.kind != "pf"), None)
        self._down = {"l"} if first == "lr" else set()
        self._left_does: Action | None = Action.REVEAL
        self._wasted: Move | None = None  # a right click on a number, unless it becomes a chord

    def move_for(self, event: Event) -> Move | None:
        _ms, kind, cell = event
        if kind in ("l", "r", "m"):  # EVF's name for a press or a release, whichever is due
            kind += "r" if kind in self._down else "c"
        if kind in ("lc", "sc", "cc"):
            self._wasted = None
        elif kind == "rc" and cell and self._down.isdisjoint("lr"):
            self._wasted = Move(cell, Action.MARK) if self._is_revealed(cell) else None
        action = self._action(kind, cell)
        if kind == "rr" and self._wasted:
            move, self._wasted = self._wasted, None
            return move
        return move_at(cell.x, cell.y, action) if action and cell else None

    def _state(self, cell: Point | None) -> str:
        return self._field.cell(self._field.grid.index(cell)) if cell else COVERED

    def _is_revealed(self, cell: Point | None) -> bool:
        return self._state(cell) not in UNREVEALED

    def _action(self, kind: str, cell: Point | None) -> Action | None:
        match kind:
            case "lc" | "sc":  # "sc" is a left press with Shift held
                self._down.add("l")
                self._left_does = Action.CHORD if kind == "sc" else Action.REVEAL
            case "cc":  # EVF's name for the second of both buttons
                self._down |= {"l", "r"}
            case "mc":
                self._down.add("m")
            case "mt":
                self._question_marks = not self._question_marks
            case "pf":  # a mark from before the recording began
                return Action.SET
            case "rc":
                return self._press_right(self._state(cell))
            case "lr":
                return self._release_left(cell)
            case "rr":
                return self._release_right()
            case "mr":
                self._down.discard("m")
                return Action.CHORD
        return None

    def _press_right(self, state: str) -> Action | None:
        is_alone = self._down.isdisjoint("lr")
        self._down.add("r")
        if not is_alone:
            return None
        second = Action.QUESTION if self._question_marks else Action.MARK
        return {COVERED: Action.MARK, MARKED: second, QUESTION: Action.CLEAR}.get(state)

    def _release_left(self, cell: Point | None) -> Action | None:
        if "l" not in self._down:
            return None
        self._down.remove("l")
        if "r" in self._down:
            return Action.CHORD
        if self._left_does and self._click_chords and self._is_revealed(cell):
            return Action.CHORD
        return self._left_does

    def _release_right(self) -> Action | None:
        if "r" not in self._down:
            return None
        self._down.remove("r")
        if "l" in self._down:
            self._left_does = None
            return Action.CHORD
        return None
