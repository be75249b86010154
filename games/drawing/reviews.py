"""A stored review and a replay's frames, as the replay page shows them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import compress, islice, starmap
from typing import Any

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from games.drawing.cells import STATES
from games.drawing.charts import Chart
from games.drawing.markup import cell_id
from games.drawing.overlays import whole_percent
from games.drawing.proofs import explanation_as_json
from games.drawing.rulings import promise_of, ruling_notes
from games.engine.grid import Point
from games.engine.moves import Action, Move
from games.engine.replay import Hesitation
from games.models import Game, StoredReview
from games.selectors.replay import Frame
from games.solver.explanations import Explanation
from games.solver.verdicts import Loss, Verdict
from games.solver.wording.losses import explain_loss
from games.solver.wording.mistakes import judged_move
from games.translation import translate
from minesweeper_site.common.refusals import NotFoundError

_FRAMES_AT_A_TIME = 200
_SHORT_GAME_MS = 30_000
_UNREMARKABLE = frozenset({Verdict.FIRST, Verdict.SAFE})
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
    Action.MARK_AROUND: _("Mark around %(cell)s"),
}


def needs_explaining(move: dict[str, Any]) -> bool:
    """Whether a move in a stored review is a turning point: a guess, a mistake or a hit."""
    return move["hit"] or move["verdict"] not in _UNREMARKABLE


def review_as_json(
    game: Game, review: StoredReview, explained: dict[int, Explanation]
) -> dict[str, Any]:
    def with_why(move: dict[str, Any]) -> dict[str, Any]:
        if why := explained.get(move["number"]):
            return move | {"why": explanation_as_json(why)}
        played = Move(Point(move["x"], move["y"]), Action(move["action"]))
        text = judged_move(played, Verdict(move["verdict"]), move["risk"])
        return move | {"why": {"text": translate(text), "steps": []}}

    rulings = dict(game.rulings)
    moves = [with_why(move) if needs_explaining(move) else move for move in review.moves]
    moves = [
        move | {"ruling": rulings[move["number"]]} if move["number"] in rulings else move
        for move in moves
    ]
    if not review.loss:
        return {"moves": moves, "loss": ""}
    last = explained[max(explained)] if explained else None
    if last and game.is_fair:  # only the explanation knows what the board promised
        return {"moves": moves, "loss": translate(last.text)}
    loss = explain_loss(Loss.from_json(review.loss), last.excuse if last else None)
    return {"moves": moves, "loss": translate(loss)}


def move_text(move: Move) -> str:
    return _MOVES[move.action] % {"cell": move.point}


def move_link(number: int, text: str) -> SafeString:
    """Link to the board as it was just before a move. `text` is already escaped."""
    before = number - 1
    return SafeString(
        f'<a href="?move={before}&amp;ahead=on" data-seek="{before}">{number}. {text}</a>'
    )


def _escaped(words: Mapping[Any, StrOrPromise]) -> dict[Any, str]:
    """Translated now, because `escape` would keep a lazy text lazy and redo it at each use."""
    return {key: escape(str(text)) for key, text in words.items()}


def _verdict_rows(moves: list[dict[str, Any]], notes: dict[int, str]) -> list[str]:
    """A table row for each move. They are built in Python because a template loop is too slow."""
    labels, texts = _escaped(_VERDICTS), _escaped(_MOVES)
    hit, percent = format_html(" <small>{}</small>", gettext("mine hit")), cache(whole_percent)

    def row(move: dict[str, Any]) -> str:
        text = texts[move["action"]] % {"cell": Point(move["x"], move["y"])}
        verdict = f'<span class="verdict {move["verdict"]}">{labels[move["verdict"]]}</span>'
        note = notes.get(move["number"])
        ruling = format_html(' <small class="ruling">{}</small>', note) if note else ""
        return (
            f'<tr><th scope="row">{move_link(move["number"], text)}</th>\n'
            f"<td>{verdict}{hit if move['hit'] else ''}{ruling}</td>\n"
            f'<td class="number">{percent(move["risk"])}%</td>\n'
            f'<td class="number">{percent(move["best_risk"])}%</td></tr>\n'
        )

    return list(map(row, moves))


def review_context(game: Game, review: StoredReview) -> dict[str, Any]:
    judged = review.moves
    counts = Counter(move["verdict"] for move in judged)
    rows = _verdict_rows(judged, ruling_notes(game, judged))
    has_risks = any(move["risk"] for move in judged)
    return {
        "judged": judged,
        "judged_rows": SafeString("".join(rows)),
        "turning_point_rows": SafeString("".join(compress(rows, map(needs_explaining, judged)))),
        "counts": [
            (name, label, counts[name]) for name, label in _VERDICTS.items() if counts[name]
        ],
        "chart": _risk_chart(review) if has_risks else None,
        "promise": promise_of(game) if has_risks else "",
    }


def _risk_chart(review: StoredReview) -> Chart:
    percent = cache(whole_percent)
    series = {
        gettext("Lowest on offer, %"): [percent(move["best_risk"]) for move in review.moves],
        gettext("Risk taken, %"): [percent(move["risk"]) for move in review.moves],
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
            (ms, move_link(number, escape(move_text(move)))) for ms, number, move in hesitations
        ],
    }


def frames_as_json(
    frames: Iterable[Frame],
    judged: list[dict[str, Any]],
    notes: dict[int, str],
    names: dict[int | None, str],
) -> Iterator[str]:
    """Stream the frames as a JSON array. Words are translated now, while the language is active."""
    labels = {verdict: str(label) for verdict, label in _VERDICTS.items()}
    verdicts = {move["number"]: labels[move["verdict"]] for move in judged}
    explained = {move["number"] for move in judged if needs_explaining(move)}
    texts = {action: str(text) for action, text in _MOVES.items()}

    def entry_for(number: int, frame: Frame) -> dict[str, Any]:
        entry = {
            "at": frame.at_ms,
            "cell": cell_id(frame.move.point),
            "text": texts[frame.move.action] % {"cell": frame.move.point},
            "verdict": verdicts.get(number, ""),
            "changes": [[index, STATES[cell].name] for index, cell in frame.changes.items()],
        }
        if number in explained:
            entry["hasWhy"] = True
        if number in notes:
            entry["ruling"] = notes[number]
        if frame.author:
            entry["by"] = names.get(frame.author, "")
        return entry

    def pieces() -> Iterator[str]:
        entries, separator = starmap(entry_for, enumerate(frames, 1)), ""
        yield "["
        with suppress(NotFoundError):  # the game was deleted after its page had begun
            while some := list(islice(entries, _FRAMES_AT_A_TIME)):
                text = json.dumps(some, separators=(",", ":"))[1:-1]
                yield separator + text.replace("<", r"\u003C")
                separator = ","
        yield "]"

    return pieces()
