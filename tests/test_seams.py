"""The core names no feature app, and no feature app writes a game's version.

import-linter sees only imports. These tests read the templates and the strings in the code. A
feature app is any installed app inside `games`, so a new one is covered without being listed.
"""

import ast
import re
from functools import cache
from pathlib import Path

import pytest
from django.apps import apps
from django.template import engines
from django.template.base import Lexer, TokenType
from django.template.loader import get_template
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from minesweeper_site import urls
from minesweeper_site.common import slots
from tests.servers import ROOT
from tests.visitors import HTMX

APPS = [app for app in apps.get_app_configs() if app.name.startswith("games.")]
LABELS = {app.label for app in APPS}
TEMPLATES = ROOT / "templates"
# These put the site together.
MAY_NAME_APPS = {ROOT / "minesweeper_site/settings.py", ROOT / "minesweeper_site/urls.py"}

_TAKES_A_ROUTE = {"reverse", "reverse_lazy", "redirect", "resolve_url", "go_to"}
_WRITES = {"update", "create", "get_or_create", "update_or_create"}
_MAKES_A_GAME = {"Game", "create_game", "unsaved_game"}


def is_apps_module(name):
    return any(f"{name}.".startswith(f"{app.name}.") for app in APPS)


def routes_in(patterns, prefix=""):
    """Each route's full name, and whether an app has its view."""
    for each in patterns:
        if isinstance(each, URLResolver):
            namespace = f"{each.namespace}:" if each.namespace else ""
            yield from routes_in(each.url_patterns, prefix + namespace)
        elif each.name:
            owner = getattr(each.callback, "model_admin", each.callback)
            yield prefix + each.name, is_apps_module(owner.__module__)


@cache
def apps_routes():
    return {name for name, is_apps in routes_in(get_resolver().url_patterns) if is_apps}


def is_apps_place(text):
    """Whether a string is an app's label, or one of its templates, modules, models or addresses."""
    if text.startswith("/"):
        try:
            return is_apps_module(resolve(text.partition("?")[0]).func.__module__)
        except Resolver404:
            return False
    return bool(re.fullmatch(rf"(games[./]|admin/)?({'|'.join(LABELS)})([./]\S*)?", text))


def apps_named_in_template(source):
    libraries = engines["django"].engine.libraries
    found = []
    for token in Lexer(source).tokenize():
        if token.token_type is TokenType.TEXT:
            addresses = re.findall(r'(?:href|action|hx-get|hx-post)="(/[^"]*)', token.contents)
            found += filter(is_apps_place, addresses)
        elif token.token_type is not TokenType.COMMENT:
            tag, *words = token.contents.split()
            strings = [text for _, text in re.findall(r"""(["'])(.*?)\1""", token.contents)]
            if tag == "load":
                found += [name for name in words if is_apps_module(libraries.get(name, ""))]
            elif tag == "url":
                found += [name for name in strings[:1] if name in apps_routes()]
            elif tag not in ("translate", "blocktranslate", "icon", "slot"):
                found += [word for text in strings for word in text.split() if is_apps_place(word)]
                found += LABELS.intersection(re.findall(r"\bperms\.(\w+)", token.contents))
    return found


def name_called(call):
    return ast.unparse(call.func).rpartition(".")[2]


def strings_in(nodes):
    return [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]


def apps_named_in_code(source):
    nodes = list(ast.walk(ast.parse(source)))
    # A key is no folder, and may be a word such as the admin's "classes".
    keys = {key for node in nodes if isinstance(node, ast.Dict) for key in node.keys}
    found = list(filter(is_apps_place, strings_in(node for node in nodes if node not in keys)))
    for node in nodes:
        if isinstance(node, ast.Call) and name_called(node) in _TAKES_A_ROUTE:
            found += apps_routes().intersection(strings_in(node.args)).difference(found)
    return found


def is_version_write(node):
    if isinstance(node, ast.Attribute):
        return node.attr == "version" and isinstance(node.ctx, ast.Store)
    if isinstance(node, ast.Call) and name_called(node) in _WRITES | _MAKES_A_GAME:
        keywords = [keyword.arg for keyword in node.keywords]
        values = [part for keyword in node.keywords for part in ast.walk(keyword.value)]
        return "version" in keywords + strings_in(values)
    if isinstance(node, ast.Call):
        return name_called(node) == "F" and strings_in(node.args) == ["version"]
    return any(re.search(r"(?is)update\W+games_game\b.*version", s) for s in strings_in([node]))


def versions_written(source, own_models=()):
    """An app's own model may have a version too. Its name tells those writes from a game's."""
    own = {"self", *own_models, *(f"{name}s" for name in own_models)}

    def search(node):
        if not is_version_write(node):
            for child in ast.iter_child_nodes(node):
                yield from search(child)
            return
        code = ast.unparse(node)
        written = code.split(".")[-2] if isinstance(node, ast.Attribute) else code.split(".")[0]
        if written.lower() not in own:
            yield f"line {node.lineno}: {code}"

    return list(search(ast.parse(source)))


def code_in(folder):
    """Without migrations, which cannot be edited once they are released."""
    return [path for path in Path(folder).rglob("*.py") if path.parent.name != "migrations"]


def core_templates():
    paths = [path for path in TEMPLATES.rglob("*") if path.is_file()]
    return [path for path in paths if not is_apps_place(path.relative_to(TEMPLATES).as_posix())]


def faults_in(paths, check):
    assert paths
    return {str(p.relative_to(ROOT)): found for p in paths if (found := check(p.read_text()))}


