"""Choosing and dropping replays, as people do."""

import re

from playwright.sync_api import expect

from games.formats.errors import MAX_FILE_BYTES
from tests.browser.tabs import SHORT_PHONE, as_chosen
from tests.replays import files
from tests.replays.takes import LOST, UNFINISHED, WON
from tests.uploads.sending import win_in


def wins(count):
    return [files.evf(win_in(4 + number / 10, number)) for number in range(count)]


def choose(tab, *contents):
    tab.page.set_input_files("#files", as_chosen(*contents))


def ends_with(tab, added, repeats=0, refused=0):
    totals = f"Added: {added}. Already here: {repeats}. Refused: {refused}."
    expect(tab.page.locator("#status")).to_have_text(totals, timeout=60_000)


def drop(tab, *paths):
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    session = tab.page.context.new_cdp_session(tab.page)
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})


def test_on_a_phone_each_file_gets_its_result_and_a_loss_its_review(visit):
    tab = visit(**SHORT_PHONE).open("/replays/")
    choose(tab, *wins(23), files.avf(LOST), files.avf(WON)[:99], bytes(MAX_FILE_BYTES + 1))
    ends_with(tab, 24, refused=2)
    page = tab.page
    expect(page.locator("#count")).to_have_text("Files read: 26 of 26")
    expect(page.locator("#status")).to_be_in_viewport()
    assert sorted(page.locator("#refused li").all_text_contents()) == [
        "game 24.avfAVF replay: the file is cut short.",
        "game 25.avfNot read as a replay: the file is over 4 MB.",
    ]
    expect(page.locator("#list h2")).to_have_text("24 replays")
    page.get_by_title("Result").tap()
    tab.choose("Lost")
    tab.follow(page.locator("#list tbody a").first.tap)
    expect(page.locator("main")).to_contain_text("needless guess")
    page.tap("#sharing summary")
    with page.expect_download() as download:
        page.get_by_role("link", name="RAWVF").tap()
    tab.open("/replays/").page.set_input_files("#files", download.value.path())
    ends_with(tab, 0, repeats=1)
    tab.choose("Train my mistakes")
    expect(page).to_have_url(re.compile(r"/puzzles/\w{14}/"))


def test_a_dropped_folder_gives_up_all_its_files(tab, tmp_path):
    (deep := tmp_path / "replays/2019").mkdir(parents=True)
    for number, content in enumerate(wins(120)):
        (deep / f"{number}.evf").write_bytes(content)
    (deep / ".DS_Store").write_bytes(b"?")
    (tmp_path / "lost.rmv").write_bytes(files.rmv(LOST))
    drop(tab.open("/replays/"), deep.parent, tmp_path / "lost.rmv")
    ends_with(tab, 121)


def choose_folder(tab, path):
    with tab.page.expect_file_chooser() as chooser:
        tab.button("Choose a folder").click()
    chooser.value.set_files(path)


def test_a_chosen_folder_gives_up_all_its_files(tab, tmp_path):
    (deep := tmp_path / ".games/2019").mkdir(parents=True)
    for number, content in enumerate(wins(3)):
        (deep / f"{number}.evf").write_bytes(content)
    (deep / ".DS_Store").write_bytes(b"?")
    expect(tab.open("/replays/").page.locator("#upload")).to_contain_text("files or folders")
    choose_folder(tab, deep.parent)
    ends_with(tab, 3)
    choose_folder(tab, deep.parent)
    ends_with(tab, 0, repeats=3)


