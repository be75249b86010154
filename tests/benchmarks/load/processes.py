"""What a server's processes use, all of them together. Needs Linux."""

import re
from pathlib import Path


def megabytes(server, field="VmRSS"):
    """Memory that several share, such as Python's own code, is counted once for each."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in server.process_ids())
    return sum(int(re.search(rf"{field}:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6
