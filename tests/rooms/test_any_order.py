"""Whatever happens in a race's room, in whatever order, every table agrees with a plain model."""

import random
import re
from dataclasses import dataclass, field
from itertools import count

import pytest

from games.services import stats
from tests.admin.pages import void
from tests.boards import winning_moves
from tests.rooms.party import Party, reveal
from tests.views.reading import game_ids, words
from tests.visitors import PASSWORD, Seat, Visitor

pytestmark = pytest.mark.usefixtures("db")

HEALTH = 2


@dataclass(eq=False)
class Person:
    number: int
    browser: Visitor | None  # none once nothing leads to this member
    name: str
    account: str = ""  # also for a nickname that has signed in to another member's account
    is_guest: bool = True
    role: str = "player"
    is_name_given: bool = False

    @property
    def shown(self):
        return self.name or "A former player"


@dataclass(eq=False)
class Attempt:
    game: Seat | None
    account: str
    moved: bool = False
    status: str = "playing"
    cells: int = 0
    hits: int = 0
    seconds: int = 0
    is_void: bool = False

    @property
    def sort_key(self):
        return (0, self.hits, self.seconds) if self.status == "won" else (1, -self.cells, self.hits)


def table_of(round):
    """Each line is (place, points, person)."""
    counted = {
        person: attempt.sort_key
        for person, attempt in round.items()
        if attempt.moved and not attempt.is_void and person.role != "removed"
    }
    lines = [
        (
            1 + sum(other < sort_key for other in counted.values()),
            sum(other >= sort_key for other in counted.values()),
            person,
        )
        for person, sort_key in counted.items()
    ]
    return sorted(lines, key=lambda line: (line[0], line[2].number))


