"""What each page's link preview says, and that it is only what a stranger may know."""

import pytest

from games.models import Game, Moderation
from games.previews.core import ReplayPreviewer
from games.services.results import void_result
from minesweeper_site.accounts.models import User
from tests.boards import A
from tests.previews.crawler import fetch_picture, preview_of, tags_of
from tests.rooms.party import Party
from tests.views.reading import everything_stored, words
from tests.visitors import BROWSER, PASSWORD, Visitor

pytestmark = pytest.mark.usefixtures("time", "db")

UNSEEN_MOVED = A.replace("*..*.*.*", ".**.*.*.")


@pytest.fixture
def sites_own():
    return preview_of(Visitor(), "/")


def public_preview(owner, url):
    """Which is the same for its owner as for a stranger."""
    preview = preview_of(Visitor(), url)
    assert preview_of(owner, url) == preview
    return preview


def picture_address(url):
    return tags_of(Visitor().get(url, headers=BROWSER))["image"]


def test_each_page_that_is_shared_has_a_preview_of_its_own(time, member):
    replay = member.won(time, 40).url + "replay/"
    challenge = member.won(time, 50).post("challenge/").url
    room = Party(time, host=member, size="small")
    urls = ["/", replay, challenge, "/daily/", "/daily/2031-03-01/", room.url, "/players/member/"]
    previews = [public_preview(member, url) for url in urls]
    assert [each.title for each in previews] == [
        *("Minesweeper", "member · Small", "member's challenge"),
        *("Daily board, 12 March 2031", "Daily board, 1 March 2031", f"Race {room.code}", "member"),
    ]
    assert previews[1].description == "Won · 40.00 s · 8 × 8, 10 mines · 3 health"
    assert len({each.picture for each in previews}) == len(urls)


def test_other_pages_have_the_sites_own(member, sites_own):
    for url in ("/help/", "/accounts/login/", "/nowhere/", member.started().url):
        assert preview_of(member, url) == sites_own


def test_a_crawler_lays_no_daily_board():
    before = everything_stored()
    preview_of(Visitor(), "/daily/")
    assert everything_stored() == before


def test_the_pictures_address_is_the_public_one(settings, guest):
    assert picture_address("/") == "http://testserver/previews/site/home.png"
    assert tags_of(guest.get("/", secure=True))["image"].startswith("https://testserver/")
    refusal = guest.get("/", headers=BROWSER | {"Host": "other.example"})
    assert (refusal.status_code, "image" in tags_of(refusal)) == (400, False)
    settings.PUBLIC_URL = "https://mines.example.org"
    assert picture_address("/") == "https://mines.example.org/previews/site/home.png"


def test_a_chinese_page_has_chinese_tags_and_the_english_picture(guest, sites_own):
    chinese, spanish = (preview_of(guest, "/", **{"Accept-Language": x}) for x in ("zh-CN", "es"))
    assert (chinese.title, chinese.picture) == ("扫雷", sites_own.picture)
    assert (spanish.title, spanish.picture == sites_own.picture) == ("Buscaminas", False)


@pytest.mark.parametrize("name", ["小明", "a.png", "a+b@c", "W" * 30])
def test_any_name_has_a_picture(time, name):
    player = Visitor.signed_in(name)
    replay, challenge = player.won(time).url + "replay/", player.won(time, 50).post("challenge/")
    for url in (f"/players/{name}/", replay, challenge.url):
        assert name in public_preview(player, url).title


def test_a_time_on_known_mines_does_not_pass_for_a_record(time, member):
    first = member.won(time)
    again = first.then("start-over/").win()
    again.post("publish/")
    assert "Not ranked" not in public_preview(member, first.url + "replay/").description
    assert "Not ranked: these mines" in public_preview(member, again.url + "replay/").description
    assert ReplayPreviewer().card(again.id).label == "Replay · Not ranked"
    assert words(Visitor().text("/players/member/")).count("Not ranked") == 1


# Mines


@pytest.mark.parametrize("ending", ["lost", "won"])
def test_games_that_differ_only_in_their_mines_have_the_same_previews(member, ending):
    """Not even a public replay shows them, since they can become a challenge's afterwards."""

    def previews(drawing):
        game = member.imported(drawing, "8 1 r", rules="classic")
        (game.win() if ending == "won" else game.play("3 3 r")).post("publish/")
        replay = public_preview(member, game.url + "replay/")
        return replay, public_preview(member, game.post("challenge/").url)

    first = previews(A)
    assert first == previews(UNSEEN_MOVED)
    assert [each.title for each in first] == ["member · Imported", "member's challenge"]


