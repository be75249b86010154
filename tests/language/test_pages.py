"""In the pseudo-language, nothing that a player is shown or told is still English."""

import json
import re

import pytest

from games.rooms import codes
from games.services import results
from games.solver.puzzles.themes import Theme
from games.training.course import LESSONS
from games.urls import game_routes
from minesweeper_site.accounts.services import reset_link
from minesweeper_site.common import limits
from tests.boards import A, B, T
from tests.language.pseudo import english_in, english_on_page
from tests.replays import files
from tests.replays.takes import LOST, UNFINISHED, WON
from tests.rooms.party import Party
from tests.training.lessons import Desk, solution
from tests.training.puzzles import Puzzle
from tests.uploads.sending import as_files, upload, win_in
from tests.visitors import BROWSER, HTMX, JSON, PASSWORD, Visitor

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("time", "db", "in_pseudo_language")]

NAME = "игрок"
PAGES = [
    *[
        "/",
        "/games/",
        "/games/new/",
        "/games/import/",
        "/games/history/",
        "/games/history/?status=lost",
        "/games/give-up/?all",
        "/games/delete/?all",
    ],
    *[
        "/leaderboard/",
        *(f"/leaderboard/?by={by}&start=fair" for by in ("efficiency", "mastery", "streak")),
        "/leaderboard/wins/",
        "/daily/",
        "/daily/2031-03-11/",
        "/help/",
        "/goodbye/",
    ],
    *["/preferences/", "/accounts/", "/accounts/login/", "/accounts/signup/", "/accounts/email/"],
    *["/accounts/logout/", "/preferences/language/"],
    *["/accounts/password/", "/accounts/reset/", "/accounts/reset/sent/", "/accounts/delete/"],
    *[
        "/accounts/reset/MQ/stale/",
        "/nowhere/",
        "/daily/2099-01-01/",
        "/challenges/aaaaaaaaaaaaaa/",
    ],
    f"/players/{NAME}/",
    *["/learn/", "/learn/nothing/", "/puzzles/", "/puzzles/aaaaaaaaaaaaaa/", "/analyse/"],
    "/puzzles/record/",
    "/replays/",
]
# Names in the HTTP interface, and rooms' codes, which a page can quote and no language changes.
INTERFACE = re.compile(
    rf"\b(text, mbf, tatham, rawvf|version|show|public|testserver/rooms|[{codes.ALPHABET}]{{6}})\b"
)


def english_in_answer(response):
    if response.status_code == 302:
        return []
    if "json" in response["Content-Type"]:
        answer = response.json()
        texts = [answer.get("error", ""), answer.get("loss", ""), answer.get("text", "")]
        texts += [move["why"]["text"] for move in answer.get("moves", []) if "why" in move]
        texts += [step["text"] for step in answer.get("steps", [])]
    elif "html" in response["Content-Type"]:
        texts = english_on_page(response.text) + words_for_scripts(response.text)
    else:
        texts = [response.text] if response.status_code >= 400 else []  # else a map or a file
    return [text for text in texts if english_in(INTERFACE.sub("", text))]


def words_for_scripts(html):
    found = re.findall(r'<script id="(words|frames)"[^>]*>(.*?)</script>', html)
    data = {name: json.loads(content) for name, content in found}
    data.get("words", {}).pop("cells", None)  # values of `data-state`, which nobody reads
    said = [frame[key] for frame in data.get("frames", []) for key in ("text", "verdict")]
    return [re.sub(r"%\(\w+\)s", "", text) for text in strings_in(data.get("words", [])) + said]


def strings_in(value):
    if isinstance(value, str):
        return [value]
    return [
        text
        for each in (value.values() if isinstance(value, dict) else value)
        for text in strings_in(each)
    ]


def assert_translated(*responses):
    assert [text for response in responses for text in english_in_answer(response)] == []


def look(visitor, *urls):
    assert_translated(*(visitor.get(url, headers=BROWSER, follow=True) for url in urls))


def look_at_game(game):
    """Every route of the game, whether it answers or refuses."""
    for route in (str(route.pattern) for route in game_routes):
        assert_translated(*(game.get(route, headers=each) for each in (BROWSER, HTMX, JSON)))


@pytest.fixture
def member():
    return Visitor.signed_in(NAME)


def test_the_check_finds_english(guest, settings):
    settings.LANGUAGE_CODE, settings.LANGUAGES = "en", [("en", "English")]
    page, refusal = guest.get("/help/"), guest.get("/games/aaaaaaaaaaaaaa/", headers=JSON)
    assert "How to play" in english_in_answer(page)
    assert english_in_answer(refusal)


