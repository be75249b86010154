"""Choosing keys: what the server accepts and keeps, and what pages then say."""

import json
import re
from html import unescape

import pytest
from django.core import signing

from minesweeper_site.accounts.keymap import ACTIONS, keymap_with
from minesweeper_site.accounts.models import User
from tests.visitors import Visitor

USUAL = {"theme": "system", "cell_size": "auto", "hold_ms": 350}


def bind(visitor, **keys):
    fields = {f"key_{action}": text for action, text in keys.items()}
    return visitor.post("/preferences/", USUAL | fields)


def keys_of(visitor, action):
    actions = json.loads(unescape(re.search(r'data-keys="(.*?)"', visitor.text("/"))[1]))
    return [key for key, name in actions.items() if name == action]


def field(response, action):
    tag = re.search(rf'<input[^>]* name="key_{action}"[^>]*>', response.text)[0]
    return "".join(re.findall(r' value="(.*?)"', tag))


def test_the_defaults_can_be_sent_as_the_page_shows_them_and_are_not_stored(member):
    page = member.get("/preferences/")
    assert bind(member, **{name: field(page, name) for name in ACTIONS}).status_code == 302
    assert keys_of(member, "mark") == ["M", "F"]
    assert User.objects.get().preferences["keys"] == {}


@pytest.mark.parametrize(
    ("typed", "keys"),
    [
        ("x X", ["X"]),
        (" shift+x  BACKSPACE ", ["Shift+X", "Backspace"]),
        ("Shift + PgUp", ["Shift+PageUp"]),
        ("+ ,", ["+", ","]),
        ("é ß", ["É", "ß"]),
        ('< "', ["<", '"']),
        ("", []),
    ],
)
def test_keys_are_read_as_people_type_them(guest, typed, keys):
    assert bind(guest, mark=typed).status_code == 302
    assert keys_of(guest, "mark") == keys


def test_keys_can_be_typed_by_their_names_in_the_players_language(guest):
    guest.post("/preferences/language/", {"language": "es"})
    bind(guest, mark="Mayús+Espacio ←", left="")
    assert keys_of(guest, "mark") == ["Shift+Space", "ArrowLeft"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        *[(key, "cannot be used") for key in ("Tab", "Escape", "Shift", "F5", "xy", "\u200b")],
        ("Shift+Shift+X", "cannot be used"),
        *[(key, "left to the browser") for key in ("Ctrl+W", "alt+x", "Cmd+Home")],
        ("ж", "on an English keyboard"),
        ("Shift+1", "without Shift"),
        ("x y z", "one key, two keys, or none"),
    ],
)
def test_a_key_that_cannot_work_is_refused(guest, typed, reason):
    reply = bind(guest, mark=typed)
    assert (reply.status_code, reason in reply.text) == (400, True)
    assert keys_of(guest, "mark") == ["M", "F"]


def test_a_conflict_is_named_and_loses_nothing(guest):
    bind(guest, mark="X")
    reply = bind(guest, left="a", up="w")
    assert reply.status_code == 400
    assert "Move left: A already does this: Say what is around this cell." in reply.text
    assert [field(reply, name) for name in ("left", "up", "mark")] == ["a", "w", "X"]
    assert keys_of(guest, "around") == ["A"]


def test_two_actions_can_swap_their_keys(guest):
    bind(guest, pause="N", ask_next_game="P")
    assert (keys_of(guest, "pause"), keys_of(guest, "ask_next_game")) == (["N"], ["P"])


def test_keys_outlast_a_form_that_does_not_send_them_until_they_are_reset(guest):
    bind(guest, mark="X")
    assert guest.post("/preferences/", USUAL).status_code == 302
    assert keys_of(guest, "mark") == ["X"]
    guest.post("/preferences/", USUAL | {"key_mark": "Tab", "reset_keys": ""})
    assert keys_of(guest, "mark") == ["M", "F"]


def test_a_guests_keys_go_into_their_account(guest):
    bind(guest, mark="X")
    guest.sign_up("member")
    elsewhere = Visitor()
    elsewhere.sign_in("member")
    assert keys_of(elsewhere, "mark") == ["X"]


@pytest.mark.parametrize("stored", [{"theme": "dark"}, {"keys": {"unknown": ["M"]}}])
def test_another_versions_cookie_has_the_default_keys(guest, stored):
    guest.cookies["preferences"] = signing.dumps(stored, salt="preferences")
    assert keys_of(guest, "mark") == ["M", "F"]


def test_the_longest_choice_fits_in_a_cookie(guest):
    signs = iter(map(chr, range(0x2200, 0x2300)))
    reply = bind(guest, **{name: f"{next(signs)} {next(signs)}" for name in ACTIONS})
    assert len(reply.cookies["preferences"].output()) < 4096


def test_pages_name_the_players_own_keys(guest):
    bind(guest, mark="X", list_keys="K", type="Y", hint="<", pause="", left="Q")
    game, help_page = guest.new().page, guest.text("/help/")
    for text in ("<kbd>K</kbd> lists the keys", "X marks", "Q moves left", 'shortcuts="&lt;"'):
        assert text in game
    assert "Press <kbd>Y</kbd>" in help_page
    for page in (game, help_page):
        assert "<dt><kbd>&lt;</kbd></dt>" in page
        assert not re.search(r"<kbd>[MF?TP]</kbd>|Pause, or go on", page)


def test_no_key_has_two_actions_by_default():
    keys = [key for each in keymap_with({}).values() for key in each]
    assert len(keys) == len(set(keys))