def test_a_replay_on_a_challenges_mines_has_the_challenges_preview(time, member):
    game = member.won(time)
    old = picture_address(game.url + "replay/")
    assert fetch_picture(old).status_code == 200
    challenge = game.post("challenge/").url
    assert public_preview(member, game.url + "replay/") == public_preview(member, challenge)
    assert fetch_picture(old).status_code == 404


def test_a_replay_has_none_while_its_mines_are_sealed(time, member, sites_own):
    race = Party(time).joined_by("Ann")
    race.join("member", member)
    for game in (member.begin("/daily/").lose(), race.begin().game("member").win()):
        Game.objects.filter(public_id=game.id).update(is_public=True)
        assert public_preview(member, game.url + "replay/") == sites_own
        assert fetch_picture(f"/previews/replay/{game.id}.png").status_code == 404


# Names, and what stops being public


def change_account(**fields):
    return lambda game: User.objects.update(**fields)


def delete_account(game):
    game.visitor.post("/accounts/delete/", {"password": PASSWORD})


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda game: game.post("publish/", public="off"),
        lambda game: game.post("delete/"),
        lambda game: void_result(game.stored.pk),
        lambda game: Game.objects.update(moderation=Moderation.HELD),
        change_account(is_active=False),
        delete_account,
    ],
    ids=["unpublished", "deleted", "voided", "held", "deactivated", "account deleted"],
)
def test_a_replays_preview_goes_at_once(member, sites_own, withdraw):
    game = member.started().lose()
    assert public_preview(member, game.url + "replay/") == sites_own
    game.post("publish/")
    address = picture_address(game.url + "replay/")
    known = {"If-None-Match": fetch_picture(address)["ETag"]}
    withdraw(game)
    assert fetch_picture(address, headers=known).status_code == 404
    assert public_preview(member, game.url + "replay/") == sites_own


@pytest.mark.parametrize(
    "leave", [change_account(is_hidden=True), change_account(is_active=False), delete_account]
)
def test_a_name_goes_at_once_from_a_profile_and_a_challenge(member, guest, sites_own, leave):
    game = member.imported(A, "8 1 r").lose()
    challenge, profile = game.post("challenge/").url, picture_address("/players/member/")
    nameless = public_preview(guest, guest.imported(A, "8 1 r").lose().post("challenge/").url)
    assert public_preview(member, challenge) != nameless
    assert fetch_picture(profile).status_code == 200
    leave(game)
    assert public_preview(member, challenge) == nameless
    assert public_preview(member, "/players/member/") == sites_own
    assert fetch_picture(profile).status_code == 404


def test_a_replay_shows_neither_a_hidden_name_nor_the_name_that_it_was_saved_under(member, guest):
    def published(player):
        game = player.imported(A, "8 1 r").lose()
        game.post("publish/")
        return game

    own, guests = published(member), published(guest)
    own.post("rename/", name="My secret")
    assert public_preview(member, own.url + "replay/").title == "member · Imported"
    member.post("/accounts/", {"is_hidden": "on"})
    assert public_preview(member, own.url + "replay/") == preview_of(guest, guests.url + "replay/")


def test_a_renamed_account_keeps_no_picture_with_its_old_name(time, member):
    replay, profile = member.won(time).url + "replay/", picture_address("/players/member/")
    before, _drawn = public_preview(member, replay), fetch_picture(profile)
    member.user.username = "other"
    member.user.save()
    after = public_preview(member, replay)
    assert (after.title, after.picture == before.picture) == ("other · Small", False)
    assert fetch_picture(profile).status_code == 404


def test_a_rooms_preview_tells_nothing_of_who_is_in_it_or_how_they_do(time, member):
    race = Party(time)
    empty = public_preview(race.host, race.url)
    race.joined_by("Ann").join("member", member)
    game = race.do("lock/").begin().game("member").win()
    assert public_preview(member, race.url) == empty
    assert race.code not in picture_address(race.url)
    race.do("end/")
    game.post("publish/")
    assert public_preview(member, game.url + "replay/").title == "Medium no-guess"


def test_a_closed_room_has_none(time, sites_own):
    race = Party(time)
    time.passes(days=31)
    assert public_preview(race.host, race.url) == sites_own


def test_pages_that_are_closed_to_guests_have_none(time, member, settings, sites_own):
    challenge = member.won(time).post("challenge/").url
    addresses = {url: picture_address(url) for url in (challenge, "/daily/")}
    settings.GUESTS_MAY_PLAY = False
    for url, address in addresses.items():
        assert preview_of(member, url) == sites_own
        assert fetch_picture(address).status_code == 404
