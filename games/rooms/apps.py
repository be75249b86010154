from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "games.rooms"

    def ready(self) -> None:
        from games.drawing import report
        from games.live.subscriptions import SUBSCRIPTION_TYPES
        from games.rooms import calls, formats, live, records  # noqa: F401  # importing registers some

        SUBSCRIPTION_TYPES["room"] = live.RoomSubscription
        report.SECTIONS["activity"]["rooms"] = records.daily_use
        report.SECTIONS["use"]["room-kinds"] = records.use_by_kind
