"""Walks through every page, empty and full. Each yields at its stops.

`stops_at` names the routes that a walk answers for, so that a new page cannot be left out.
"""

from django.test import RequestFactory
from django.utils import translation
from playwright.sync_api import expect

from minesweeper_site.hosting.error_pages import server_error
from tests.admin.pages import BOARDS, GAMES, STATISTICS
from tests.boards import TWO_GUESSES_OTHERWISE, A, T
from tests.browser.rooms import mines, reach_boards, reveal
from tests.browser.tabs import A_PLUS, as_chosen
from tests.replays import files
from tests.replays.takes import LOST, UNFINISHED
from tests.servers import Caller
from tests.uploads.sending import win_in
from tests.visitors import BROWSER, PASSWORD

LONG_NAME = "W" * 30
CLUB_SETTINGS = {
    "MINESWEEPER_SITE_NAME": "W" * 40,
    "MINESWEEPER_SIGNUP": "invite",
    "MINESWEEPER_GUESTS": "rooms",
    "MINESWEEPER_TIME_ZONE": "America/Argentina/Buenos_Aires",
}
_CLUB = """
Announcement.objects.create(text="https://example.org/" + "W" * 80)
print(Invitation.objects.create(note="Tour").path)
"""
ROUTES = {}  # for each tour, the names of the routes that it answers for


def stops_at(*names):
    def note(tour):
        ROUTES[tour] = set(" ".join(names).split())
        return tour

    return note


def _look(tab, *paths):
    for path in paths:
        tab.page.goto(path)
        yield path


@stops_at("home help goodbye offline")
def empty_pages(tab):
    yield from _look(tab, "/", "/help/", "/games/", "/games/history/", "/goodbye/", "/daily/")
    yield from _look(tab, "/leaderboard/?size=expert", "/leaderboard/wins/", "/offline/")
    tab.sign_up("newcomer")
    yield from _look(tab, "/players/newcomer/")


@stops_at(
    "preferences new_game import_game account signup login logout email_change",
    "password_change account_delete password_reset password_reset_done password_reset_confirm",
)
def forms(tab):
    tab.expected_failures = ["400"]
    yield from _look(tab, "/preferences/#keys", "/accounts/login/", "/accounts/reset/")
    yield from _look(tab, "/accounts/reset/sent/", "/accounts/reset/MQ/stale/", "/games/new/")
    tab.page.check("[name=size][value=custom]")
    tab.page.fill("#id_width", "99")
    tab.choose("Start the game")
    yield "a size out of range"
    yield from _look(tab, "/games/import/")
    tab.page.fill("#id_text", "*..\n..")
    tab.choose("Import and play")
    yield "a broken board"
    yield from _look(tab, "/accounts/signup/")
    tab.choose("Sign up")
    yield "an empty sign-up"
    tab.sign_up("form-filler")
    yield from _look(tab, "/accounts/", "/accounts/email/", "/accounts/password/")
    yield from _look(tab, "/accounts/delete/", "/accounts/logout/")
    link = tab.server.command("reset_link", "form-filler").stdout
    tab.page.goto(link[link.index("/accounts/") :].strip())
    yield "a new password"


