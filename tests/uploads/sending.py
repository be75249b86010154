from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.replays import files
from tests.replays.takes import DATE, WON, won_on_a
from tests.visitors import JSON, Seat


def as_files(contents):
    return [SimpleUploadedFile(f"game {n}.bin", content) for n, content in enumerate(contents)]


def send(visitor, *contents, headers=JSON):
    return visitor.post("/replays/", {"file": as_files(contents)}, headers=headers)


def results_of(visitor, *contents):
    response = send(visitor, *contents)
    assert response.status_code == 200, response.text
    return response.json()["results"]


def upload(visitor, take=WON, write=files.evf):
    (result,) = results_of(visitor, write(take))
    assert result["error"] is None
    return Seat(visitor, result["game"])


def win_in(seconds, days_later=0, **more):
    """Board A takes 17 reveals."""
    return won_on_a(gap_ms=int(seconds * 1000 / 16), date=DATE + timedelta(days_later), **more)
