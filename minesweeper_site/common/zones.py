"""Time zones, shown as offsets, which read the same in every language."""

from datetime import datetime, timedelta


def utc_offset(moment: datetime) -> str:
    """Such as UTC, UTC−7 or UTC+5:45."""
    offset = moment.utcoffset()
    if not offset:
        return "UTC"
    hours, minutes = divmod(abs(offset) // timedelta(minutes=1), 60)
    sign = "+" if offset > timedelta() else "−"
    return f"UTC{sign}{hours}:{minutes:02}".removesuffix(":00")
