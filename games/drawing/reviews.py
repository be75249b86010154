"""A stored review and a replay's frames, as the replay page shows them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.drawing.cells import STATES
from games.drawing.charts import Chart
from games.drawing.markup import cell_id
from games.drawing.overlays import whole_percent
from games.drawing.proofs import explanation_as_json
from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.engine.replay import Hesitation
from games.models import StoredReview
from games.selectors.replay import Frame
from games.solver.explanations import Explanation
from games.solver.verdicts import Loss, Verdict
from games.solver.wording.losses import explain_loss
from games.solver.wording.mistakes import judged_move
from games.translation import translate
from minesweeper_site.common.refusals import NotFoundError

_SHORT_GAME_MS = 30_000
_VERDICTS = {
    Verdict.FIRST: _("First reveal"),
    Verdict.SAFE: pgettext_lazy("verdict", "Safe"),
    Verdict.FORCED_GUESS: _("Forced guess"),
    Verdict.NEEDLESS_GUESS: _("Needless guess"),
    Verdict.BLUNDER: _("Blunder"),
    Verdict.UNKNOWN: _("Too complex to judge"),
}
_MOVES = {
    Action.REVEAL: _("Reveal %(cell)s"),
    Action.MARK: _("Mark %(cell)s"),
    Action.CHORD: _("Chord %(cell)s"),
    Action.QUESTION: _("Question mark %(cell)s"),
    Action.SET: _("Mark %(cell)s"),
    Action.CLEAR: _("Unmark %(cell)s"),
}


def needs_explaining(move: dict[str, Any]) -> bool:
    """For one of a review's moves."""
    return move["hit"] or move["verdict"] not in (Verdict.FIRST, Verdict.SAFE)


def review_as_json(review: StoredReview, explained: dict[int, Explanation]) -> dict[str, Any]:
    def with_why(move: dict[str, Any]) -> dict[str, Any]:
        if why := explained.get(move["number"]):
            return move | {"why": explanation_as_json(why)}
        played = Move(Point(move["x"], move["y"]), Action(move["action"]))
        text = judged_move(played, Verdict(move["verdict"]), move["risk"])
        return move | {"why": {"text": translate(text), "steps": []}}

    moves = [with_why(move) if needs_explaining(move) else move for move in review.moves]
    if not review.loss:
        return {"moves": moves, "loss": ""}
    excuse = explained[max(explained)].excuse if explained else None
    return {"moves": moves, "loss": translate(explain_loss(Loss.from_json(review.loss), excuse))}


def review_context(review: StoredReview) -> dict[str, Any]:
    judged = [
        {
            **move,
            "label": _VERDICTS[move["verdict"]],
            "text": _MOVES[move["action"]] % {"cell": Point(move["x"], move["y"])},
        }
        for move in review.moves
    ]
    counts = Counter(move["verdict"] for move in judged)
    return {
        "judged": judged,
        "turning_points": list(filter(needs_explaining, judged)),
        "counts": [
            (name, label, counts[name]) for name, label in _VERDICTS.items() if counts[name]
        ],
        "chart": _risk_chart(review) if any(move["risk"] for move in review.moves) else None,
    }


def _risk_chart(review: StoredReview) -> Chart:
    series = {
        gettext("Lowest on offer, %"): [whole_percent(move["best_risk"]) for move in review.moves],
        gettext("Risk taken, %"): [whole_percent(move["risk"]) for move in review.moves],
    }
    labels = [str(move["number"]) for move in review.moves]
    return Chart(gettext("Risk over the game"), gettext("Move"), labels, series, dots=True)


def pace_context(pace: dict[int, int], hesitations: list[Hesitation]) -> dict[str, Any]:
    places = 1 if max(pace) < _SHORT_GAME_MS else 0
    labels = [f"{moment / 1000:.{places}f}" for moment in pace]
    series = {gettext("3BV solved"): list(pace.values())}
    return {
        "pace": Chart(
            gettext("Pace: 3BV over the seconds"), gettext("Seconds"), labels, series, dots=True
        ),
        "hesitations": [
            {"ms": ms, "number": number, "text": _MOVES[move.action] % {"cell": move.point}}
            for ms, number, move in hesitations
        ],
    }


def frames_as_json(
    frames: Iterable[Frame], judged: list[dict[str, Any]], names: dict[int | None, str]
) -> Iterator[str]:
    """An array for a script element, in pieces. Its words are looked up before the first piece."""
    verdicts = {move["number"]: str(move["label"]) for move in judged}
    explained = {move["number"] for move in judged if needs_explaining(move)}
    texts = {action: str(text) for action, text in _MOVES.items()}

    def as_json(number: int, frame: Frame) -> str:
        entry = {
            "at": frame.at_ms,
            "cell": cell_id(frame.move.point),
            "text": texts[frame.move.action] % {"cell": frame.move.point},
            "verdict": verdicts.get(number, ""),
            "changes": [[index, STATES[cell].name] for index, cell in frame.changes.items()],
        }
        if number in explained:
            entry["hasWhy"] = True
        if frame.author:
            entry["by"] = names.get(frame.author, "")
        return json.dumps(entry).replace("<", r"\u003C")

    def pieces() -> Iterator[str]:
        yield "["
        with suppress(NotFoundError):  # the game was deleted after its page had begun
            for number, frame in enumerate(frames, 1):
                yield ("," if number > 1 else "") + as_json(number, frame)
        yield "]"

    return pieces()
