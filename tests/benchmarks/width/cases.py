"""Every page and action, by each way of calling it. Add a line for each new route or command.

`{name}` is an attribute of `Inputs`. Say `grows=True` if the job itself is ten times as large at
ten times the size, as a board's page is. A page of a list is not, however long the list.
"""

import json
from functools import partial

from tests.benchmarks.width.inputs.base import MOVES_IN_A_REQUEST, require
from tests.benchmarks.width.sites import USUAL, cpu_seconds
from tests.benchmarks.width.ways import Case, GamePage, command, filled, get, post, wait_until
from tests.visitors import PASSWORD

WIN_AND_NEXT_GAME = "An expert win and Next game"

get_all, post_all = partial(get, grows=True), partial(post, grows=True)


def terms(**more):
    return lambda inputs: {**inputs.size.terms, **more}


def socket(name, prepare, **options):
    return [Case(name, "socket", "/live/", prepare, **options)]


def socket_move(game, moves):
    def prepare(inputs):
        return partial(GamePage(inputs, inputs.player, inputs[game]).play, filled(moves, inputs))

    return prepare


def json_socket(name, **fields):
    def prepare(inputs):
        message = {key: filled(value, inputs) for key, value in fields.items()}
        line = inputs.enter_context(inputs.player.socket(query="?format=json"))

        def ask(message):
            line.connection.send(json.dumps(message))
            answer = line.hear()
            require(answer.startswith("{") and "refused" not in json.loads(answer), answer[:80])

        if "game" in message:
            ask({"game": message["game"]})
        return partial(ask, message)

    return [Case(name, "JSON socket", "/live/", prepare, grows=True)]


def open_socket(inputs):
    player, game = inputs.player, inputs.playing
    return lambda: GamePage(inputs, player, game)


def win_and_next_game(inputs):
    """From the last reveal until the next game is followed and the win is on the tables."""
    player, seed = inputs.player, f"{inputs.run_seed} win {inputs.turn}"
    game, _, moves = inputs.begin(player, {"size": "expert"}, USUAL.grid, seed)
    page = GamePage(inputs, player, game)
    page.play(";".join(moves[:-1][:MOVES_IN_A_REQUEST]))
    ranked_wins = partial(
        inputs.first, "games.PlayerStats", "ranked_wins", user=player.pk, size="expert"
    )
    before = ranked_wins()

    def win():
        page.play(moves[-1])
        require(page.answer["status"] == "won", "no win")
        page.next_game()
        wait_until(lambda: ranked_wins() > before, "the win was not ranked")

    return win


def subscribe(**message):
    def prepare(inputs):
        text = json.dumps({name: filled(value, inputs) for name, value in message.items()})
        line = inputs.enter_context(inputs.member.socket(max_queue=None))

        def ask():
            line.connection.send(text)
            require(not line.hear()["refused"], "refused")

        return ask

    return prepare


def co_op_move(inputs):
    """Until every member has been told."""
    game, move = inputs.co_op_game, inputs.co_op_move
    mover, *others = [GamePage(inputs, member, game) for member in inputs.members]
    mover.number = 1 + inputs.turn

    def play():
        mover.play(move)
        for page in others:
            page.line.hear()

    return play


def upload(files):
    def prepare(inputs):
        person, contents = inputs.newcomer, files(inputs)

        def send():
            errors = [each["error"] for each in person.upload(*contents).json()["results"]]
            require(not any(errors), errors)

        return send

    return prepare


def serve(inputs):
    server = inputs.empty_server

    def start():
        with server:
            return sum(cpu_seconds(server.process_ids()).values())

    return start


IN_PLACE = {"in_place": "on"}
NEW_PASSWORD = {"new_password1": "another long phrase", "new_password2": "another long phrase"}
UNFINISHED = {"game": lambda inputs: inputs.unfinished}

