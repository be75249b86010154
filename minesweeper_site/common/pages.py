"""What every view of a form has in common."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext as _

from minesweeper_site.common.refusals import RefusedError

V = TypeVar("V", bound=Callable[..., HttpResponse])


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data. Unlike `request.POST or None`, an empty POST still binds the form."""
    return request.POST if request.method == "POST" else None


def accepts_files(most_bytes: int) -> Callable[[V], V]:
    """Let a view's multipart forms be this large. `hosting.bodies` enforces the limit."""

    def mark(view: V) -> V:
        view.most_file_bytes = most_bytes  # type: ignore[attr-defined]
        return view

    return mark


def form_page(request: HttpRequest, template: str, form: BaseForm, **context: Any) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=400 if form.errors else 200)


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The data of a form that has no page of its own to come back to."""
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise RefusedError(
            _("%(field)s: %(error)s") % {"field": form[name].label, "error": errors[0]}
        )
    return form.cleaned_data
