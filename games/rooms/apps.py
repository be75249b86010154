from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "games.rooms"

    def ready(self) -> None:
        from games.drawing import report
        from games.live.subjects import SUBJECTS
        from games.rooms import calls, formats, live, records  # noqa: F401  # some only register

        SUBJECTS["room"] = live.RoomSubscription
        report.SECTIONS["activity"]["rooms"] = records.daily_use
        report.SECTIONS["use"]["room-kinds"] = records.use_by_kind
