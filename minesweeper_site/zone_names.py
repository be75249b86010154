"""Finds a time zone under the name that this system has for it.

Django accepts only zones that the system has, and many systems lack old names such as US/Eastern.
"""

from importlib import resources
from pathlib import Path

SYSTEM_ZONES = Path("/usr/share/zoneinfo")  # where Django looks


def name_on_this_system(zone: str) -> str | None:
    """That name, or another of the same zone. None if the system does not know the zone at all."""
    if not SYSTEM_ZONES.exists() or (SYSTEM_ZONES / zone).exists():
        return zone
    return next((name for name in _names_of(zone) if (SYSTEM_ZONES / name).exists()), None)


def _names_of(zone: str) -> list[str]:
    """All the zone's names, the main one first. tzdata has a line `L MAIN ALIAS` for each alias."""
    lines = resources.files("tzdata.zoneinfo").joinpath("tzdata.zi").read_text("utf-8").splitlines()
    links = [line.split() for line in lines if line.startswith("L ")]
    main_names = {other: main for _, main, other in links}
    main = main_names.get(zone, zone)
    return [main, *(other for other in main_names if main_names[other] == main)]
