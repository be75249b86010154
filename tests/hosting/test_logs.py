import logging
from urllib.parse import urlsplit

from minesweeper_site.hosting.logs import SecretHidingFormatter
from tests.hosting.databases import connect
from tests.hosting.playing import signed_up
from tests.servers import Caller
from tests.visitors import PASSWORD

TOKEN = "d0ab1c-0123456789abcdef0123456789abcdef"


def test_the_log_tells_of_trouble_and_holds_no_secret(sites):
    server = sites.prepared().start()
    ada, reset_link = signed_up(server, "ada"), f"/accounts/reset/MQ/{TOKEN}/"
    Caller(server).post("/accounts/login/", username="typed-in-the-wrong-box", password="hunter2")
    assert ada.request("POST", reset_link).status == 403
    with connect(server) as database:
        database.execute("ALTER TABLE accounts_user RENAME TO gone")
    assert ada.get(reset_link).status >= 500
    assert ada.post("/accounts/login/", username="ada", password=PASSWORD).status >= 500
    server.stop()

    log = server.log.read_text()
    assert log.count("/accounts/reset/MQ/[hidden]/") == 2
    secrets = [
        TOKEN,
        PASSWORD,
        "hunter2",
        "typed-in-the-wrong-box",
        *filter(None, ada.cookies.values()),
        (server.folder / "data/secret_key").read_text(),
        urlsplit(server.env.get("DATABASE_URL", "")).password or TOKEN,
    ]
    assert [secret for secret in secrets if secret in log] == []


def test_a_row_that_postgresql_quotes_is_hidden():
    error = ValueError("duplicate key\nDETAIL:  Key (session_key)=(s3cret) already exists.")
    record = logging.makeLogRecord({"msg": "Oh", "exc_info": (ValueError, error, None)})
    assert SecretHidingFormatter().format(record).endswith("Key (session_key)=[hidden]")
