"""A player who has used every feature signs in, downloads their data, is voided and is deleted."""

import json
from dataclasses import dataclass, field

import pytest
from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.db import models
from django.test.utils import isolate_apps

from games.models import Game
from games.rooms.models import Member
from minesweeper_site.accounts import registry
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import FailedMail, User
from tests.accounts.tables import tables_holding
from tests.admin.pages import GAMES, STATISTICS, USERS, act, page_of, void
from tests.boards import A
from tests.rooms.party import Party, reveal
from tests.training.lessons import finish
from tests.training.puzzles import Puzzle
from tests.uploads.sending import upload, win_in
from tests.views.reading import game_ids, ranked_names, words
from tests.visitors import PASSWORD, Visitor

NAME, EMAIL = "Quillonzar", "quillonzar@example.org"
# Every name that this player chooses holds it, in one letter case or another.
MARK = "quillon"
_OWNER_FIELDS = {"guest_key", "owner", "crew", "username", "user_id", "session_key"}


def refers_to_a_player(model, seen=()):
    """By an owner's key or name, or by a chain of foreign keys that leads to one."""
    fields = [each for each in model._meta.concrete_fields if model not in seen]
    return any(
        each.name in _OWNER_FIELDS
        or (each.related_model and refers_to_a_player(each.related_model, (*seen, model)))
        for each in fields
    )


def unregistered(candidates):
    known = registry.registered_models()
    return [each.__name__ for each in candidates if refers_to_a_player(each) and each not in known]


@isolate_apps("games")
def test_a_model_that_refers_to_a_player_is_noticed():
    def model(name, **fields):
        return type(name, (models.Model,), {"__module__": "games.models", **fields})

    def pointing_at(target):
        return models.ForeignKey(target, models.DO_NOTHING, related_name="+")

    strays = [
        model("OfAccount", player=pointing_at(User)),
        model("OfGuest", guest_key=models.CharField(max_length=32)),
        model("OfGame", game=pointing_at(Game)),
    ]
    assert unregistered([*strays, model("OfNobody")]) == ["OfAccount", "OfGuest", "OfGame"]


@dataclass
class Traces:
    """What the player has left on the site."""

    games: list = field(default_factory=list)
    results: list = field(default_factory=list)  # the games that count
    rooms: list = field(default_factory=list)
    challenges: list = field(default_factory=list)
    seen: list = field(default_factory=list)
    lessons: list = field(default_factory=list)
    uploads: list = field(default_factory=list)
    puzzles: int = 0
    rounds: int = 0


def use_everything(visitor, label, lesson, theme, time, traces):
    save = visitor.started().then("save/", name=f"{MARK} {label} save")
    win = visitor.won(time, seconds=20)
    win.then("publish/")
    loss = visitor.imported(A, "8 1 r; 3 3 r", rules="classic")
    practice = loss.then("practice/", move=1)
    Puzzle.next(visitor, source="mine").solve(), Puzzle.next(visitor, theme=theme).solve()
    finish(visitor, lesson)
    uploaded = upload(visitor, win_in(16 + len(traces.uploads)))

    rival = Visitor.signed_in(f"rival-{label}")
    attempt = visitor.begin(link := rival.imported(A, "8 1 r").lose().post("challenge/").url).win()
    spoilt = rival.imported(A, "8 1 r").lose().post("challenge/").url
    visitor.post(spoilt + "mines/")
    time.passes(days=1)
    daily = visitor.begin("/daily/")
    time.passes(seconds=60)
    daily.win()

    traces.games += [save, win, loss, practice, uploaded, attempt, daily]
    traces.results += [win, loss, attempt, daily]
    traces.challenges += [link, win.post("challenge/").url]
    traces.seen.append(spoilt)
    traces.lessons.append(lesson)
    traces.uploads.append(uploaded.id)
    traces.puzzles += 2
    for room in traces.rooms:
        room.people.pop("Me", None)
        room.join(f"{MARK} {label}", visitor)
        room.people["Me"] = visitor
        game = room.begin().all_move("Bo").game("Me")
        time.passes(seconds=30)
        reveal(room.game("Bo"), 1), game.win()
        room.do("end/")
        if room.stored.kind == "race":
            traces.games.append(game)
            traces.results.append(game)


def public_pages(traces):
    pages = ["/", "/rooms/", "/daily/", "/leaderboard/", "/leaderboard/wins/", *traces.challenges]
    for room in traces.rooms:
        routes = ["", "screen/", "state.json", "results.csv", *(f"rounds/{n}/" for n in (1, 2, 3))]
        pages += [room.url + route for route in routes]
    shared = Game.objects.filter(crew__isnull=False)
    return pages + [f"{game.get_absolute_url()}replay/" for game in shared]