PLAYING = [
    get("Front page", "/", "regular"),
    get("Front page, for a guest", "/", "guest"),
    get("New game's form", "/games/new/"),
    post_all("New game", "/games/new/", fields=terms()),
    post_all("New game", "/games/new/", fields=terms(), ways="JSON", status=201),
    json_socket("New game", new=terms()),
    post_all(
        "First reveal on the front page",
        "/games/new/",
        "guest",
        terms(cell="4 4", **IN_PLACE),
        ways="htmx",
    ),
    get("Import's form", "/games/import/"),
    post_all("Import a board", "/games/import/", fields={"text": "{layout_text}"}),
    get_all("A game", "/games/{playing}/", ways="page htmx"),
    get_all("An ended game", "/games/{lost}/"),
    socket("Open a socket and follow a game", open_socket, grows=True),
    *(
        cases
        for name, game, moves in [
            ("First reveal", "blank", "4 4 r"),
            ("First reveal, no-guess", "blank_no_guess", "4 4 r"),
            ("First reveal, Evil", "blank_evil", "4 4 r"),
            ("A rescue", "must_guess", "{first_rescue[1]}"),
            ("A move", "playing", "{moves_left[0]}"),
            ("A loss", "playing", "{fatal_moves}"),
        ]
        for cases in (
            post_all(
                name, f"/games/{{{game}}}/moves/", fields={"moves": moves}, ways="page htmx JSON"
            ),
            socket(name, socket_move(game, moves), grows=True),
            json_socket(name, game=f"{{{game}}}", moves=moves),
        )
    ),
    socket(WIN_AND_NEXT_GAME, win_and_next_game, turns=21),
    post_all("Next game", "/games/{playing}/next/", fields=IN_PLACE, ways="page htmx"),
    post_all("Start Over", "/games/{playing}/start-over/"),
    post_all("Pause", "/games/{playing}/pause/", fields=IN_PLACE, ways="page htmx"),
    post_all("Resume", "/games/{paused}/resume/", fields=IN_PLACE, ways="page htmx"),
    post("Save", "/games/{playing}/save/", fields={"name": "Later"}),
    post("Quit", "/games/{playing}/quit/"),
    post("Accept an ordinary board", "/games/{blank_no_guess}/ordinary/"),
    get_all("Print", "/games/{playing}/print/"),
    get_all("Map", "/games/{playing}/map.txt", ways="file"),
    get("Score", "/games/{playing}/score.json", ways="JSON"),
    get("Rename's form", "/games/{playing}/rename/"),
    post("Rename", "/games/{playing}/rename/", fields={"name": "Later"}),
    get("Delete's form", "/games/{lost}/delete/"),
    post_all("Delete a game", "/games/{lost}/delete/"),
    post_all("Hint", "/games/{playing}/hint/", ways="page htmx JSON"),
    post_all("Why was that a mine", "/games/{playing}/why/", ways="page htmx JSON"),
    post_all("Show risks", "/games/{playing}/overlay/", ways="page htmx"),
    get_all("Risks", "/games/{with_overlay}/risks/", ways="htmx"),
]

