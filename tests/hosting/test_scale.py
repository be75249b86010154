from copy import copy

from tests.boards import A, layout, winning_moves
from tests.hosting.databases import query
from tests.hosting.playing import score, send, signed_up
from tests.visitors import at_once


def test_one_game_is_played_through_two_servers_in_turn_and_at_once(sites):
    first, second = sites.started_pair()
    here = signed_up(first, "ada")
    there = copy(here)
    there.server = second
    game, moves = here.imported(A), winning_moves(layout(A))
    in_turn, together = moves[:4], moves[4:-1]

    for number, move in enumerate(in_turn):
        assert send((here, there)[number % 2], game, move).status == 200
    assert score(here, game)["clicks"] == score(there, game)["clicks"] == len(in_turn)

    def through_both(tabs):
        """Each tab's move reaches both servers, as when a client retries."""
        sends = [
            lambda caller=caller, tab=tab, move=move: send(caller, game, move, tab=tab, number=1)
            for tab, move in tabs.items()
            for caller in (here, there)
        ]
        return {reply.status for reply in at_once(sends)}

    assert through_both({f"tab{number}": move for number, move in enumerate(together)}) == {200}
    assert through_both({"last": moves[-1]}) == {200}

    result = score(there, game)
    assert (result["status"], result["clicks"], result["wins"]) == ("won", len(moves), 1)
    numbers = query(first, "SELECT number FROM games_move ORDER BY number")
    assert numbers == [(number + 1,) for number in range(len(moves))]