def test_an_empty_folder_gets_an_answer(tab, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    drop(tab.open("/replays/"), empty)
    expect(tab.page.locator("#status")).to_have_text("There are no files in that folder.")
    (empty / ".DS_Store").write_bytes(b"?")
    choose_folder(tab.open("/replays/"), empty)
    expect(tab.page.locator("#status")).to_have_text("There are no files in that folder.")
    tab.page.dispatch_event("#folder", "cancel")
    expect(tab.page.locator("#status")).to_contain_text("or there are no files in it")


def test_sets_with_more_games_than_a_request_takes_are_read_to_their_ends(visit):
    games = [files.evf_4(UNFINISHED, time_ms=600)] * 520
    first = files.evfs(files.evf_4(WON), files.evf_4(LOST)[:-50], *games, files.evf_4(LOST))
    tab = visit(**SHORT_PHONE).open("/replays/")
    choose(tab, files.avf(win_in(8)), first, files.evfs(files.evf_4(win_in(12))), b"?")
    ends_with(tab, 5, repeats=519, refused=2)
    expect(tab.page.locator("#count")).to_have_text("Files read: 4 of 4")
    expect(tab.page.locator("#refused b")).to_have_text(["game 1.avf, game 2", "game 3.avf"])
    expect(tab.page.locator("#taken b", has_text="game 1.avf, game 523")).to_have_count(1)


def test_files_chosen_offline_wait_and_more_can_join_them(tab):
    tab.expected_failures = ["net::"]
    tab.open("/replays/").page.context.set_offline(True)
    choose(tab, *wins(3))
    expect(tab.page.locator("#status")).to_contain_text("No connection")
    choose(tab, files.avf(LOST))
    expect(tab.page.locator("#count")).to_have_text("Files read: 0 of 4")
    tab.page.context.set_offline(False)
    ends_with(tab, 4)


def stuck_upload(tab):
    """On iOS's terms: `beforeunload` never comes."""
    tab.expected_failures = ["503"]
    tab.page.add_init_script(
        "addEventListener('beforeunload', (event) => event.stopImmediatePropagation())"
    )
    tab.open("/replays/").page.route(
        "/replays/",
        lambda route: (
            route.fulfill(status=503, json={"error": "Busy."})
            if route.request.method == "POST"
            else route.fallback()
        ),
    )
    choose(tab, *wins(2))
    expect(tab.page.locator("#status")).to_have_text("Busy.")


def test_a_link_asks_before_it_stops_an_upload(tab):
    stuck_upload(tab)
    questions = []
    tab.page.once("dialog", lambda dialog: (questions.append(dialog.message), dialog.dismiss()))
    tab.page.locator("main").get_by_role("link", name="History").click()
    assert questions == ["Leave, and stop the upload?"]
    expect(tab.page.locator("#count")).to_have_text("Files read: 0 of 2")
    tab.page.once("dialog", lambda dialog: dialog.accept())
    tab.choose("History")
    expect(tab.page.locator("h1")).to_have_text("History")


def test_an_upload_that_was_left_is_told_of_at_the_next_visit(tab):
    stuck_upload(tab)
    tab.open("/help/").page.unroute("/replays/")
    expect(tab.open("/replays/").page.locator("#status")).to_contain_text("stopped at 0 of 2 files")
    choose(tab, *wins(2))
    ends_with(tab, 2)
    assert tab.page.evaluate("localStorage.getItem('unfinished-upload')") is None


def test_the_dates_filter_keeps_the_other_filters(tab):
    choose(tab.open("/replays/"), *wins(3), files.avf(LOST))
    ends_with(tab, 4)
    tab.open("/replays/?status=won").page.get_by_text("Dates").click()
    tab.page.fill("#id_until", "2019-05-05")
    tab.choose("Filter")
    expect(tab.page.locator("#list h2")).to_have_text("2 replays")


def test_a_lost_answer_and_a_busy_server_lose_no_file(tab):
    tab.expected_failures = ["net::", "503"]
    tab.sign_up("unlucky").open("/replays/")
    faults = iter(["busy", "lost"])

    def meddle(route):
        fault = route.request.method == "POST" and next(faults, None)
        if fault == "busy":
            route.fulfill(status=503, headers={"Retry-After": "1"}, json={"error": "Busy."})
        elif fault == "lost":
            assert tab.page.request.fetch("/replays/", method="POST", **as_request(route)).ok
            route.abort()
        else:
            route.fallback()

    def as_request(route):
        token = route.request.headers["x-csrftoken"]
        return {"multipart": {"file": as_chosen(wins(1)[0])[0]}, "headers": {"X-CSRFToken": token}}

    tab.page.route("/replays/", meddle)
    choose(tab, *wins(2))
    ends_with(tab, 1, repeats=1)
    expect(tab.page.locator("#list h2")).to_have_text("2 replays")


def test_two_tabs_of_a_new_guest_upload_into_one_list(tab):
    other = tab.open("/replays/").beside()
    contents = wins(30)
    choose(tab, *contents[:20])
    choose(other, *contents[10:])
    for each in (tab, other):
        expect(each.page.locator("#status")).to_contain_text("Refused: 0")
    tab.page.reload()
    expect(tab.page.locator("#list h2")).to_have_text("30 replays")


def test_a_double_click_on_delete_all_only_asks(tab):
    choose(tab.open("/replays/"), *wins(2))
    tab.follow(tab.page.get_by_role("link", name="Delete all").dblclick)
    expect(tab.page.locator("h1")).to_have_text("Delete 2 replays?")
    tab.page.mouse.click(5, 700)
    tab.follow(tab.button("Delete").dblclick)
    expect(tab.page.locator("main")).to_contain_text("No replays yet")


def test_without_javascript(visit):
    tab = visit(java_script_enabled=False).open("/replays/")
    choose(tab, files.avf(WON), b"?")
    tab.follow(tab.button("Upload").click)
    expect(tab.page.locator("#results li")).to_have_count(2)
    expect(tab.page.locator("#list h2")).to_have_text("1 replay")


def test_the_analysis_board_opens_a_mine_file(tab, tmp_path):
    text = "6x4x5\r\n01HHHH\r\n02FHHH\r\n02HHHH\r\n01HHHH\r\n"
    (path := tmp_path / "stuck.mine").write_text(text, "utf-16")
    for give in (lambda: tab.page.set_input_files("#position-file", path), lambda: drop(tab, path)):
        expect(tab.open("/analyse/").page.locator("#exercise")).to_have_attribute("data-ready", "")
        tab.button("Cover all cells").click()
        give()
        tab.shows(3, 2, "marked")
        expect(tab.cell(6, 4)).to_have_attribute("data-risk", "25")