def test_no_template_of_the_core_names_an_app():
    assert faults_in(core_templates(), apps_named_in_template) == {}


def test_no_code_of_the_core_names_an_app():
    everything = {*code_in(ROOT / "games"), *code_in(ROOT / "minesweeper_site")}
    core = everything.difference(MAY_NAME_APPS, *(code_in(app.path) for app in APPS))
    assert faults_in(core, apps_named_in_code) == {}


@pytest.mark.parametrize("app", APPS, ids=lambda app: app.label)
def test_no_app_writes_a_games_version(app):
    own = [model._meta.model_name for model in app.get_models() if hasattr(model, "version")]
    assert faults_in(code_in(app.path), lambda source: versions_written(source, own)) == {}


@pytest.mark.parametrize(
    "planted",
    [
        "{% load i18n training %}",
        "{% load races_of from rooms %}",
        '{% include "rooms/partials/together.html" with wide=True %}',
        '{% extends "uploads/uploads.html" %}',
        """<a href="{% url 'lesson' slug %}">""",
        '{% url "admin:rooms_room_changelist" as address %}',
        '<a href="/puzzles/?theme=1-1">',
        '{% if app.app_label in "games rooms" %}',
        "{% if perms.rooms.view_room %}",
    ],
)
def test_an_app_planted_in_a_template_is_caught(planted):
    assert len(apps_named_in_template("{% load icons %}{% url 'home' %}" + planted)) == 1


@pytest.mark.parametrize(
    "planted",
    [
        'reverse("uploads")',
        'go_to(request, "next_puzzle")',
        'redirect("/learn/")',
        'render(request, "training/puzzles.html")',
        'folders = ("games", "rooms")',
        'apps.get_model("rooms.Room")',
        'import_module("games.uploads.services")',
    ],
)
def test_an_app_planted_in_code_is_caught(planted):
    assert len(apps_named_in_code(f'reverse("home"); {planted}')) == 1


@pytest.mark.parametrize(
    "planted",
    [
        "game.version += 1",
        "room.game.version = 7",
        'Game.objects.filter(pk=1).update(version=F("version") + 1)',
        'games.update(**{"version": 7})',
        'NEXT = F("version") + 1',
        "Game(version=7)",
        'cursor.execute("UPDATE games_game SET version = 7")',
    ],
)
def test_a_planted_write_of_a_version_is_caught(planted):
    allowed = 'room.version += 1; rooms.update(version=F("version") + 1); seen = game.version'
    assert len(versions_written(f"{allowed}; {planted}", ["room"])) == 1


# Slots


def test_every_filled_slot_is_on_a_page_and_every_part_exists():
    paths = [
        *TEMPLATES.rglob("*.html"),
        *code_in(ROOT / "minesweeper_site"),
        *code_in(ROOT / "games"),
    ]
    source = "".join(path.read_text() for path in paths)
    assert set(slots.SLOTS) <= set(re.findall(r'(?:{% slot |slots\.texts\()"(.+?)"', source))
    for parts in slots.SLOTS.values():
        for part in parts:
            get_template(part.template_name)


def test_a_slots_parts_come_in_order_and_keep_their_variables_to_themselves(monkeypatch, settings):
    sources = {
        "late": "{{ page }}{{ own }}",
        "early": "{% firstof 'x' as own %}<b>{{ given }}</b>",
        "last": "!",
    }
    options = {
        "loaders": [("django.template.loaders.locmem.Loader", sources)],
        "builtins": [slots.__name__],
    }
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "APP_DIRS": False, "OPTIONS": options}]
    monkeypatch.setattr(slots, "SLOTS", {})
    slots.fill("here", "late")
    slots.fill("here", "last")
    slots.fill("here", "early", order=-1)
    page = engines["django"].from_string('{% slot "here" given="a" %}{{ own }}{{ given }}')
    assert page.render({"page": "<"}) == "<b>a</b>&lt;!"


@pytest.fixture
def core_alone(monkeypatch, settings):
    class CoreUrls:
        urlpatterns = [
            each
            for each in urls.urlpatterns
            if not is_apps_module(getattr(getattr(each, "urlconf_module", None), "__name__", ""))
        ]

    monkeypatch.setattr(slots, "SLOTS", {})
    settings.ROOT_URLCONF = CoreUrls


def test_the_cores_pages_work_with_empty_slots_and_no_routes_of_apps(core_alone, staff, member):
    assert staff.get("/learn/").status_code == 404
    playing, lost = staff.started(), staff.started().lose()
    assert playing.post("hint/", HTMX).status_code == 200
    pages = ["/", "/games/", "/games/new/", "/games/history/", "/games/import/", "/players/staff/"]
    pages += ["/admin/", playing.url]
    pages += [lost.url + route for route in ("", "loss/", "replay/", "delete/")]
    for url in pages:
        staff.text(url)
    assert "rooms" not in member.text("/accounts/delete/")
    assert "Play with others" not in staff.text("/help/")


def test_each_app_adds_what_it_lets_guests_do(settings, monkeypatch, guest):
    settings.GUESTS_MAY_PLAY = False
    needed = "On this site you need an account to play."
    assert guest.post("/games/new/").text.startswith(f"{needed} Guests can join rooms.")
    assert f"{needed} Guests can join rooms." in guest.text("/accounts/login/")
    monkeypatch.setattr(slots, "SLOTS", {})
    assert guest.post("/games/new/").text == needed
