from tests.rooms.conftest import co_op, race  # noqa: F401
