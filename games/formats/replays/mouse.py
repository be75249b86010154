"""Turns button presses and releases into moves, by the rules of the Windows game."""

from games.engine.minefield import Minefield
from games.engine.moves import Action, Move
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
        state = self._field.cell(self._field.grid.index(event.cell)) if event.cell else COVERED
        kind = event.kind
        if kind in ("l", "r", "m"):  # EVF's name for a press or a release, whichever is due
            kind += "r" if kind in self._down else "c"
        if kind == "rc" and event.cell and self._down.isdisjoint("lr"):
            is_revealed = state not in UNREVEALED
            self._wasted = Move(event.cell, Action.MARK) if is_revealed else None
        elif kind in ("lc", "sc", "cc"):
            self._wasted = None
        action = self._action(kind, state)
        if kind == "rr" and self._wasted:
            move, self._wasted = self._wasted, None
            return move
        return Move(event.cell, action) if action and event.cell else None

    def _action(self, kind: str, state: str) -> Action | None:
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
                return self._press_right(state)
            case "lr":
                return self._release_left(state)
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

    def _release_left(self, state: str) -> Action | None:
        if "l" not in self._down:
            return None
        self._down.remove("l")
        if "r" in self._down:
            return Action.CHORD
        if self._left_does and self._click_chords and state not in UNREVEALED:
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
