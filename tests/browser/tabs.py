"""One browser tab on the real server, and a look at what that server has stored."""

import re
import sqlite3
from contextlib import closing
from functools import cached_property
from urllib.parse import urlsplit

from django.utils import translation
from playwright.sync_api import expect

from games.engine.grid import Grid
from games.engine.layout import Layout
from tests.boards import A, layout, rows, winning_moves
from tests.hosting.playing import lay_by_hand
from tests.visitors import PASSWORD, cell_states

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SHORT_PHONE = {**PHONE, "viewport": {"width": 390, "height": 664}}
NARROW_PHONE = {**PHONE, "viewport": {"width": 320, "height": 568}}
LANDSCAPE = {**PHONE, "viewport": {"width": 750, "height": 342}}

_FAILURES = ("Failed to load", "htmx:", "Response Status Error", "WebSocket connection")

A_PLUS = "8 1 r"  # reveals 37 cells; 4 4 then shows 1, beside the covered 3 3, 3 4 and 3 5


def points(moves):
    return [tuple(map(int, move.split()[:2])) for move in moves]


def as_chosen(*contents, name="game"):
    """For a file input."""
    return [
        {"name": f"{name} {n}.avf", "mimeType": "application/octet-stream", "buffer": content}
        for n, content in enumerate(contents)
    ]


WINNING_MOVES = winning_moves(layout(A))
WINNING_CELLS = points(WINNING_MOVES)


