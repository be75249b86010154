"""Work that is in flight during a sign-in or a deletion lands with the account, or is refused."""

from functools import partial
from itertools import count
from random import Random

import pytest
from django.core.management import call_command
from django.db.models import F, Q

from games.models import Game, Presence
from games.rooms.models import Entry
from games.uploads.models import Upload
from minesweeper_site.accounts.cookies import guest_key
from minesweeper_site.accounts.models import PendingDeletion, User
from tests.accounts.racing import race
from tests.accounts.tables import tables_holding
from tests.admin.pages import GAMES, USERS
from tests.boards import A, layout, rows, winning_moves
from tests.replays import files
from tests.rooms.party import Party, single_reveals
from tests.training.lessons import LESSONS, Desk, finish, solution
from tests.training.puzzles import Puzzle
from tests.uploads.sending import send, win_in
from tests.visitors import HTMX, PASSWORD, Visitor

pytestmark = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]

WIN = ";".join(winning_moves(layout(A)))
_numbers = count()


class Scene:
    """Sets up one kind of write by `player`, and gives the request that makes it."""

    def __init__(self, time, player):
        self.time, self.player = time, player

    def playing(self):
        return self.player.imported(A, "8 1 r")

    def lost(self):
        return self.player.imported(A, "8 1 r; 3 3 r", rules="classic")

    def challenge(self):
        return Visitor().imported(A, "8 1 r").lose().post("challenge/").url

    def room(self, kind="race"):
        room = Party(self.time, kind, start="opening").joined_by("Bo")
        room.join("Me", self.player)
        return room

    def staff(self):
        return Visitor.signed_in(f"staff-{next(_numbers)}", is_staff=True, is_superuser=True)

    def write_new_game(self):
        return partial(self.player.post, "/games/new/", {"size": "medium", "cell": "4 4"})

    def write_import(self):
        return partial(self.player.post, "/games/import/", {"text": "\n".join(rows(A))})

    def write_move(self):
        return partial(self.playing().send, "3 3 m")

    def write_win(self):
        return partial(self.playing().send, WIN)

    def write_hint(self):
        return partial(self.playing().post, "hint/", HTMX)

    def write_save(self):
        return partial(self.playing().post, "save/", name="Mine")

    def write_next_game(self):
        return partial(self.playing().post, "next/")

    def write_start_over(self):
        return partial(self.playing().post, "start-over/")

    def write_deleting_a_game(self):
        return partial(self.lost().post, "delete/")

    def write_review(self):
        return partial(self.lost().get, "review.json")

    def write_practice(self):
        return partial(self.lost().post, "practice/", move=1)

    def write_daily(self):
        return partial(self.player.post, "/daily/")

    def write_new_challenge(self):
        return partial(self.lost().post, "challenge/")

    def write_challenge_attempt(self):
        return partial(self.player.post, self.challenge())

    def write_seeing_mines(self):
        return partial(self.player.post, self.challenge() + "mines/")

    def write_upload(self):
        return partial(send, self.player, files.evf(win_in(16)), files.evf(win_in(32)))

    def write_first_lesson_offer(self):
        return self.player.new().get

    def write_lesson(self):
        exercises = LESSONS["numbers"].exercises
        finish(self.player, "numbers", range(1, len(exercises)))
        desk = Desk(self.player, "numbers", len(exercises))
        *moves, last = solution(exercises[-1])
        for move in moves:
            desk.post(moves=str(move))
        return partial(desk.send, moves=str(last))

    def write_next_puzzle(self):
        return partial(self.player.post, "/puzzles/next/", {"theme": "one-number"})

    def write_answer(self):
        puzzle = Puzzle.next(self.player, theme="one-number")
        return partial(puzzle.post, moves=f"{puzzle.cells()['safe'][0]} r")

    def write_training_mistakes(self):
        self.lost()
        return partial(self.player.post, "/puzzles/next/", {"source": "mine"})

    def write_new_room(self):
        return partial(self.player.post, "/rooms/new/", {"kind": "race", "size": "small"})

    def write_joining(self):
        room = Party(self.time, "co-op", start="opening").joined_by("Bo").begin()
        return partial(room.post, "join/", self.player, nickname="Me")

    def write_presence(self):
        self.room()
        self.time.passes(seconds=10)
        return partial(self.player.get, "/call/")

    def write_leaving(self):
        room = self.room().begin()
        room.state()
        return partial(room.post, "leave/", self.player)

    def write_co_op_move(self):
        game = self.room("co-op").begin().game("Me")
        return partial(game.send, single_reveals(game)[0])

    def write_start_of_a_round(self):
        return partial(self.room().post, "start/")

    def write_end_of_a_round(self):
        room = self.room().begin()
        room.state()
        return partial(room.post, "end/")

    def write_void(self):
        room = self.room().begin()
        game = room.game("Me").lose()
        room.do("end/")
        fields = {"action": "void_results", "_selected_action": game.stored.pk, "confirmed": "yes"}
        return partial(self.staff().post, GAMES, fields)

    def write_preferences(self):
        return partial(self.player.post, "/preferences/mode/", {"mode": "mark"})


