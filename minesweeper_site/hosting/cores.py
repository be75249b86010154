"""How many of the machine's cores this process may use."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath


def allowed_cores() -> list[int]:
    """The cores that `taskset` or a container allows. Only Linux says which they are."""
    if sys.platform == "linux":
        return sorted(os.sched_getaffinity(0))
    return []


def usable_cores(root: Path = Path("/")) -> int:
    """A quota of processor time counts too, as from `docker run --cpus` or systemd's CPUQuota."""
    cores = len(allowed_cores()) or os.cpu_count() or 1
    return math.ceil(min([cores, *_quotas(root)]))


def _quotas(root: Path) -> Iterator[float]:
    """The CPU quotas, in cores, of this process's control group and each group above it."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for _, controllers, group in (line.split(":", 2) for line in memberships):
        if not controllers:
            top, names = root / "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):  # the first version of control groups
            top, names = root / "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        own = PurePosixPath(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # "max", -1 and a missing file all mean no quota
                text = " ".join((top / folder / name).read_text() for name in names)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota / period
