"""What a server's processes use, all of them together. Needs Linux."""

import os
import re
from pathlib import Path


def megabytes(server, field="VmRSS"):
    """Memory that several share, such as Python's own code, is counted once for each."""
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in server.process_ids())
    return sum(int(re.search(rf"{field}:\s*(\d+)", status)[1]) for status in statuses) * 1024 / 1e6


def cpu_seconds(server):
    """So far, in the program and in the kernel."""
    stats = (Path(f"/proc/{pid}/stat").read_text() for pid in server.process_ids())
    ticks = sum(int(n) for stat in stats for n in stat.rpartition(")")[2].split()[11:13])
    return ticks / os.sysconf("SC_CLK_TCK")
