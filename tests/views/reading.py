"""What a page says and what the database holds, free of markup and storage details."""

import re
from html import unescape

from django.apps import apps
from django.utils.html import strip_tags


def words(html):
    """The text of a page or a response, on one line."""
    html = getattr(html, "text", html)
    html = re.sub(r"<script.*?</script>", "", html, flags=re.DOTALL)
    # As a screen reader has it, which gets a cell's coordinates in place of its letter.
    html = re.sub(r'<b aria-hidden="true">\w</b><span class="unseen">(.*?)</span>', r"\1", html)
    html = re.sub(r'<span class="point[^>]*>(.*?)</span>', r"\1", html)
    spaced = re.sub(r"<(?!/?(?:a|b)\b)[^>]*>", " ", html)
    return " ".join(unescape(strip_tags(spaced)).split())


def state(response):
    """The figures that a game's page or patch hands to the script, such as `version`."""
    tag = re.search(r'<[^>]* id="game"[^>]*>', response.text)[0]
    return {name: unescape(value) for name, value in re.findall(r'data-([\w-]+)="([^"]*)"', tag)}


def table_rows(html):
    """The words of each table row that begins with a rank and a name."""
    found = [words(row) for row in re.findall(r"<tr\b.*?</tr>", html, re.DOTALL)]
    return [row for row in found if re.match(r"\d+ [a-zA-Z]", row)]


def ranked_names(html):
    return [row.split()[1] for row in table_rows(html)]


def game_ids(html):
    """The games that a page links to, in order."""
    return list(dict.fromkeys(re.findall(r"/games/([a-z0-9]{14})/", html)))


def everything_stored():
    """Every row of the site's own, but for the counters behind rate limits, and presence."""
    return {
        model.__name__: list(model.objects.order_by("pk").values())
        for label in ("games", "rooms", "training", "uploads", "accounts", "sessions")
        for model in apps.get_app_config(label).get_models()
        if model.__name__ != "Presence"
    }