def test_uploads(member):
    good = [files.avf(win_in(4)), files.rmv(win_in(8, 40)), files.rawvf(UNFINISHED, Timestamp=None)]
    bad = [
        b"",
        b"?",
        files.avf(WON)[:99],
        files.evf(WON.but(mode=6)),
        files.evf(LOST.but(won=True)),
    ]
    chosen = as_files([*good, files.evf(win_in(2, mode=1)), good[0], *bad])
    for file in chosen:
        file.name = NAME
    assert_translated(member.post("/replays/", {"file": chosen}), member.post("/replays/"))
    look_at_game(upload(member, LOST).then("publish/"))
    look(member, "/replays/", "/replays/?format=MVF", "/replays/delete/", f"/players/{NAME}/")


def test_an_empty_site(guest, member):
    look(guest, *PAGES)
    look(member, *PAGES)


def test_a_site_with_results_of_every_kind(time, guest, member):
    link = member.won(time).post("challenge/").url
    member.won(time, seconds=0, start="no-guess")
    results.void_result(member.won(time).stored.pk)
    for _ in range(2):
        daily = member.begin("/daily/")
        time.passes(seconds=90)
        look_at_game(daily.win())
        time.passes(days=1)
    member.begin("/daily/2031-03-11/").lose()
    member.started().then("start-over/").then("save/")
    member.imported().lose().then("practice/", move=1).win()
    guest.begin(link).then("pause/").then("resume/").hit().win()
    hinted = Visitor.signed_in("скрытый", is_hidden=True).begin(link)
    hinted.post("hint/")
    hinted.lose()
    guest.begin("/daily/").hit()
    for visitor in (guest, member):
        look(visitor, link, "/daily/2031-03-13/", *PAGES)
    member.post("/accounts/", {"is_hidden": "on"})
    look(member, link, *PAGES)


GAMES = {
    "new": lambda visitor: visitor.new("medium", start="no-guess"),
    "no room": lambda visitor: visitor.new("square", side=3, mines=5, health=9).play("2 2 r"),
    "in play": lambda visitor: visitor.imported(A, "8 1 r; 3 3 r; 4 6 m; 1 8 q").then("overlay/"),
    "paused": lambda visitor: visitor.started().then("save/"),
    "started over": lambda visitor: visitor.started().then("start-over/"),
    "won": lambda visitor: visitor.started(rules="classic").win(),
    "a blunder": lambda visitor: visitor.imported(A, "8 1 r; 3 4 m; 4 4 c", rules="classic"),
    "a forced guess": lambda visitor: visitor.imported(B, "8 8 r; 1 1 r", rules="classic"),
    "daily": lambda visitor: visitor.begin("/daily/"),
}


@pytest.mark.parametrize("begin", GAMES.values(), ids=GAMES)
def test_a_games_pages_and_the_answers_to_its_menu(guest, begin):
    game = begin(guest)
    look_at_game(game)
    routes = (
        "hint why overlay publish challenge practice ordinary rename resume pause save start-over"
    )
    for route in (*routes.split(), "next", "delete"):
        for headers in (JSON, HTMX, BROWSER):
            url = f"{game.url}{route}/"
            assert_translated(guest.post(url, {"move": 99}, headers=headers, follow=True))


@pytest.mark.parametrize("kind", ["race", "co-op"])
def test_a_room_from_its_lobby_to_its_closing(time, guest, member, kind):
    room = Party(time, kind)

    def look_around(*visitors):
        routes = ["", "board/", "screen/", "screen/?boards=on", "rounds/1/", "terms/", "players/2/"]
        for visitor in visitors:
            look(visitor, "/", "/rooms/", *(room.url + route for route in routes))
            for route in ("join/", "point/", "players/1/remove/", "players/9/host/", "terms/"):
                assert_translated(room.post(route, visitor, JSON, size="ж"))

    look(guest, "/rooms/new/", "/rooms/?code=ж")
    look_around(room.do("list/").host, guest)
    room.join(NAME, member), room.join("гость"), room.join("хозяин", room.host)
    for _ in range(2):
        look_at_game(room.do("start/").game(NAME))
        time.passes(seconds=3)
        look_at_game(room.game(NAME).lose())
        look_around(room.host, member)
        look_at_game(room.do("end/").game("гость"))
    room.do("lock/").do(room.about("гость", "remove/"))
    look_around(room.host, room["гость"], guest)
    time.passes(days=31)
    look_around(room.host, guest)


def test_what_is_said_of_moves_and_hints(guest):
    game = guest.imported(A, health=9)
    for moves in (
        *("8 1 r", "8 1 r", "3 4 r", "4 6 m", "4 6 q", "4 6 q", "4 6 m; 1 6 m", "3 3 r"),
        *("3 5 r; 2 6 r", "7 6 r; 8 6 r; 5 6 r", "9 9 r", "", "1 1 ж", "1 1 r;" * 501),
    ):
        assert_translated(game.send(moves), game.post("moves/", BROWSER, moves=moves))
    for game in (guest.imported(T, "5 5 r"), guest.imported(B, "8 8 r"), guest.new().play("1 1 m")):
        assert_translated(game.post("hint/", HTMX), game.post("hint/", JSON))


