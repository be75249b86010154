"""Other people's programs that some tests run."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager

import pytest


def required(*names):
    """The first of them that is installed. Without one the test skips, except in CI."""
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {names[0]}")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)
