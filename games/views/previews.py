from hashlib import sha256

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils import translation
from django.utils.cache import get_conditional_response
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.previews import cards, pictures
from games.previews.base import previewers
from minesweeper_site.common.refusals import NotFoundError

# Short, because a shared cache keeps a picture this long after its subject has been hidden.
SECONDS_FRESH = 300


@require_safe
def picture(request: HttpRequest, kind: str, key: str) -> HttpResponseBase:
    """Serve a link preview. It depends only on its URL, so shared caches may keep it."""
    previewer = previewers().get(kind)
    with translation.override(cards.language_for_pictures(request.GET.get("language"))):
        if previewer is None or (card := previewer.card(key)) is None:
            raise NotFoundError(_("There is no page at this address."))
        png = pictures.picture_of(card)
    if png is None:
        headers = {"Cache-Control": "no-store"}
        return HttpResponse(pictures.fallback_picture(), "image/png", headers=headers)
    etag = f'"{sha256(png).hexdigest()[:20]}"'
    headers = {"Cache-Control": f"public, max-age={SECONDS_FRESH}", "ETag": etag}
    response = HttpResponse(png, "image/png", headers=headers)
    return get_conditional_response(request, etag, response=response) or response