class Tab:
    def __init__(self, page, server, language="en"):
        self.page, self.server, self.language = page, server, language
        self.errors = []
        self.expected_failures = ()  # the console also reports each refused or broken request
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._hear)

    def _hear(self, message):
        expected = message.text.startswith(_FAILURES)
        expected = expected and any(part in message.text for part in self.expected_failures)
        # The service worker's, if the connection goes while the page is still installing it.
        expected |= "fetching the script" in message.text and "net::" in self.expected_failures
        if message.type == "error" and not expected:
            self.errors.append(message.text)

    @cached_property
    def has_touch(self):
        return self.page.evaluate("navigator.maxTouchPoints") > 0

    def says(self, text, **values):
        """One of the site's messages, in this tab's language."""
        with translation.override(self.language):
            return translation.gettext(text) % values if values else translation.gettext(text)

    def beside(self):
        """A second tab with the same cookies, on the same game."""
        other = Tab(self.page.context.new_page(), self.server, self.language)
        other.errors, other.expected_failures = self.errors, self.expected_failures
        return other.open(self.url)

    def post(self, path, **fields):
        """Set something up with this tab's cookies, but out of its sight."""
        if not self._csrf_token():
            self.page.request.get("/")
        headers = {"X-CSRFToken": self._csrf_token(), "Accept-Language": self.language}
        reply = self.page.request.post(path, form=fields, headers=headers, max_redirects=0)
        assert reply.status == 302, reply.text()
        return reply.headers["location"]

    def _csrf_token(self):
        cookies = {cookie["name"]: cookie["value"] for cookie in self.page.context.cookies()}
        return cookies.get("csrftoken")

    def sign_up(self, name):
        self.post("/accounts/signup/", username=name, password1=PASSWORD, password2=PASSWORD)
        return self

    def prefer(self, **changes):
        defaults = {"theme": "system", "cell_size": "auto", "hold_ms": 350}
        chosen = {**defaults, "click_chords": "on", "coordinates": "on", **changes}
        self.post("/preferences/", **{name: value for name, value in chosen.items() if value})
        return self

    def imported(self, drawing=A, moves="", **fields):
        return self.begin("/games/import/", moves, text="\n".join(rows(drawing)), **fields)

    def new(self, size="small", moves="", **fields):
        return self.begin("/games/new/", moves, size=size, **fields)

    def fair(self, drawing, moves="", start="fair", **fields):
        """A fair game of 8 × 8 whose mines lie as drawn, after `1 8 r` and then these moves."""
        terms = {"size": "square", "side": 8, "mines": drawing.count("*"), "start": start}
        url = self.post("/games/new/", **terms, **fields)
        lay_by_hand(self.server, url, drawing)
        self.post(url + "moves/", moves=f"1 8 r; {moves}")
        return self.open(url)

    def begin(self, path, moves="", **fields):
        url = self.post(path, **fields)
        if moves:
            self.post(url + "moves/", moves=moves)
        return self.open(url)

    def open(self, url):
        self.url = url
        self.page.goto(url)
        return self

    def follow(self, action):
        """Do something that loads a page, and wait until that page has loaded."""
        with self.page.expect_event("load"):
            action()
        if found := re.search(r"/games/\w{14}/", self.page.url):
            self.url = found[0]

    def choose(self, name):
        """Follow the link or button whose name begins so."""
        pattern = re.compile("^" + re.escape(self.says(name)))
        links, buttons = (self.page.get_by_role(role, name=pattern) for role in ("link", "button"))
        control = self.page.locator("main").locator(links.or_(buttons)).first
        # A control that is not in the menu may only be late, and the open menu would cover it.
        items = self.page.locator("#menu").get_by_text(re.compile(r"^\s*" + pattern.pattern[1:]))
        if self.menu_opener.is_visible() and not control.is_visible() and items.count():
            self.open_menu()
        elif urlsplit(self.page.url).path == "/" and not control.is_visible():
            self.page.click("#main-menu > summary")
            control = self.page.locator("#main-menu").locator(links.or_(buttons)).first
        # With scripts, these two load no page.
        if name in ("Pause", "Play") and self.page.locator("#game[data-ready]").count():
            control.click()
            expect(self.page.locator("#resume")).to_be_visible(visible=name == "Pause")
        else:
            self.follow(control.click)

    @property
    def menu_opener(self):
        return self.page.locator("#menu-button, .bar a[href='#menu']").filter(visible=True)

    def open_menu(self):
        if not self.page.locator("#menu").is_visible():
            self.menu_opener.click()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=self.says(name), exact=True)

    def goes_on_in_place(self):
        """Wait until the address is another game's, and take that game for this tab's."""
        expect(self.page).not_to_have_url(re.compile(self.url))
        self.url = urlsplit(self.page.url).path
        return self

    def cell(self, x, y):
        return self.page.locator(f"#c-{x}-{y}")

    def centre(self, x, y):
        box = self.cell(x, y).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def shows(self, x, y, state):
        expect(self.cell(x, y)).to_have_attribute("data-state", state)

    def is_drawn(self):
        """Wait for a whole frame. Some controls come with it, and nobody presses before it."""
        self.page.evaluate("new Promise(go => requestAnimationFrame(() => setTimeout(go)))")
        return self

    def has_status(self, status):
        expect(self.page.locator("#game")).to_have_attribute("data-status", status)

    def is_live(self):
        """Wait until the page's socket follows its game."""
        expect(self.page.locator("#game")).to_have_attribute("data-live", "")
        return self

    def pause_from_elsewhere(self, route="pause/", **fields):
        """A live page then shows the paused screen by itself."""
        self.is_live().post(self.url + route, **fields)
        self.has_status("paused")

    def type_move(self, text):
        closes_again = self.page.locator("#menu-button[aria-expanded=false]").is_visible()
        self.open_menu().page.fill("#typed", text)
        self.page.press("#typed", "Enter")
        if closes_again:  # in one step, because the move's answer may close the menu too
            self.page.evaluate("document.querySelector('.menu-open #menu-button')?.click()")

    def moves_made(self):
        """All that the page has sent. A last move of our own shows that the queue is through."""
        before = self.cell(1, 8).get_attribute("data-state")
        self.type_move("1 8 q")
        self.shows(1, 8, "covered" if before == "question" else "question")
        *moves, last = self.stored_moves
        assert last == "1 8 q"
        return moves

    def equals_server(self):
        on_server = cell_states(self.page.request.get(self.url).text())
        assert on_server
        assert cell_states(self.page.content()) == on_server
        expect(self.page.locator(".pressed, [data-pending]")).to_have_count(0)

    def _query(self, columns, join):
        path = self.server.folder / "data" / "minesweeper.sqlite3"
        sql = f"SELECT {columns} FROM games_game game JOIN {join} WHERE game.public_id = ?"
        with closing(sqlite3.connect(path, timeout=30)) as database:
            return database.execute(sql, [self.url.split("/")[2]]).fetchall()

    @property
    def stored_moves(self):
        moves = self._query("number, x, y, action", "games_move ON game_id = game.id")
        return [f"{x} {y} {action}" for _, x, y, action in sorted(moves)]

    @property
    def moves_in_all_games(self):
        """How many clicks the guest who plays this game has made, in this game or any other."""
        copied = (
            "SELECT count(*) FROM games_move WHERE game_id = own.id AND version = 0"  # practice
        )
        made = self._query(f"own.clicks - ({copied})", "games_game own USING (guest_key)")
        return sum(n for (n,) in made)

    @property
    def games_on_this_board(self):
        return len(self._query("other.id", "games_game other USING (board_id)"))

    @property
    def layout(self):
        ((width, height, bitmap),) = self._query(
            "width, height, bitmap", "games_board board ON board_id = board.id"
        )
        return Layout.unpack(Grid(width, height), bitmap)

    def win(self):
        self.post(self.url + "moves/", moves=";".join(winning_moves(self.layout)))
        return self.open(self.url)
