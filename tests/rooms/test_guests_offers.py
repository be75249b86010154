"""Where guests may only join rooms, their pages offer nothing that needs an account."""

import re
from html import unescape

import pytest
from django.urls import reverse

from tests.rooms.party import Party, single_reveals
from tests.visitors import Visitor


def refused_offers(visitor, url):
    """Follows each link of the page's content, and sends each form that has a button."""
    page = visitor.text(url).split("<main")[-1].split("</main>")[0]
    links = re.findall(r'<a\s[^>]*href="(/[^"#]*)', page)
    replies = {link: visitor.get(unescape(link), follow=True) for link in links}
    for tag, content in re.findall(r'<form([^>]*method="post"[^>]*)>(.*?)</form>', page, re.DOTALL):
        action = re.search(r'action="([^"]*)"', tag)[1]
        if "<button" in content and not action.endswith(("/moves/", "/leave/")):
            fields = dict(re.findall(r'name="(\w+)"\s+value="([^"]*)"', content))
            replies[action] = visitor.post(action, fields, follow=True)
    return [
        offer
        for offer, reply in replies.items()
        if reply.status_code == 403 or any("/login/" in to for to, _ in reply.redirect_chain)
    ]


def lost_round(time, kind, visitor):
    party = Party(time, kind, host=Visitor.signed_in("host"))
    party.join("Bo", visitor)
    game = party.begin().game("Bo")
    game.play(single_reveals(game)[0]).lose()
    party.state()  # whoever next looks at the room ends its round
    return party, game


@pytest.mark.parametrize("kind", ["race", "co-op"])
def test_a_guest_is_offered_nothing_that_is_then_refused(settings, time, db, guest, kind):
    settings.GUESTS_MAY_PLAY = False
    party, game = lost_round(time, kind, guest)
    last = game.stored.move_count
    routes = ["", "replay/", "replay/?move=1&ahead=on", "loss/", f"turning-point/?move={last}"]
    pages = [party.url + "rounds/1/", *(game.url + route for route in routes)]
    assert {page: found for page in pages if (found := refused_offers(guest, page))} == {}


def test_nor_a_new_name_for_a_game_in_their_history(settings, time, db, guest):
    settings.GUESTS_MAY_PLAY = False
    _party, game = lost_round(time, "race", guest)
    page = guest.text(reverse("history"))
    assert game.url + "replay/" in page
    assert game.url + "rename/" not in page


def test_nor_in_a_game_from_before_the_site_was_set_up_so(settings, db, guest):
    game = guest.imported(moves="8 1 r; 1 8 r", rules="classic")
    settings.GUESTS_MAY_PLAY = False
    pages = [game.url + route for route in ("", "replay/", "loss/")]
    assert {page: found for page in pages if (found := refused_offers(guest, page))} == {}


def test_an_account_is_still_offered_all_of_it(settings, time, db, member):
    settings.GUESTS_MAY_PLAY = False
    _party, game = lost_round(time, "race", member)
    page = member.text(game.url + "replay/")
    assert "Try again from here" in page
    assert "Challenge a friend" in page