def staff_pages():
    models_with_pages = ["games/game", "games/playerstats", "rooms/member", "accounts/user"]
    pages = ["/admin/", STATISTICS, *(f"/admin/{each}/" for each in models_with_pages)]
    return pages + [page_of(each).replace("change", "history") for each in Member.objects.all()]


@pytest.mark.slow
def test_everything_follows_the_player_and_nothing_outlives_them(time, staff):
    assert unregistered(apps.get_models()) == []

    laptop, phone, tablet = Visitor.signed_in(NAME, email=EMAIL), Visitor(), Visitor()
    race, co_op = (Party(time, kind).joined_by("Bo") for kind in ("race", "co-op"))
    for room in (race, co_op):
        room.do(room.about("Bo", "host/"))
        room.host = room["Bo"]
    traces = Traces(rooms=[race, co_op])
    use_everything(laptop, "laptop", "numbers", "1-1", time, traces)
    use_everything(phone, "phone", "marking", "1-2", time, traces)
    use_everything(tablet, "tablet", "chording", "reduction", time, traces)

    # After signing in, all of it is the account's.
    for device in (phone, tablet):
        key = guest_key(device.get("/").wsgi_request)
        assert len(tables_holding(key)) >= 5
        assert device.sign_in(NAME).status_code == 302
        assert tables_holding(key) == ["accounts_claimedguest"]
    for game in traces.games:
        assert game.seen_by(laptop).get().status_code == 200
    data = json.loads(tablet.get("/accounts/data.json").getvalue())
    assert (data["account"]["name"], data["account"]["email"]) == (NAME, EMAIL)
    assert {game.id for game in traces.games} <= {each["id"] for each in data["games"]}
    assert {f"{MARK} {each} save" for each in ("laptop", "phone", "tablet")} == {
        each["name"] for each in data["games"] if each["name"]
    }
    assert sorted(each["game"] for each in data["uploads"]) == sorted(traces.uploads)
    assert sorted(each["lesson"] for each in data["lessons"]) == sorted(traces.lessons)
    assert len([each for each in data["puzzles"] if each["answered"]]) == traces.puzzles
    assert data["puzzle_rating"]["rating"] > 1000
    assert [f"/challenges/{each['challenge']}/" for each in data["challenges_seen"]] == traces.seen
    won = {
        (room["kind"], each["round"])
        for room in data["rooms"]
        for each in room["rounds"]
        if each["status"] == "won" and each["revealed"]
    }
    assert won == {(kind, number) for kind in ("race", "co-op") for number in (1, 2, 3)}
    assert [row["name"] for row in co_op.csv() if row["name"] != "Bo"] == [NAME] * 3
    call_command("rebuild_stats", "--check")

    # Staff act on it, which their history records.
    act(staff, USERS, "make_reset_link", laptop.user)
    staff.post(page_of(Member.objects.filter(user=laptop.user).first()), {"name": f"{MARK} II"})
    FailedMail.objects.create(user=laptop.user, failed_at=time.now, reason=f"No {EMAIL} here")
    Visitor().sign_in(NAME.upper(), "wrong")

    # After a void, no table shows the result.
    tables = ["/leaderboard/", "/leaderboard/wins/", "/daily/", *traces.challenges]
    assert all(NAME in ranked_names(staff.text(each)) for each in {*tables} - {"/daily/"})
    assert [row["status"] for row in race.csv() if row["place"] == "1"] == ["won"] * 3
    traces.results[0].seen_by(laptop).then("rename/", name=f"{MARK} best")
    void(staff, *traces.results)
    for table in tables:
        assert NAME not in ranked_names(staff.text(table)), table
    assert "won" not in {row["status"] for row in race.csv()}
    assert [(row["name"], row["place"]) for row in race.csv() if row["name"] == "Bo"] == [
        ("Bo", "1")
    ] * 3
    profile = staff.text(f"/players/{NAME}/")
    assert "Races won 0" in words(profile)
    assert game_ids(staff.text("/leaderboard/")) == []
    assert not json.loads(laptop.get("/accounts/data.json").getvalue())["best_times"]
    call_command("rebuild_stats", "--check")

    # After deletion, no table of the database and no page holds any of those names.
    assert len(tables_holding(MARK)) >= 5
    history = LogEntry.objects.count()
    assert phone.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302
    assert tables_holding(MARK) == []
    assert tables_holding(f'"user {laptop.user.pk}"') == []
    assert LogEntry.objects.count() == history > len(traces.results)
    for page in public_pages(traces):
        reader = co_op["Bo"] if page.startswith((co_op.url, "/games/")) else race["Bo"]
        assert MARK not in reader.text(page).lower(), page
    for page in [*staff_pages(), GAMES]:
        assert MARK not in staff.text(page).lower(), page
    assert staff.get(f"/players/{NAME}/").status_code == 404
    assert not Game.objects.filter(public_id__in=[game.id for game in traces.games]).exists()
    call_command("rebuild_stats", "--check")
