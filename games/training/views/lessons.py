from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe

from games.drawing.lighting import Lighting, Role
from games.drawing.proofs import drawn_explanation
from games.engine.moves import Action, Move
from games.engine.position import NUMBERS, Position
from games.players import Player
from games.training.course import LESSONS, Lesson, lesson_after
from games.training.exercises import Exercise, Outcome
from games.training.selectors import finished_lessons, part_to_resume
from games.training.services import lessons
from games.training.views.common import board_page, clicked_cell, typed_moves
from games.views.common import keeps_guest, player_of, private
from minesweeper_site.common.refusals import NotFoundError
from minesweeper_site.common.responses import is_htmx


@private
@require_safe
def course(request: HttpRequest) -> HttpResponse:
    finished = finished_lessons(player_of(request))
    upcoming = next((lesson for slug, lesson in LESSONS.items() if slug not in finished), None)
    context = {"lessons": LESSONS.values(), "finished": finished, "upcoming": upcoming}
    return render(request, "training/course.html", context)


@private
@require_http_methods(["GET", "HEAD", "POST"])
@ensure_csrf_cookie
@keeps_guest
def lesson(request: HttpRequest, slug: str) -> HttpResponse:
    player = player_of(request)
    lesson, part = _find(request, player, slug)
    exercise = lesson.exercises[part - 1]
    position = exercise.position(_progress(request, exercise))
    parts_left: list[int] = []
    if request.method != "POST":
        outcome = Outcome(position.cells)
    elif "hint" in request.POST:
        outcome = lessons.give_hint(player, exercise, position)
    else:
        outcome, parts_left = lessons.play(player, lesson, part, position, _move(request, position))
    if request.method == "POST" and not outcome.why and is_htmx(request):
        return HttpResponse(status=204)  # what was said of the move before it stays
    why = outcome.why and drawn_explanation(outcome.why)
    lit = why.lighting if why else Lighting(position.grid)
    return board_page(
        request,
        "training/lesson.html",
        exercise.position(outcome.cells),
        lit.over(Role.CLUE, exercise.cells_drawn("o")),
        lesson=lesson,
        part=part,
        exercise=exercise,
        outcome=outcome,
        why=why,
        is_done=outcome.is_done,
        progress=_signer(exercise).sign(outcome.cells),
        parts_left=parts_left,
        following=lesson_after(lesson),
    )


def _find(request: HttpRequest, player: Player, slug: str) -> tuple[Lesson, int]:
    lesson, part = LESSONS.get(slug), request.GET.get("part")
    if lesson is None or part not in (None, *map(str, lesson.parts)):
        raise NotFoundError(_("There is no such lesson."))
    return lesson, int(part) if part else part_to_resume(player, lesson)


def _signer(exercise: Exercise) -> Signer:
    """The page holds the lesson's progress. Signing it stops forgery and reuse on another board."""
    return Signer(salt=f"lesson {exercise.drawing}")


def _progress(request: HttpRequest, exercise: Exercise) -> str:
    try:
        return _signer(exercise).unsign(request.POST.get("cells", ""))
    except BadSignature:
        return ""  # the board begins again


def _move(request: HttpRequest, position: Position) -> Move:
    if (cell := clicked_cell(request, position.grid)) is None:
        return typed_moves(request, position.grid)[0]
    on_covered = Action.SET if request.POST.get("mode") == "mark" else Action.REVEAL
    action = Action.CHORD if position.cells[cell] in NUMBERS else on_covered
    return Move(position.grid.point(cell), action)
