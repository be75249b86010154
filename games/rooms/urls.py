from django.urls import URLPattern, URLResolver, include, path

from games.rooms.views import data, hosting, pages, replays, taking_part
from minesweeper_site.common.lanes import heavy

member_routes = [
    path("", hosting.member, name="room_member"),
    path("remove/", hosting.remove, name="room_remove"),
    path("readmit/", hosting.readmit, name="room_readmit"),
    path("host/", hosting.hand_over, name="room_hand_over"),
]

room_routes: list[URLPattern | URLResolver] = [
    path("", heavy(pages.room), name="room"),
    path("board/", pages.waiting_board, name="room_board"),
    path("screen/", pages.screen, name="room_screen"),
    path("join/", taking_part.join, name="room_join"),
    path("leave/", taking_part.leave, name="room_leave"),
    path("point/", taking_part.point, name="room_point"),
    path("start/", hosting.start, name="room_start"),
    path("end/", hosting.end, name="room_end"),
    path("lock/", hosting.lock, name="room_lock"),
    path("list/", hosting.set_listed, name="room_list"),
    path("terms/", hosting.terms, name="room_terms"),
    path("players/<int:number>/", include(member_routes)),
    path("rounds/<int:number>/", heavy(replays.round), name="room_round"),
    path("state.json", data.state_json, name="room_state"),
    path("results.csv", heavy(data.results_csv), name="room_results"),
    path("news/", data.latest_news, name="room_news"),
]

urlpatterns = [
    path("", pages.rooms, name="rooms"),
    path("new/", hosting.new_room, name="new_room"),
    path("<str:code>/", include(room_routes)),
]