@stops_at("game load rename delete give_up_many delete_many replay zini_replay print")
def games(tab):
    tab.expected_failures = ["400", "responseError"]
    tab.new("expert")
    yield "a new expert game"
    tab.imported(T, "5 5 r")
    tab.button("Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()
    yield "a hint"
    tab.button("Risks").click()
    expect(tab.page.locator("[data-risk]").first).to_be_visible()
    yield "the risks"
    tab.imported(A, f"{A_PLUS}; 3 3 r; 4 6 m; 1 8 q")
    tab.type_move("9 9 r")
    expect(tab.page.locator("#notice")).to_contain_text("9 9")
    yield "a refused move"
    tab.page.locator("#c-1-1").press("?")
    yield "the keys"
    tab.page.keyboard.press("Escape")
    tab.pause_from_elsewhere("save/", name="W" * 60)
    yield "a saved game"
    yield from _look(tab, "/games/", "/", tab.url + "rename/", tab.url + "delete/")
    yield from _look(tab, f"/games/give-up/?game={tab.url.split('/')[2]}", "/games/delete/?all")
    tab.imported(A, f"{A_PLUS}; 3 4 m; 4 6 m; 3 3 r", rules="classic")
    yield "a lost game"
    yield from _look(tab, tab.url + "replay/", tab.url + "replay/zini/", tab.url + "print/")
    tab.fair(TWO_GUESSES_OTHERWISE, "2 1 r; 8 8 r", start="strict", rules="classic")
    yield "a strict loss after a rescue"
    yield from _look(tab, tab.url + "replay/?move=1&ahead=on", "/", "/?size=evil")


def game_states(tab):
    """The game's screen in each state, and the other boards that a skin draws."""
    tab.page.goto("/")
    yield "the front page"
    tab.imported(T, "5 5 r; 1 1 m; 5 6 m; 9 9 q").button("Hint").click()
    expect(tab.page.locator("#hint")).to_be_visible()
    tab.button("Risks").click()
    expect(tab.page.locator("#risks")).to_be_visible()
    yield "a hint and the risks"
    tab.page.keyboard.press("t")
    yield "the menu"
    tab.page.keyboard.press("Escape")
    tab.page.keyboard.press("n")
    yield "the question before the next game"
    tab.page.keyboard.press("Escape")
    tab.choose("Pause")
    yield "paused"
    tab.imported(A, f"{A_PLUS}; 3 3 m; 3 4 m; 1 6 r", rules="classic")
    yield "lost"
    tab.new("medium", "8 8 r").win()
    yield "won"


@stops_at("challenge daily leaderboard most_wins history profile")
def results(tab):
    tab.sign_up(LONG_NAME)
    tab.new("medium", "8 8 r").win()
    yield "a won game"
    yield from _look(tab, "/", tab.url + "replay/")
    tab.page.goto(tab.post(tab.url + "challenge/"))
    yield "a challenge"
    tab.begin("/daily/").win()
    yield "a won daily board"
    yield from _look(tab, "/daily/", "/leaderboard/?size=medium", "/leaderboard/wins/")
    yield from _look(
        tab, *(f"/leaderboard/?size=medium&by={by}" for by in ("efficiency", "mastery"))
    )
    tab.new("expert", "9 9 r").post(tab.url + "next/")
    yield from _look(tab, "/games/history/", f"/players/{LONG_NAME}/")


@stops_at("rooms new_room room room_board room_screen room_member room_terms room_round")
def rooms(tab):
    tab.expected_failures = ["404"]
    yield from _look(tab, "/rooms/new/", "/rooms/?code=CCCCCC")
    for kind in ("race", "co-op"):
        room = tab.post("/rooms/new/", kind=kind, size="medium")
        tab.post(room + "list/")
        Caller(tab.server).begin(room + "join/", nickname="W" * 20)
        yield from _look(tab, room, room + "screen/")
        tab.post(room + "join/", nickname="Ann")
        yield from _look(tab, room + "players/2/", room + "terms/", room + "board/")
        tab.choose("Start")
        reach_boards(tab)
        reveal(tab, mines(tab)[:1])
        yield f"a round of {kind}"
        yield from _look(tab, room + "screen/")
        for route in ("end/", "start/", "end/"):
            game = tab.post(room + route, back="game")
        yield from _look(tab, game, room, room + "screen/", room + "rounds/1/")
    yield from _look(tab, "/", "/rooms/")


@stops_at("learn lesson puzzle analyse puzzles puzzle_record")
def training(tab):
    tab.expected_failures = ["400"]
    tab.sign_up("learner")
    yield from _look(tab, "/learn/", "/puzzles/", "/analyse/", "/learn/1-2-2-1/")
    tab.cell(2, 2).click()
    expect(tab.page.locator("#coach h2")).to_be_visible()
    yield "a wrong move in a lesson"
    tab.imported(A, f"{A_PLUS}; 3 3 r").button("Why?").click()
    expect(tab.page.locator("#hint")).to_be_visible()
    yield "why a mine was hit"
    tab.win().page.goto(tab.post("/puzzles/next/", source="mine"))
    yield "a puzzle"
    tab.page.locator("#board [data-state=covered]").last.click()
    expect(tab.page.locator("#coach h2")).to_be_visible()
    yield "an answered puzzle"
    yield from _look(tab, "/puzzles/", "/puzzles/record/", "/players/learner/")
    yield from _look(tab, "/analyse/?text=3x2x1%0A1mm%0Ammm", "/analyse/?text=2x2x1%0A4m%0Amm")


@stops_at("uploads delete_uploads")
def uploads(tab):
    tab.sign_up("collector")
    yield from _look(tab, "/replays/")
    wins = [files.avf(win_in(4 + 0.16 * (n % 9), 9 * n)) for n in range(9)]
    others = [files.rmv(LOST), files.rawvf(UNFINISHED, Timestamp=None), wins[0], wins[0][:99]]
    tab.page.set_input_files("#files", as_chosen(*wins, *others, name=LONG_NAME * 2))
    expect(tab.page.locator("#list table")).to_be_visible()
    yield "uploaded replays"
    review = tab.page.locator("#list tbody a").first.get_attribute("href")
    yield from _look(tab, review, "/replays/delete/", "/players/collector/")


def errors(tab):
    tab.expected_failures = ["400", "403", "404", "429"]
    yield from _look(tab, "/nowhere/")
    tab.page.goto("/games/new/")
    tab.page.context.clear_cookies()
    tab.choose("Start the game")
    expect(tab.page.locator("main")).to_contain_text(tab.says("Error %(status)s", status=403))
    yield "403"
    tab.page.goto("/accounts/login/")
    for _ in range(5):
        tab.page.fill("#id_username", "nobody")
        tab.page.fill("#id_password", "a guess")
        tab.choose("Sign in")
    expect(tab.page.locator("main")).to_contain_text(tab.says("Error %(status)s", status=429))
    yield "429"
    # No request makes the site fail, so its page for that is rendered here.
    with translation.override(tab.language):
        broken = server_error(RequestFactory().get("/", headers=BROWSER)).text
    tab.page.goto("/healthz")
    tab.page.set_content(broken)
    expect(tab.page.locator("main")).to_contain_text(tab.says("Error %(status)s", status=500))
    yield "500"


def a_clubs_pages(tab):
    """On a site with a long name, an announcement, invitations, and rooms only for guests."""
    tab.expected_failures = ["403"]
    made = tab.server.command("shell", "-v0", "--command", _CLUB, check=True)
    yield from _look(tab, "/", "/rooms/", "/games/new/", "/accounts/signup/", made.stdout.strip())
    for name, value in (("username", "member"), ("password1", PASSWORD), ("password2", PASSWORD)):
        tab.page.fill(f"#id_{name}", value)
    tab.choose("Sign up")
    yield "a member's front page"
    yield from _look(tab, "/daily/")


def _sign_in(tab, name):
    tab.post("/accounts/login/", username=name, password=PASSWORD)


def a_crowded_site(tab, paths):
    """The longest names, times and counts: see `crowd`, which also gives the paths."""
    yield from _look(tab, "/", paths["challenge"], f"/players/{LONG_NAME}/")
    _sign_in(tab, LONG_NAME)
    yield from _look(tab, "/", "/leaderboard/wins/", "/leaderboard/?size=small")
    tab.page.locator(".filter > summary").last.click()
    yield "an open filter"
    tab.page.goto("/daily/")
    tab.page.click("#main-menu > summary")
    yield "the main menu"
    yield from _look(tab, "/daily/", paths["challenge"], f"/players/{LONG_NAME}/")
    yield from _look(tab, "/games/", "/games/history/", "/puzzles/", "/accounts/", "/rooms/")
    yield from _look(tab, paths["saved"], paths["won"], paths["expert"])
    yield from _look(tab, paths["expert"] + "replay/", paths["expert"] + "print/")
    for room in (paths["race"], paths["co-op"]):
        yield from _look(tab, *(room + page for page in ("", "board/", "screen/", "rounds/1/")))


def the_admin(tab):
    """On the crowded site. These are the pages that are not Django's own."""
    _sign_in(tab, LONG_NAME)
    yield from _look(tab, "/admin/", f"{GAMES}1/change/", f"{BOARDS}1/change/", STATISTICS)
    tab.page.evaluate("document.querySelectorAll('main details').forEach(d => d.open = true)")
    yield "the statistics, unfolded"


TOURS = [empty_pages, forms, games, results, rooms, training, uploads, errors]