def test_lessons_puzzles_and_the_analysis_board(member):
    for slug, lesson in LESSONS.items():
        for part, exercise in reversed(list(enumerate(lesson.exercises, 1))):
            desk = Desk(member, slug, part)
            tries = [{"hint": ""}, {"moves": "1 1 r"}, {"moves": "2 2 r"}, {"moves": "3 3 c"}]
            for fields in (*tries, *({"moves": str(move)} for move in solution(exercise))):
                assert english_on_page(desk.post(**fields).page) == []
    member.imported(A, "8 1 r; 3 3 r", rules="classic")
    for fields in ({"source": "mine"}, *({"theme": theme} for theme in Theme)):
        puzzle = Puzzle.next(member, **fields)
        look(member, puzzle.url)
        cells = puzzle.cells()
        for move in ("1 1 m", *(f"{each[0]} r" for each in reversed(cells.values()) if each)):
            assert_translated(puzzle.post(moves=move))
        look(member, puzzle.url)
    assert_translated(member.post("/puzzles/next/", {"source": "mine"}))
    look(member, *PAGES)
    for text in ("2x2x1\n4m\nmm", "2x2x3\n1m\nmm", "2x2x1\n1m\n11", "2x2x1\n1m\nmm", "ж"):
        assert_translated(member.post("/analyse/", {"text": text}, headers=HTMX))


REFUSED_FORMS = [
    ("/games/new/", {"size": "custom", "width": 1, "health": 0}),
    ("/games/new/", {"size": "square", "side": 9, "mines": 70, "start": "no-guess"}),
    ("/games/new/", {"size": "square", "side": 3, "mines": 1, "start": "no-guess"}),
    ("/games/import/", {}),
    ("/games/import/", {"text": "*..\n.."}),
    ("/preferences/", {"hold_ms": 1}),
    ("/preferences/mode/", {}),
    ("/accounts/signup/", {"username": NAME, "password1": "1", "password2": "1"}),
    ("/accounts/signup/", {"username": "..", "email": "ж"}),
    ("/accounts/login/", {"username": NAME, "password": "ж"}),
    ("/accounts/email/", {"password": "ж"}),
    ("/accounts/password/", {"old_password": PASSWORD, "new_password1": "1", "new_password2": "2"}),
    ("/accounts/reset/", {"email": "nobody@example.org"}),
    ("/preferences/", {"theme": "ж" * 200_000}),
]


@pytest.mark.parametrize(("url", "fields"), REFUSED_FORMS, ids=[url for url, _ in REFUSED_FORMS])
def test_a_refused_form(member, url, fields):
    response = member.post(url, fields, headers=BROWSER)
    assert response.status_code in (400, 413)
    assert_translated(response)


def test_other_refusals(guest, member):
    game = guest.imported().win()
    responses = [
        *(game.get(query) for query in ("map.txt?show=ж", "export/?format=ж", "replay/?move=ж")),
        *(game.send("1 1 r", **fields) for fields in ({"tab": "ж"}, {"version": "ж"})),
        game.post("publish/", public="ж"),
        guest.get("/leaderboard/?period=ж"),
        guest.get("/", headers={**BROWSER, "Host": "elsewhere.example"}),
        Visitor(enforce_csrf_checks=True).post("/games/new/", headers=BROWSER),
        [guest.sign_in(NAME, "ж", headers=BROWSER) for _ in range(5)][-1],
    ]
    limits.IMPORTS.spend("127.0.0.1", limits.IMPORTS.most - 1)
    responses.append(guest.post("/games/import/", headers=BROWSER))
    assert {response.status_code for response in responses} == {400, 403, 429}
    assert_translated(*responses)


def test_what_is_said_of_an_account(guest, settings, mailoutbox):
    def post(url, **fields):
        response = guest.post(url, fields, headers=BROWSER, follow=True)
        assert (response.status_code, 'class="flash' in response.text) == (200, True)
        assert_translated(response)

    post("/accounts/signup/", username=NAME, password1=PASSWORD, password2=PASSWORD)
    post("/accounts/", is_hidden="on")
    post("/preferences/", theme="dark", cell_size="auto", hold_ms=350)
    post(guest.new().url + "rename/", name="имя")
    post(
        "/accounts/password/", old_password=PASSWORD, new_password1=PASSWORD, new_password2=PASSWORD
    )
    post("/accounts/email/", password=PASSWORD)

    settings.MAIL_IS_CONFIGURED, settings.PUBLIC_URL = True, "http://testserver"
    user = Visitor.signed_in("другой", email="me@example.org").user
    look(guest, "/accounts/reset/", reset_link(user, ""))
    guest.post("/accounts/reset/", {"email": user.email})
    (mail,) = mailoutbox
    assert english_in(mail.subject + mail.body) == []
    post("/accounts/delete/", password=PASSWORD)