@dataclass
class Story:
    """Each step acts on the site, and then on the model."""

    race: Party
    staff: Visitor
    chance: random.Random
    people: list = field(default_factory=list)
    ended: list = field(default_factory=list)
    running: dict | None = None
    seconds: int = 0
    profiles: set = field(default_factory=set)
    serial: count = field(default_factory=lambda: count(1))

    def name(self, stem):
        return f"{stem}{next(self.serial)}x"

    def someone(self, *roles, condition=lambda person: person.browser):
        found = [each for each in self.people if each.role in roles and condition(each)]
        return self.chance.choice(found) if found else None

    def attempts(self, person):
        return [each[person] for each in [*self.ended, self.running or {}] if person in each]

    def new_account(self):
        self.profiles.add(name := self.name("user"))
        return name, Visitor.signed_in(name)

    def join(self):
        is_guest = self.chance.random() < 0.6
        name, browser = (self.name("nick"), Visitor()) if is_guest else self.new_account()
        self.race.join(name, browser)
        account = "" if is_guest else name
        self.people.append(Person(len(self.people) + 2, browser, name, account, is_guest))

    def leave(self):
        if person := self.someone("player"):
            self.race.do("leave/", person.browser)
            person.role = "left"
            attempt = (self.running or {}).get(person)
            if attempt and attempt.moved and attempt.status == "playing":
                attempt.status = "given-up"

    def come_back(self):
        if person := self.someone("left"):
            self.race.do("join/", person.browser, nickname=(name := self.name("again")))
            person.role = "player"
            if person.is_guest and not person.is_name_given:
                person.name = name

    def start(self):
        players = [each for each in self.people if each.role == "player"]
        if self.running is None and players:
            self.race.begin()
            self.seconds, self.running = 0, {}
            for each in players:
                game = Seat(each.browser, self.race.state(each.browser)["game"])
                self.running[each] = Attempt(game, each.account)

    def move(self):
        def can_move(person):
            return person in (self.running or {}) and self.running[person].status == "playing"

        if not (person := self.someone("player", condition=can_move)):
            return
        attempt = self.running[person]
        game, attempt.moved = attempt.game.seen_by(person.browser), True
        match self.chance.choice(["reveal", "reveal", "hit", "win"]):
            case "reveal":
                reveal(game, cells := self.chance.randint(1, 2))
                attempt.cells += cells
            case "hit":
                game.play(f"{game.mines[attempt.hits]} r")
                attempt.hits += 1
                attempt.status = "lost" if attempt.hits == HEALTH else "playing"
            case "win":
                game.play(";".join(winning_moves(game.layout, game.stored.cells)))
                attempt.status, attempt.seconds = "won", self.seconds

    def wait(self):
        self.race.time.passes(seconds=(seconds := self.chance.choice([1, 5, 15])))
        self.seconds += seconds

    def end(self):
        self.race.do("end/")
        self.close_round()

    def remove(self):
        if person := self.someone("player", "left"):
            self.race.do(f"players/{person.number}/remove/")
            person.role = "removed"

    def readmit(self):
        if person := self.someone("removed", condition=bool):
            self.race.do(f"players/{person.number}/readmit/")
            person.role = "player" if person.browser else "left"

    def rename(self):
        if person := self.someone("player", "left"):
            self.race.do(f"players/{person.number}/", nickname=(name := self.name("given")))
            person.name, person.is_name_given = name, True

    def guest(self):
        roles = ("player", "left", "removed")
        return self.someone(*roles, condition=lambda each: each.browser and each.is_guest)

    def claim(self, person, account):
        assert person.browser.sign_in(account).status_code == 302
        person.account = account
        for attempt in self.attempts(person):
            attempt.account = account

    def sign_in(self):
        if person := self.guest():
            self.claim(person, self.new_account()[0])
            person.is_guest = False
            person.name = person.name if person.is_name_given else person.account

    def sign_in_to_a_member(self):
        guest = self.guest()
        own = self.someone("player", "left", condition=lambda p: p.browser and not p.is_guest)
        if not (guest and own):
            return
        self.claim(guest, own.account)
        guest.browser = None
        if guest.role == "removed":
            return
        for round in [*self.ended, self.running or {}]:
            if guest in round and own not in round:
                round[own] = round.pop(guest)
            elif guest in round and round[guest].moved and not round[own].moved:
                round[own], round[guest] = round[guest], round[own]
        own.role = "player" if guest.role == "player" else own.role
        guest.role = "left"
        if guest.is_name_given and not own.is_name_given:
            own.name, own.is_name_given, guest.name = guest.name, True, f"{guest.name} 2"

    def delete(self):
        roles = ("player", "left", "removed")
        if not (person := self.someone(*roles, condition=lambda p: p.browser and not p.is_guest)):
            return
        assert person.browser.post("/accounts/delete/", {"password": PASSWORD}).status_code == 302
        self.profiles.remove(account := person.account)
        for each in [each for each in self.people if each.account == account]:
            each.name, each.account, each.browser = "", "", None
            each.role = "removed" if each.role == "removed" else "left"
            for attempt in self.attempts(each):
                attempt.game = None
                attempt.status = "given-up" if attempt.status == "playing" else attempt.status

    def void(self):
        attempts = [attempt for person in self.people for attempt in self.attempts(person)]
        results = [each for each in attempts if each.game and each.moved and not each.is_void]
        if results := [each for each in results if each.status != "playing"]:
            attempt = self.chance.choice(results)
            void(self.staff, attempt.game)
            attempt.is_void = True

    def close_round(self):
        if self.running is not None:
            for attempt in self.running.values():
                attempt.status = "given-up" if attempt.status == "playing" else attempt.status
            self.ended.append(self.running)
            self.running = None

    def advance_round(self):
        if not any(
            person.role == "player" and each.status == "playing"
            for person, each in (self.running or {}).items()
            if each.moved or self.seconds < 30
        ):
            self.close_round()


STEPS = {
    Story.move: 14,
    Story.start: 5,
    Story.wait: 3,
    Story.end: 2,
    Story.join: 2,
    Story.remove: 2,
    Story.readmit: 2,
    Story.void: 2,
    Story.rename: 2,
    **dict.fromkeys([Story.leave, Story.come_back, Story.delete], 1),
    **dict.fromkeys([Story.sign_in, Story.sign_in_to_a_member], 1),
}


def lines_of(html, pattern, item):
    """The words of each item in the first element that matches, without the mark of a guest."""
    found = re.search(pattern, html, re.DOTALL)
    items = re.findall(rf"<{item}\b.*?</{item}>", found[0], re.DOTALL) if found else []
    return [words(each) for each in items]


def table_in(html, name):
    return lines_of(html, rf'<table id="{name}".*?</table>', "tr")[1:]