AFTER_A_GAME = [
    get_all("A replay, first view", "/games/{lost}/replay/"),
    get_all("A replay", "/games/{reviewed}/replay/"),
    get_all("ZiNi", "/games/{lost}/zini/", ways="htmx"),
    get_all("ZiNi's line", "/games/{lost}/replay/zini/"),
    get_all("Score of an ended game", "/games/{lost}/score.json", ways="JSON"),
    get_all("Review, first view", "/games/{lost}/review.json", ways="JSON"),
    get_all("Review", "/games/{reviewed}/review.json", ways="JSON"),
    get_all("Explain a loss", "/games/{lost}/loss/", ways="htmx"),
    get_all("Turning point", "/games/{reviewed}/turning-point/?move={last_move}", ways="htmx"),
    get_all("Export a board", "/games/{reviewed}/export/", ways="file"),
    get_all("Export a replay", "/games/{reviewed}/export/?format=rawvf", ways="file"),
    post_all(
        "Practise",
        "/games/{reviewed}/practice/",
        fields=lambda inputs: {"move": inputs.last_move // 2},
    ),
    post("Publish", "/games/{lost}/publish/"),
    post_all("Set a challenge", "/games/{lost}/challenge/"),
    get("A challenge", "/challenges/{challenge}/", "regular"),
    post_all("Take a challenge", "/challenges/{challenge}/", "newcomer"),
    post("See a challenge's mines", "/challenges/{challenge}/mines/", "newcomer"),
    get("A link preview", "/previews/{preview[kind]}/{preview[key]}.png", "guest", ways="file"),
]

LISTS = [
    get("Load", "/games/", "regular"),
    post_all("Give up many", "/games/give-up/", fields=UNFINISHED),
    post_all("Delete many", "/games/delete/", fields=UNFINISHED),
    get("History", "/games/history/", "regular"),
    get("History, by pace", "/games/history/?sort=-pace&size=expert", "regular"),
    get_all("History as CSV", "/games/history.csv", "regular", ways="file"),
    get("Profile", "/players/{regular.name}/", "regular"),
    get("Leaderboard", "/leaderboard/", "regular"),
    *(
        get(f"Leaderboard by {by}", f"/leaderboard/?size=expert&by={by}", "regular")
        for by in ("efficiency", "mastery", "streak")
    ),
    get("Most wins", "/leaderboard/wins/", "regular"),
    get("Daily board", "/daily/", "regular"),
    get("An earlier daily board", "/daily/{yesterday}/", "regular"),
    post("Begin the daily board", "/daily/", "newcomer"),
    get("Help", "/help/"),
    get("Goodbye", "/goodbye/"),
    get("Offline page", "/offline/"),
    get("Manifest", "/manifest.webmanifest", ways="JSON"),
    get("Health check", "/healthz", "guest", ways="file"),
]

LESSON_MOVE = {"cells": "{lesson_cells}", "moves": "{lesson_move}"}
TRAINING = [
    get("Lessons", "/learn/", "regular"),
    get("A lesson", "/learn/{lesson}/", "regular"),
    post(
        "A lesson's move", "/learn/{lesson}/", "regular", LESSON_MOVE, ways="page htmx", status=200
    ),
    get("Puzzles", "/puzzles/", "regular"),
    get("Puzzle record", "/puzzles/record/", "regular"),
    post("Next puzzle", "/puzzles/next/", "regular"),
    post_all("Train my mistakes", "/puzzles/next/", "loser", {"source": "mine"}),
    get("A puzzle", "/puzzles/{puzzle}/", "regular"),
    get("A puzzle's map", "/puzzles/{puzzle}/map.txt", "regular", ways="file"),
    post(
        "Answer a puzzle",
        "/puzzles/{puzzle}/answer/",
        "regular",
        {"moves": "{puzzle_answer}"},
        ways="page htmx JSON",
    ),
    get("Analysis board", "/analyse/"),
    post_all(
        "Analyse", "/analyse/", fields={"text": "{position_text}"}, ways="page JSON", status=200
    ),
]

UPLOADS = [
    get("Uploads", "/replays/", "regular"),
    [Case("Upload a replay", "JSON", "/replays/", upload(lambda i: [i.replay_file]), grows=True)],
    [Case("Upload many", "JSON", "/replays/", upload(lambda i: i.replay_files), grows=True)],
    get("Delete uploads' form", "/replays/delete/", "regular"),
    post_all("Delete uploads", "/replays/delete/", "uploader", {"before": "{now}"}),
]

ROOMS = [
    get_all("A room, after a round", "/rooms/{ended_race}/", "member"),
    get("Rooms", "/rooms/", "member"),
    get("New room's form", "/rooms/new/"),
    post("Open a room", "/rooms/new/", "newcomer", {"kind": "race"}),
    get_all("Wait for a round", "/rooms/{ended_race}/board/", "member"),
    get_all("A round's replay", "/rooms/{ended_race}/rounds/{first_round}/", "member"),
    get_all("A room's results", "/rooms/{ended_race}/results.csv", "host", ways="file"),
    post_all("Join a room", "/rooms/{lobby}/join/", "visitor", {"nickname": "{unique}"}),
    post_all("Leave a room", "/rooms/{lobby}/leave/", "joiner"),
    get_all("A member's form", "/rooms/{lobby}/players/{joiner_number}/", "host"),
    post_all(
        "Rename a member",
        "/rooms/{lobby}/players/{joiner_number}/",
        "host",
        {"nickname": "{unique}"},
    ),
    post_all("Remove a member", "/rooms/{lobby}/players/{joiner_number}/remove/", "host"),
    post_all("Readmit a member", "/rooms/{lobby}/players/{removed_number}/readmit/", "host"),
    post_all("Hand a room over", "/rooms/{lobby}/players/{next_host_number}/host/", "host"),
    post("Unlock a room", "/rooms/{lobby}/lock/", "host", {"locked": "off"}),
    post("List a room", "/rooms/{lobby}/list/", "host"),
    get("A room's terms", "/rooms/{lobby}/terms/", "host"),
    post(
        "Change a room's terms",
        "/rooms/{lobby}/terms/",
        "host",
        {"size": "expert", "start": "opening"},
    ),
    get_all("A room, during a round", "/rooms/{running_race}/", "member"),
    get_all("A room's screen", "/rooms/{running_race}/screen/", "host"),
    get_all("A room's screen with boards", "/rooms/{running_race}/screen/?boards=on", "host"),
    get_all("A room's state", "/rooms/{running_race}/state.json", "member", ways="JSON"),
    get_all("A room's news", "/rooms/{running_race}/news/", "member", ways="htmx"),
    socket("A room's news", subscribe(room="{running_race}"), grows=True),
    get("The call", "/call/", "member", ways="htmx"),
    socket("The call", subscribe(call="mine")),
    post_all("End a round", "/rooms/{running_race}/end/", "host", turns=3),
    post_all("Start a round", "/rooms/{lobby}/start/", "host", turns=3),
    get_all(
        "Open a round's games", "/rooms/{opening_race}/state.json", "host", ways="JSON", turns=3
    ),
    get_all("A co-op game", "/games/{co_op_game}/", "member"),
    post(
        "Point at a cell",
        "/rooms/{co_op}/point/",
        "member",
        {"cell": "3 4"},
        ways="htmx",
        status=204,
    ),
    socket("A co-op move", co_op_move, grows=True, turns=3),
]

SIGN_UP = {"username": "{unique}", "password1": PASSWORD, "password2": PASSWORD}
SIGN_IN = {"username": "{newcomer.name}", "password": PASSWORD}
PREFERENCES = {"theme": "dark", "cell_size": "auto", "hold_ms": 300}
ACCOUNTS = [
    get("Sign-up's form", "/accounts/signup/", "guest"),
    post("Sign up", "/accounts/signup/", "guest", SIGN_UP),
    get("Sign-in's form", "/accounts/login/", "guest"),
    post("Sign in", "/accounts/login/", "guest", SIGN_IN),
    post_all("Sign in with a guest's games", "/accounts/login/", "keen_guest", SIGN_IN, turns=3),
    get("Sign-out's form", "/accounts/logout/"),
    post("Sign out", "/accounts/logout/", "newcomer"),
    get("Account", "/accounts/", "regular"),
    post("Hide a profile", "/accounts/", "newcomer", {"is_hidden": "on"}),
    get("Email's form", "/accounts/email/"),
    post(
        "Change email",
        "/accounts/email/",
        "newcomer",
        {"email": "{unique}@example.org", "password": PASSWORD},
    ),
    get("Password's form", "/accounts/password/"),
    post(
        "Change password",
        "/accounts/password/",
        "newcomer",
        {"old_password": PASSWORD, **NEW_PASSWORD},
    ),
    get("Reset's form", "/accounts/reset/", "guest"),
    get("Reset sent", "/accounts/reset/sent/", "guest"),
    get("A reset link", "/accounts/reset/{reset[user]}/{reset[token]}/", "guest", status=302),
    get_all("Download an account", "/accounts/data.json", "regular", ways="JSON", turns=3),
    get("Account deletion's form", "/accounts/delete/", "regular"),
    post_all("Delete an account", "/accounts/delete/", "leaver", {"password": PASSWORD}, turns=3),
    get("Preferences", "/preferences/"),
    post("Change preferences", "/preferences/", "newcomer", PREFERENCES),
    post("Choose a language", "/preferences/language/", "newcomer", {"language": "es"}),
    post(
        "Choose a mode", "/preferences/mode/", "newcomer", {"mode": "mark"}, ways="htmx", status=204
    ),
]


def admin_pages(model, *, may="", row_grows=False):
    """Django's six routes for a model. Those for what staff `may` not do answer 403."""
    name = model.partition("/")[2]
    page = partial(get, who="staff", turns=3)
    row = f"/admin/{model}/{{{name}_pk}}/"
    yield page(f"Admin: {name} list", f"/admin/{model}/")
    yield page(f"Admin: {name}", f"{row}change/", grows=row_grows)
    yield page(f"Admin: {name} by its old address", row, status=302)
    yield page(f"Admin: {name} history", f"{row}history/")
    for action, path in ("add", f"/admin/{model}/add/"), ("delete", f"{row}delete/"):
        yield page(f"Admin: {name} {action} form", path, status=200 if action in may else 403)


def admin_action(name, model, action, rows, **fields):
    fields = {"action": action, "_selected_action": lambda inputs: inputs[rows], **fields}
    return post_all(f"Admin: {name}", f"/admin/{model}/", "staff", fields, turns=3)


ADMIN = [
    get("Admin: overview", "/admin/", "staff"),
    get("Admin: an app", "/admin/{admin_app}/", "staff"),
    get_all("Admin: statistics", "/admin/stats/", "watching_staff"),
    get_all("Admin: statistics, of all time", "/admin/stats/?period=all", "watching_staff"),
    get_all("Admin: a statistic as CSV", "/admin/stats/{statistic}.csv", "staff", ways="file"),
    get("Admin: sign-in's form", "/admin/login/", "guest"),
    post("Admin: sign out", "/admin/logout/", "newcomer"),
    get("Admin: password", "/admin/password_change/", "staff"),
    get("Admin: password changed", "/admin/password_change/done/", "staff"),
    get("Admin: autocomplete", "/admin/autocomplete/", "staff", ways="JSON", status=403),
    get("Admin: words for scripts", "/admin/jsi18n/", "staff", ways="file"),
    get("Admin: view on site", "/admin/r/{user_type}/{user_pk}/", "staff", status=302),
    get("Admin: no such page", "/admin/{unique}", "staff", status=404),
    *admin_pages("games/game", row_grows=True),
    *admin_pages("games/board", row_grows=True),
    *admin_pages("games/playerstats"),
    *admin_pages("accounts/user", may="add delete"),
    *admin_pages("accounts/forbiddenname", may="add delete"),
    *admin_pages("accounts/invitation", may="add delete"),
    *admin_pages("accounts/failedmail", may="delete"),
    *admin_pages("auth/group", may="add delete"),
    *admin_pages("axes/accessattempt", may="delete"),
    *admin_pages("hosting/announcement", may="add delete"),
    *admin_pages("rooms/room"),
    *admin_pages("rooms/member"),
    get("Admin: game list, filtered", "/admin/games/game/?size__exact=expert&result=won", "staff"),
    get("Admin: game list, searched", "/admin/games/game/?q={regular.name}", "staff"),
    get("Admin: user list, searched", "/admin/accounts/user/?q=yer-00", "staff"),
    admin_action("pass results", "games/game", "pass_results", "held_results"),
    admin_action("void results", "games/game", "void_results", "held_results", confirmed="on"),
    admin_action("deactivate users", "accounts/user", "deactivate", "users"),
    admin_action("reactivate users", "accounts/user", "reactivate", "inactive_users"),
    admin_action("close rooms", "rooms/room", "close_rooms", "rooms"),
    post(
        "Admin: make a reset link",
        "/admin/accounts/user/",
        "staff",
        {"action": "make_reset_link", "_selected_action": "{user_pk}"},
        status=200,
    ),
    post(
        "Admin: rename a user",
        "/admin/accounts/user/{newcomer.pk}/change/",
        "staff",
        {"username": "{unique}", "is_active": "on"},
    ),
    post_all(
        "Delete an account",
        "/admin/accounts/user/{leaver.pk}/delete/",
        "staff",
        {"post": "yes"},
        ways="admin",
        status=302,
        turns=3,
    ),
    post_all(
        "Admin: rename a member",
        "/admin/rooms/member/{member_pk}/change/",
        "staff",
        {"name": "{unique}"},
    ),
    post(
        "Admin: invite",
        "/admin/accounts/invitation/add/",
        "staff",
        {"note": "A class", "most_uses": 30},
    ),
    post(
        "Admin: forbid a name", "/admin/accounts/forbiddenname/add/", "staff", {"name": "{unique}"}
    ),
]

BOARD = "--width {size.grid.width} --height {size.grid.height} --mines {size.mines} --first 4,4"
hosting = partial(command, is_hosting=True, turns=1)
COMMANDS = [
    command("analyse {position_file}", grows=True),
    command(f"generate {BOARD} --start no-guess --seed {{turn}}", grows=True),
    command("reset_link {regular.name}"),
    command("rebuild_stats", grows=True),
    hosting("prune", grows=True),
    hosting("backup {site.folder}/another-backup", grows=True),
    hosting("restore {backup_file}", server="empty_server", grows=True),
    hosting("createsuperuser --noinput --username {unique}"),
    hosting("migrate", server="empty_server"),
    hosting("demo --players {size.batch} --days 1", server="empty_server", grows=True),
    [Case("serve", "command", "serve", serve, turns=1, is_hosting=True)],
]

AREAS = [PLAYING, AFTER_A_GAME, LISTS, TRAINING, UPLOADS, ROOMS, ACCOUNTS, ADMIN, COMMANDS]
CASES = [case for area in AREAS for cases in area for case in cases]
