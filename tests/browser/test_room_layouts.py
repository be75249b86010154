"""A full class's room on the projector, on its host's page and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.rooms import mines, reach_boards, reveal, room_of
from tests.browser.tabs import PHONE, PROJECTOR, SHORT_PHONE
from tests.hosting.rooms import layout_of, state, wait_out_countdown
from tests.servers import Caller
from tests.visitors import cell_states

SIDEWAYS = {**PHONE, "viewport": {"width": 664, "height": 390}}
WIDEST = ["WWWWWWWWWWWWWW", "张三李四王五赵六孙七周八吴九"]
NAMES = [*WIDEST, *(f"Montserrat{a}nd{b}" for a in "aeou" for b in "abcdefg")]

# The names that are cut, covered, off the screen or smaller than so many pixels.
NOT_WHOLE = """(names, least) => names.filter(name => {
    const range = document.createRange();
    range.selectNodeContents(name);
    const box = range.getBoundingClientRect(), y = box.y + box.height / 2;
    const isSeen = x => name.contains(document.elementFromPoint(x, y));
    return name.scrollWidth > name.clientWidth || box.bottom > innerHeight
        || !isSeen(box.left + 1) || !isSeen(box.right - 1)
        || parseFloat(getComputedStyle(name).fontSize) < least;
}).map(name => name.textContent)"""
ANIMATED = "() => [...new Set(document.getAnimations().map(each => each.animationName))]"


def fill(site, room, names=NAMES):
    players = [Caller(site) for _ in names]
    for player, name in zip(players, names, strict=True):
        player.begin(room + "join/", nickname=name)
    return players


def play(site, room, players):
    """Each gets further than the next, and hits up to three mines."""
    games = [state(player, room)["game"] for player in players]
    layout = layout_of(site, games[0])
    shown = cell_states(players[0].get(games[0]).text).values()
    covered = [index for index, state in enumerate(shown) if state == "covered"]
    numbers = [index for index in covered if not layout.mined[index] and layout.number(index)]
    spare = len(numbers) - 1  # one stays covered, so that nobody wins
    step = min(spare // len(players), 3)
    assert step, "the opening left too few numbers to tell the players apart"
    for count, (player, game) in enumerate(zip(players, games, strict=True)):
        cells = [*numbers[: min(spare, 100) - step * count], *layout.mines[: count % 4]]
        moves = ";".join(f"{layout.grid.point(index)} r" for index in cells)
        player.begin(game + "moves/", moves=moves)


def assert_whole(screen, selector, count, least):
    names = screen.page.locator(f"{selector} bdi")
    expect(names).to_have_count(count)
    screen.page.wait_for_function(f"() => !({ANIMATED})().includes('podium-rises')")
    screen.is_drawn()
    assert names.evaluate_all(NOT_WHOLE, 11) == []
    assert set(names.evaluate_all(NOT_WHOLE, least)) <= set(WIDEST)
    assert screen.page.evaluate("document.documentElement.scrollHeight") == 720


@pytest.mark.parametrize("language", ["en", "es", "zh-hans"])
def test_the_big_screen_shows_thirty_names_of_14_letters_whole(site, visit, language):
    assert (len(NAMES), set(map(len, NAMES))) == (30, {14})
    screen = visit(language=language, **PROJECTOR)
    room = screen.post("/rooms/new/", kind="race", size="medium")
    screen.open(room + "screen/")
    players = fill(site, room)
    assert_whole(screen, ".people", 30, least=20)
    screen.post(room + "start/")
    expect(screen.page.locator("#room:not([data-status=lobby])")).to_be_attached()
    headline, way_in = (
        screen.page.locator(each).bounding_box() for each in (".state", ".invitation")
    )
    assert headline["x"] + headline["width"] <= way_in["x"]
    assert_whole(screen, "#room-rows", 30, least=20)
    play(site, room, players)
    expect(screen.page.locator("#room-rows .place").last).to_have_text("30")
    assert_whole(screen, "#room-rows", 30, least=20)
    screen.post(room + "end/")
    assert_whole(screen, ".ranking", 30, least=20)
    assert_whole(screen, ".podium", 3, least=16)


@pytest.mark.parametrize("language", ["en", "es", "zh-hans"])
def test_the_big_screen_shows_a_teams_result_with_whole_names(site, visit, language):
    screen = visit(language=language, **PROJECTOR)
    room = screen.post("/rooms/new/", kind="co-op", size="medium")
    players = fill(site, room)
    screen.open(room + "screen/").post(room + "start/")
    expect(screen.page.locator("#room[data-status=playing]")).to_be_attached()
    game = state(players[0], room)["game"]
    for number, player in enumerate(players):
        player.begin(game + "moves/", moves=f"{number % 16 + 1} {number // 16 + 1} s")
    screen.post(room + "end/")
    assert_whole(screen, ".results", 10, least=18)
    expect(screen.page.locator(".scores .help").first).to_contain_text("20")
    expect(screen.page.locator(".scores .help").first).to_be_in_viewport(ratio=1)


def test_the_way_in_hides_while_the_room_is_locked(visit):
    screen = visit(**PROJECTOR)
    room = screen.post("/rooms/new/", kind="race")
    way_in = screen.open(room + "screen/").page.get_by_text("Join at")
    expect(way_in).to_be_visible()
    screen.post(room + "lock/")
    expect(way_in).to_be_hidden()
    screen.page.reload()
    expect(way_in).to_be_hidden()
    screen.post(room + "lock/", locked="off")
    expect(way_in).to_be_visible()


@pytest.mark.parametrize("device", [PROJECTOR, SHORT_PHONE], ids=["laptop", "phone"])
def test_the_hosts_controls_and_their_results_are_in_view_with_thirty_players(site, visit, device):
    host = visit(**device)
    room = host.post("/rooms/new/", kind="race", size="medium")
    players = fill(site, room)
    host.post(room + "start/")
    wait_out_countdown(players[0], room)
    play(site, room, players)
    host.post(room + "end/")
    host.open(room)
    for name in ("start-round", "to-screen", "to-terms", "to-players", "lock", "list", "play-too"):
        expect(host.page.locator(f"#{name}")).to_be_in_viewport(ratio=1)
    host.choose("Lock")
    expect(host.page.get_by_text("The room is locked.")).to_be_in_viewport(ratio=1)

    lines = host.page.locator("#round-table tbody tr:visible")
    expect(lines).to_have_count(10)
    host.page.get_by_text("Show all 30").click()
    host.post(room + "players/2/remove/")
    expect(lines).to_have_count(29)  # it stays unfolded through the change
    host.choose("Let back")
    expect(host.page.get_by_text("The player is back")).to_be_in_viewport(ratio=1)
    expect(host.page.locator(".podium bdi").first).to_have_text(NAMES[0])


@pytest.mark.parametrize("device", [SHORT_PHONE, SIDEWAYS], ids=["upright", "sideways"])
@pytest.mark.parametrize("language", ["en", "es"])
def test_a_phone_shows_its_own_line_and_cuts_no_column(site, visit, device, language):
    host, phone = visit(), visit(language=language, **device)
    room = room_of(host, phone)
    players = fill(site, room, NAMES[:12])
    host.post(room + "start/")
    reach_boards(phone)
    play(site, room, players)
    reveal(phone, mines(phone)[:1])
    if device is SHORT_PHONE:
        expect(phone.page.locator("#room-rows .you")).to_be_in_viewport(ratio=1)
    host.post(room + "end/")
    result = phone.page.locator("#own-result")
    expect(result).to_contain_text(phone.says("Place %(place)s of %(count)s", place=13, count=13))
    expect(result).to_be_in_viewport(ratio=1)
    expect(phone.page.locator("#round-table td.rank")).to_have_text([*"12345", "13"])
    expect(phone.page.locator("#round-table .you bdi")).to_have_text("Bo")
    cut = """cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1
        || cell.getBoundingClientRect().right > cell.closest(".side").getBoundingClientRect().right
    ).map(cell => cell.textContent)"""
    assert phone.page.locator("#round-table :is(th, td)").evaluate_all(cut) == []


@pytest.mark.parametrize("route", ["", "board/", "screen/"])
def test_a_rooms_pages_ask_to_stay_awake(tab, route):
    room = room_of(tab)
    tab.page.add_init_script("navigator.wakeLock.request = async (kind) => asked.push(kind)")
    tab.page.add_init_script("window.asked = []")
    tab.open(room + route)
    assert tab.page.evaluate("asked") == ["screen"]
    tab.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert tab.page.evaluate("asked") == ["screen"] * 2


@pytest.mark.parametrize(
    ("motion", "animations"),
    [("no-preference", {"podium-rises", "confetti-falls"}), ("reduce", set())],
)
def test_the_big_screen_cheers_a_finish_once_and_only_with_motion(site, visit, motion, animations):
    screen = visit(reduced_motion=motion, **PROJECTOR)
    room = screen.post("/rooms/new/", kind="race", size="medium")
    players = fill(site, room, NAMES[:3])
    screen.open(room + "screen/").post(room + "start/")
    expect(screen.page.locator("#room[data-status=playing]")).to_be_attached()
    play(site, room, players)
    screen.page.evaluate("""() => {
        window.begun = [];
        addEventListener("animationstart", (event) => begun.push(event.animationName));
    }""")
    screen.post(room + "end/")
    expect(screen.page.locator(".podium li")).to_have_count(3)
    screen.page.wait_for_function("() => !document.getAnimations().length")
    assert set(screen.page.evaluate("begun")) == animations
    screen.post(room + "players/2/remove/")
    expect(screen.page.locator(".podium li")).to_have_count(2)
    assert screen.page.evaluate(ANIMATED) == []


def test_six_expert_boards_are_readable_on_the_big_screen_under_whole_names(site, visit):
    screen = visit(**PROJECTOR)
    room = screen.post("/rooms/new/", kind="race", size="expert")
    fill(site, room, NAMES[:12])
    screen.open(room + "screen/?boards=on").post(room + "start/")
    assert_whole(screen, ".boards", 6, least=18)
    assert screen.page.locator(".watched [data-state]").first.bounding_box()["width"] >= 12
    for caption in screen.page.locator("figcaption").all():
        expect(caption).to_be_in_viewport(ratio=0.999)


def test_the_button_that_ends_a_round_is_whole_on_the_big_screen(site, visit):
    host = visit(language="es", **PROJECTOR)
    room = host.post("/rooms/new/", kind="co-op", size="medium")
    fill(site, room, NAMES[:2])
    host.post(room + "start/")
    host.open(room + "screen/").page.locator("#end-question").click()
    expect(host.button("End it for everyone")).to_be_in_viewport(ratio=1)