def begin_with(lines, beginnings):
    return len(lines) == len(beginnings) and all(map(str.startswith, lines, beginnings))


def check_state(story):
    state, round = story.race.state(), story.running or (story.ended or [{}])[-1]
    assert (state["status"] == "playing") == (story.running is not None)
    keys = ("place", "points", "name", "guest", "status", "hits")
    placed = [tuple(each[key] for key in keys) for each in state["players"] if each["place"]]
    assert placed == [
        (place, points, p.shown, p.is_guest and bool(p.name), round[p].status, round[p].hits)
        for place, points, p in table_of(round)
    ]
    listed = {person.number for *_, person in table_of(round)}
    waiting = [p for p in story.people if p.role == "player" and p.number not in listed]
    unplaced = [(each["name"], each["points"]) for each in state["players"] if not each["place"]]
    assert sorted(unplaced) == sorted((person.shown, 0) for person in waiting)


def check_csv(story):
    assert [(r["round"], r["place"], r["points"], r["name"]) for r in story.race.csv()] == [
        (str(number), str(place), str(points), person.shown)
        for number, round in enumerate(story.ended, 1)
        for place, points, person in table_of(round)
    ]


def totals_of(story):
    lines = [line for round in story.ended for line in table_of(round)]
    points = {person: sum(n for _, n, p in lines if p is person) for *_, person in lines}
    wins = {person: sum(n == 1 for n, _, p in lines if p is person) for person in points}
    in_order = sorted(points, key=lambda person: (-points[person], -wins[person], person.number))
    place = {p: 1 + sum(each > points[p] for each in points.values()) for p in points}
    return [(place[each], each.shown, wins[each], points[each]) for each in in_order]


def check_pages(story):
    race, host = story.race, story.race.host
    if story.running is not None or not story.ended:
        return
    room, screen = host.text(race.url), host.text(race.url + "screen/")
    latest, totals = table_of(story.ended[-1]), totals_of(story)
    for page in (room, host.text(f"{race.url}rounds/{len(story.ended)}/")):
        lines = table_in(page, "round-table")
        assert begin_with(lines, [f"{place} {person.shown} " for place, _, person in latest])
        assert [line.split()[-1] for line in lines] == [str(points) for _, points, _ in latest]
    for page in (room, screen):
        podium = lines_of(page, r'<ol class="podium".*?</ol>', "li")
        assert begin_with(podium, [f"{person.shown} {place} " for place, _, person in latest[:3]])
    if len(story.ended) > 1:
        assert table_in(room, "totals-table") == [" ".join(map(str, each)) for each in totals]
    ranking = lines_of(screen, r'<section class="ranking".*?</ol>', "li")
    assert ranking == [f"{place} {name} {points}" for place, name, _, points in totals]


def check_profiles(story):
    rounds = [*story.ended, story.running or {}]
    for account in story.profiles:
        page = words(story.race.host.text(f"/players/{account}/"))
        places = [
            [place for place, _, person in table_of(round) if person.account == account]
            for round in story.ended
        ]
        played, won = sum(map(bool, places)), sum(1 in each for each in places)
        assert f"Races played {played} Races won {won}" in page
        own = [each for round in rounds for each in round.values() if each.account == account]
        results = [each for each in own if each.moved and each.status != "playing"]
        counted = [each.status == "won" for each in results if not each.is_void]
        assert f"Wins {sum(counted)} Losses {len(counted) - sum(counted)} " in page
        (browser,) = [
            each.browser for each in story.people if each.account == account and each.browser
        ]
        history = browser.text("/games/history/").partition("<main")[2]  # without the call
        assert set(game_ids(history)) == {each.game.id for each in results}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_every_table_agrees_with_the_model(time, staff, seed):
    story = Story(Party(time, health=HEALTH, minutes=180), staff, random.Random(seed))
    for _ in range(5):
        story.join()
    for step in [*story.chance.choices(list(STEPS), list(STEPS.values()), k=60), Story.end]:
        step(story)
        story.advance_round()
        for check in (check_state, check_csv, check_pages, check_profiles):
            check(story)
    assert story.ended
    for person in story.people:
        if user := person.browser and person.browser.user:
            assert stats.rebuild(user.pk) == []
