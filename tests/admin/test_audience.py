"""Who is playing now, who comes back, and what they use."""

from tests.admin.pages import STATISTICS, table
from tests.rooms.party import Party
from tests.training.lessons import finish
from tests.training.puzzles import Puzzle
from tests.uploads.sending import upload, win_in
from tests.views.reading import words
from tests.visitors import Visitor


def test_playing_now_lists_each_player_once_for_five_minutes(staff, member, guest, time):
    old_save = member.imported(moves="8 1 r").then("save/")
    Visitor.signed_in("gone").imported(moves="8 1 r")
    time.passes(days=9)
    Visitor.signed_in("looker").new()
    upload(Visitor.signed_in("collector"), win_in(4, 0))
    member.started()
    time.passes(seconds=20)
    guest.started("medium")
    time.passes(seconds=10)
    old_save.then("resume/").play("3 3 m")
    assert table(staff, "playing-now") == [
        ["member", "Imported board: Imported", "0"],
        ["A guest", "New board: Medium", "10"],
    ]
    assert "Playing now: 2" in words(staff.text(STATISTICS))
    time.passes(minutes=5)
    assert [name for name, *_ in table(staff, "playing-now")] == ["member"]


def test_playing_now_is_right_wherever_the_old_moves_end(staff, member, time):
    member.imported().play(";".join(["3 3 m"] * 400))
    time.passes(minutes=6)
    assert table(staff, "playing-now") == []
    names = []
    for count in 1, 96, 1, 100, 300:
        names.insert(0, f"player{len(names)}")
        Visitor.signed_in(names[0]).imported().play(";".join(["3 3 m"] * count))
        upload(member, win_in(4, len(names)))
        time.passes(seconds=1)
        assert [name for name, *_ in table(staff, "playing-now")] == names


def test_everyone_in_a_co_op_game_is_playing(staff, member, time):
    Party(time, "co-op", host=member).joined_by("Ann", "Bo").begin().state()
    assert sorted(name for name, *_ in table(staff, "playing-now")) == ["A guest", "member"]


def test_new_players_who_come_back(staff, time):
    days_played = {
        "veteran": [-40, 1, 2],
        "keen": [0, 1, 7],
        "weekly": [0, 13],
        "late": [0, 14],
        "twice in a day": [0, 0],
        "recent": [17, 19],
        "today": [20],
        "guest": [3, 4],
    }
    start = time.now
    time.passes(days=-40)
    players = {name: Visitor.signed_in(name) for name in days_played} | {"guest": Visitor()}
    for day, name in sorted((day, name) for name, days in days_played.items() for day in days):
        time.now = start
        time.passes(days=day)
        players[name].imported().win()
    assert table(staff, "returns") == [
        ["Accounts, the next day", "5", "1", "20"],
        ["Accounts, within a week", "5", "2", "40"],
        ["Accounts, the next week", "4", "2", "50"],
        ["Guests, the next day", "1", "1", "100"],
        ["Guests, within a week", "1", "1", "100"],
        ["Guests, the next week", "1", "0", "0"],
    ]
    assert table(staff, "returns", "7")[0] == ["Accounts, the next day", "1", "0", "0"]
    time.passes(days=49)  # the veteran began over 90 days ago
    assert table(staff, "returns", "all")[0] == ["Accounts, the next day", "6", "1", "17"]


def test_the_use_of_rooms_lessons_and_puzzles(staff, member, guest, time):
    Party(time).joined_by("Ann", "Bo").begin().do("end/").begin()
    Party(time, "co-op")
    for player in (member, guest):
        finish(player, "1-2-1")
    Puzzle.next(member, theme="one-number").solve()
    Puzzle.next(member, theme="one-number").miss()
    assert table(staff, "room-kinds") == [["Race", "1", "2", "2"], ["Co-op", "1", "0", "0"]]
    assert [count for _, count in table(staff, "lessons") if count != "0"] == ["2"]
    assert [figures for _, *figures in table(staff, "puzzle-themes")] == [["1", "2", "50"]]
    time.passes(days=7)
    assert table(staff, "room-kinds", "7")[0] == ["Race", "0", "0", "0"]
    assert table(staff, "puzzle-themes", "7") == []
