"""Touches as a screen reports them, which can slide, pinch and linger."""


class Fingers:
    def __init__(self, tab):
        self.page = tab.page
        self.screen = tab.page.context.new_cdp_session(tab.page)

    def _send(self, kind, places):
        touches = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(places)]
        self.screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
        return self

    def touch(self, *places):
        self.places = places
        return self._send("touchStart", places)

    def slide(self, *offsets):
        for step in range(1, 9):
            paths = zip(self.places, offsets, strict=True)
            self._send(
                "touchMove", [(x + a * step / 8, y + b * step / 8) for (x, y), (a, b) in paths]
            )
        return self

    def hold(self, milliseconds):
        self.page.wait_for_timeout(milliseconds)
        return self

    def lift(self):
        return self._send("touchEnd", [])
