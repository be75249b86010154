from datetime import date

from django.urls import include, path, register_converter
from django.urls.converters import StringConverter
from django.views.generic import TemplateView

from games.models.ids import ID_PATTERN
from games.views import (
    calls,
    coaching,
    competition,
    data,
    history,
    library,
    many_games,
    menu,
    play,
    previews,
    printing,
    profile,
    replay,
)
from minesweeper_site.common.lanes import heavy


class IdConverter(StringConverter):
    regex = ID_PATTERN


class NameConverter(StringConverter):
    regex = r"[^/\x00]+"


class DayConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return str(value)


register_converter(IdConverter, "id")
register_converter(NameConverter, "name")
register_converter(DayConverter, "day")

game_routes = [
    path("moves/", play.moves, name="moves"),
    path("", play.game, name="game"),
    path("save/", play.save, name="save"),
    path("pause/", play.pause, name="pause"),
    path("resume/", play.resume, name="resume"),
    path("quit/", play.leave, name="quit"),
    path("start-over/", play.start_over, name="start_over"),
    path("next/", play.next_game, name="next_game"),
    path("ordinary/", play.ordinary_board, name="ordinary_board"),
    path("print/", heavy(printing.print_page), name="print"),
    path("map.txt", printing.map_text, name="map"),
    path("score.json", data.score_json, name="score"),
    path("export/", heavy(data.export), name="export"),
    path("rename/", library.rename, name="rename"),
    path("delete/", heavy(library.delete, only="POST"), name="delete"),
    path("hint/", heavy(coaching.hint), name="hint"),
    path("why/", heavy(coaching.why), name="why"),
    path("overlay/", heavy(coaching.overlay), name="overlay"),
    path("risks/", heavy(coaching.risks), name="risks"),
    path("replay/", heavy(replay.replay), name="replay"),
    path("replay/zini/", heavy(replay.zini_replay), name="zini_replay"),
    path("zini/", heavy(replay.zini), name="zini"),
    path("review.json", heavy(data.review_json), name="review"),
    path("loss/", heavy(replay.loss), name="loss"),
    path("turning-point/", heavy(replay.turning_point), name="turning_point"),
    path("practice/", heavy(replay.practise), name="practice"),
    path("publish/", replay.publish, name="publish"),
    path("challenge/", competition.issue_challenge, name="issue_challenge"),
]

urlpatterns = [
    path("games/<id:public_id>/", include(game_routes)),
    path("", menu.home, name="home"),
    path("call/", calls.call, name="call"),
    path("games/", library.load, name="load"),
    path("games/new/", menu.new_game, name="new_game"),
    path("games/import/", heavy(menu.import_game, only="POST"), name="import_game"),
    path("games/history/", history.history, name="history"),
    path("games/history.csv", heavy(history.history_csv), name="history_csv"),
    path("games/give-up/", heavy(many_games.give_up_many, only="POST"), name="give_up_many"),
    path("games/delete/", heavy(many_games.delete_many, only="POST"), name="delete_many"),
    path("leaderboard/", competition.leaderboard, name="leaderboard"),
    path("leaderboard/wins/", competition.most_wins, name="most_wins"),
    path("daily/", competition.daily_board, name="daily"),
    path("daily/<day:day>/", competition.daily_board, name="daily"),
    path("challenges/<id:challenge_id>/", competition.challenge, name="challenge"),
    path("challenges/<id:challenge_id>/mines/", competition.see_mines, name="see_mines"),
    path("players/<name:name>/", heavy(profile.profile), name="profile"),
    path("previews/<slug:kind>/<name:key>.png", heavy(previews.picture), name="preview"),
    path("accounts/data.json", heavy(data.download), name="account_download"),
    path("help/", TemplateView.as_view(template_name="games/help.html"), name="help"),
    path("goodbye/", TemplateView.as_view(template_name="games/goodbye.html"), name="goodbye"),
]