class AccountScene(Scene):
    def write_sign_in(self):
        guest = Visitor()
        guest.imported().win()
        return partial(guest.sign_in, self.player.user.username)

    def write_new_password(self):
        new = {f"new_password{n}": PASSWORD.upper() for n in (1, 2)}
        return partial(self.player.post, "/accounts/password/", {"old_password": PASSWORD, **new})

    def write_new_email(self):
        fields = {"email": "new@example.org", "password": PASSWORD}
        return partial(self.player.post, "/accounts/email/", fields)

    def write_reset_link(self):
        fields = {"action": "make_reset_link", "_selected_action": self.player.user.pk}
        return partial(self.staff().post, USERS, fields)

    def write_renaming(self):
        self.room()
        fields = {"username": f"{self.player.user.username}-renamed", "is_active": "on"}
        return partial(self.staff().post, f"{USERS}{self.player.user.pk}/change/", fields)

    def write_deletion_by_staff(self):
        self.room().begin().state()
        return partial(self.staff().post, f"{USERS}{self.player.user.pk}/delete/", {"post": "yes"})


def writes(scene):
    return [name.removeprefix("write_") for name in dir(scene) if name.startswith("write_")]


@pytest.fixture
def seeds(request):
    return [Random(f"{request.node.name} {n}") for n in range(request.config.getoption("races"))]


def assert_all_is_in_order():
    call_command("rebuild_stats", "--check", verbosity=0)
    for owner, user_id, key in Upload.objects.values_list("owner", "game__user", "game__guest_key"):
        assert owner == (f"user {user_id}" if user_id else f"guest {key}")
    racing = Entry.objects.filter(game__crew=None, game__isnull=False)
    is_own = Q(game__user=F("member__user")) | Q(game__guest_key=F("member__guest_key"))
    assert not racing.exclude(is_own).exists()


@pytest.mark.parametrize("write", writes(Scene))
def test_a_sign_in_races_each_write(write, seeds, time):
    lengths = [30, 50]
    for number, random in enumerate(seeds):
        account, guest = Visitor.signed_in(f"player-{number}"), Visitor()
        key = guest_key(guest.get("/") and guest.get("/help/").wsgi_request)
        if has_done_it_too := random.random() < 0.3:
            getattr(Scene(time, account), f"write_{write}")()()
        request, tab = getattr(Scene(time, guest), f"write_{write}")(), guest.other_tab()
        requests = [request, partial(tab.sign_in, account.user.username)]
        (written, signed_in), lengths = race(random, requests, lengths)

        assert (signed_in.status_code, written.status_code < 500) == (302, True), number
        assert tables_holding(key) == ["accounts_claimedguest"], number
        if written.status_code == 302 and written.url.startswith(("/games/", "/puzzles/")):
            assert tab.get(written.url).status_code == 200, number
        if write == "upload":
            statuses = [tab.get(each["game"]).status_code for each in written.json()["results"]]
            assert statuses == [200, 200] or has_done_it_too  # then second copies are dropped
            assert Upload.objects.filter(game__user=account.user).count() == 2, number
    assert_all_is_in_order()


@pytest.mark.parametrize("write", writes(AccountScene))
def test_a_deletion_races_each_write(write, seeds, time):
    lengths = [30, 80]
    for number, random in enumerate(seeds):
        account = Visitor.signed_in(name := f"vanishing-{number}")
        request = getattr(AccountScene(time, account), f"write_{write}")()
        deletion = partial(account.other_tab().post, "/accounts/delete/", {"password": PASSWORD})
        (written, deleted), lengths = race(random, [request, deletion], lengths)

        assert max(written.status_code, deleted.status_code) < 500, number
        if write in ("new_password", "renaming") and deleted.get("Location") != "/":
            assert User.objects.get(pk=account.user.pk).is_active, number  # refused, and whole
            User.objects.filter(pk=account.user.pk).delete()
            continue
        assert not User.objects.filter(pk=account.user.pk).exists(), number
        assert not PendingDeletion.objects.exists()
        # A sign-in that comes too late is a wrong password, which is counted under the typed name.
        assert set(tables_holding(name)) <= (
            {"axes_accessattempt"} if write == "sign_in" else set()
        )
        assert not Game.objects.filter(crew__has_key=f"user {account.user.pk}").exists()
        assert not Presence.objects.filter(owner=f"user {account.user.pk}").exists()
    assert_all_is_in_order()
