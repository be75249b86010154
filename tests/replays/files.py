"""A take as each program would save it."""

import struct
from functools import partial

from games.formats.replays.mvf import bit_order
from games.formats.replays.signatures import MVF_SIGNATURE
from tests.replays.takes import NAME, PIXELS

_AVF_CODES = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "rr": 17, "mc": 33, "mr": 65, "sc": 11}
_CODES = ["", "mv", "lc", "lr", "rc", "rr", "mc", "mr", "pf", "cc", "l", "r", "m"]
_CHECKSUM = bytes(range(101, 133))  # no program says how it makes its own


def _mines(take, first, *, rows_first=False):
    points = map(take.layout.grid.point, take.layout.mines)
    pairs = ((x - 1 + first, y - 1 + first) for x, y in points)
    return b"".join(bytes(pair[::-1] if rows_first else pair) for pair in pairs)


def _size(take):
    grid = take.layout.grid
    return struct.pack(">BBH", grid.width, grid.height, take.layout.mine_count)


def _avf_board_sum(layout):
    total = 0
    for cell, mined in enumerate(layout.mined):
        x, y = layout.grid.point(cell)
        total += (x - 1) * y * (10 if mined else 1 + layout.number(cell))
    return bytes(ord(digit) - 45 for digit in str(total)) + b"\xd3\xd3"


def avf(take, bbbv=None):
    grid, mine_count = take.layout.grid, take.layout.mine_count
    size = struct.pack(">BBH", grid.width - 1, grid.height - 1, mine_count)
    date = f"{take.date.day}.{take.date.month}.{take.date:%Y.%H:%M:%S}:0000"
    summary = (
        f"[3|W{grid.width}H{grid.height}M{mine_count}|{date}|{take.date:%d.%H:%M:%S}:0000"
        f"|B{bbbv or take.bbbv}T{1 + take.time_ms / 1000:.2f}]"
    )
    events = bytearray()
    for ms, kind, x, y in take.events:
        seconds, hundredths = 1 + ms // 1000, ms % 1000 // 10
        low, high = seconds & 255, seconds >> 8
        events += bytes([_AVF_CODES[kind], x >> 8, low, x & 255, hundredths, y >> 8, high, y & 255])
    return b"".join(
        [
            b"\x34\1\2\3\4\6" + size + _mines(take, 1, rows_first=True),
            _avf_board_sum(take.layout) if take.has_ended else b"",
            b"\5" * 24 + (b"\x11=" if take.question_marks else b"\x7f=") + summary.encode(),
            b"\4\4\4" + events + 6 * (b"\1" + bytes(7)),
            f"cs=x\rSkin: 3.1\r{NAME}\rMinesweeper Arbiter 0.52.3.".encode(),
        ]
    )


def evf(take, pixels=PIXELS, version=3, time_ms=None, added_mines=0):
    grid, start = take.layout.grid, int(take.date.timestamp() * 10**6)
    time_ms, summary = time_ms or take.time_ms, take.won << 7 | (take.won and take.is_fair) << 5
    size = (grid.height, grid.width, take.layout.mine_count - added_mines, pixels)
    header = bytes([version, summary, take.question_marks << 7][: 3 if version >= 3 else 2])
    header += struct.pack(">BBHBHH", *size, take.mode, take.bbbv)
    events = [
        (_CODES.index(kind), ms, x * pixels // PIXELS, y * pixels // PIXELS)
        for ms, kind, x, y in take.events
    ]
    names, dates = f"元3.2.1\0{NAME}\0\0\0".encode(), (start, start + 1000 * time_ms)
    checksum = _CHECKSUM if take.has_ended or time_ms > take.time_ms else b""
    if version == 4:
        header += struct.pack(">I2sQQ", time_ms, b"XX", *dates) + names + b"\0\2id"
        ending = b"\0" + len(checksum).to_bytes(2) + checksum
        return header + take.layout.pack() + b"\0\0" + _changes(events) + ending
    header += time_ms.to_bytes(3) + names + b"%d\0%d\0XX\0" % dates + b"id\0" * (version >= 2)
    packed = (struct.pack(">IHH", code << 24 | ms, x, y) for code, ms, x, y in events)
    return (
        header + take.layout.pack() + b"".join(packed) + (b"\0" + checksum if checksum else b"\xff")
    )


def _changes(events):
    packed, before = [], (0, 0, 0)
    for code, *now in events:
        later, right, down = (new - old for new, old in zip(now, before, strict=True))
        if later > 255:
            packed.append(struct.pack(">BH", 255, later))
        packed.append(struct.pack(">BBhh", code, later * (later <= 255), right, down))
        before = now
    return b"".join(packed)


evf_4 = partial(evf, version=4)


def evfs(*games):
    """A set of games, each given as the bytes of its EVF."""
    named = (
        f"b_{number}_{NAME}\0".encode() + len(game).to_bytes(4) + game + _CHECKSUM
        for number, game in enumerate(games)
    )
    return b"\0\0\x20" + b"".join(named)


def _rmv_events(take, left, top):
    """What a click drew comes after the last event of its moment."""
    drawn, packed = {}, []
    for ms, changed, minefield in take.played():
        for cell in changed:
            state, (x, y) = minefield.cell(cell), take.layout.grid.point(cell)
            code = {"#": 11, "m": 13, "*": 27}.get(state) or 18 + int(state.replace(".", "0"))
            drawn[ms] = drawn.get(ms, b"") + bytes([code, x - 1, y - 1])
    for ms, kind, x, y in reversed(take.events[1:]):
        event = struct.pack(">BIhh", _CODES.index(kind), ms << 8, x + left, y + top)
        packed.append(event + drawn.pop(ms, b""))
    ending = 16 if take.won else 15 if take.has_ended else 17
    return b"".join(reversed(packed)) + bytes([ending]) + take.time_ms.to_bytes(3)


def rmv(take, version=2, name=None, marks=()):
    """`marks` are those from before the first click, which is recorded from its release."""
    name, (left, top) = name or NAME.encode(), (12, 56) if version == 1 else (0, 0)
    properties = bytes([take.question_marks, 0, take.mode, 3])
    sections = [
        b"Viennasweeper",
        struct.pack(">HB", 1, len(name)) + name,
        int(take.date.timestamp()).to_bytes(4) + _size(take) + _mines(take, 0),
        len(marks).to_bytes(2) + b"".join(bytes([x - 1, y - 1]) for x, y in marks),
    ]
    if version == 1:
        start, sections = b"*rmv\0\1", [b"\nLEVEL:x#\n", *sections, properties + b"\1"]
    else:
        properties += take.bbbv.to_bytes(2, "little") + bytes([PIXELS])
        start, sections = b"*rmv\0\2\1\5", [*sections, properties, bytes(2)]
    events = _rmv_events(take, left, top)
    rest = struct.pack(">6HIH", *map(len, sections), len(events), 0) + b"".join(sections) + events
    return start + (len(start) + 4 + len(rest)).to_bytes(4) + rest


def _samples(take):
    """Clone notes which buttons are down, and not what they did."""
    down = dict.fromkeys("rml", 0)
    for ms, kind, x, y in take.events:
        if kind != "mv":
            down[kind[0]] = int(kind[1] == "c")
        yield ms, x, y, *down.values()


def mvf(take, year=2007, key=4321):
    is_097 = year == 2005
    order, packed = bit_order(key, 5 if is_097 else 6), b""
    for ms, x, y, right, middle, left in _samples(take):
        if is_097:
            place_and_time = y | x << 9 | ms % 1000 // 10 << 18 | ms // 1000 << 25
        else:
            place_and_time = y + 32 | x + 32 << 11 | ms << 22
        bits = right | middle << 1 | left << 2 | place_and_time << 3
        shuffled = sum((bits >> bit & 1) << place for bit, place in enumerate(order))
        packed += shuffled.to_bytes(len(order) // 8, "little")
    date, seconds = take.date, divmod(take.time_ms // 10, 100)
    figures = struct.pack(">HBHH6x", *seconds, take.bbbv, take.bbbv if take.won else 0)
    return b"".join(
        [
            (MVF_SIGNATURE + b"\t2004-%d" % year).ljust(74 if is_097 else 71),
            struct.pack(">BBH", date.month, date.day, date.year),
            bytes([date.hour, date.minute, date.second, 4, {0: 1, 1: 3, 2: 4}[take.mode]]),
            figures if is_097 else take.time_ms.to_bytes(3),
            bytes([take.question_marks]) + _size(take) + _mines(take, 1),
            bytes([len(NAME)]) + NAME.encode(),
            key.to_bytes(2) + len(take.events).to_bytes(3) + packed,
            _CHECKSUM if take.has_ended else b"",
        ]
    )


def old_mvf(take):
    """Version 0.96, which has only the preset sizes and no date."""
    samples = (
        struct.pack(">BBBHHx", *divmod(ms // 10, 100), left | middle << 1 | right << 2, x, y)
        for ms, x, y, right, middle, left in _samples(take)
    )
    time = struct.pack(">HB", *divmod(take.time_ms // 10, 100))
    board = _size(take) + _mines(take, 0) + bytes([take.question_marks, 0])
    return board + b"".join(samples) + time + NAME.encode().ljust(100) + bytes(22)


def rawvf_text(take, **changes):
    """A setting that is changed to None is left out."""
    grid = take.layout.grid
    header = {
        "RawVF_Version": "Rev6",
        "Player": NAME,
        "Width": grid.width,
        "Height": grid.height,
        "Mines": take.layout.mine_count,
        "Marks": "On" if take.question_marks else "Off",
        "Time": f"{take.time_ms / 1000:.3f}",
        "Timestamp": take.date.isoformat(),
        "Status": "won" if take.won else None,
        "Mode": ["Classic", "UPK", "Cheat"][take.mode],
        **changes,
    }
    settings = [f"{key}: {value}" for key, value in header.items() if value is not None]
    rows = grid.rows("".join("0*"[mined] for mined in take.layout.mined))
    events = [
        f"{ms / 1000:.3f} {kind} {x // PIXELS + 1} {y // PIXELS + 1} ({x} {y})"
        for ms, kind, x, y in take.events
    ]
    return "\n".join([*settings, "Board:", *rows, "Events:", *events, ""])


def rawvf(take, **changes):
    return rawvf_text(take, **changes).encode()


# By the format, and then its version.
WRITERS = {
    "AVF": avf,
    "EVF": evf,
    "EVF 4": evf_4,
    "RMV 1": lambda take: rmv(take, version=1),
    "RMV 2": rmv,
    "MVF 0.97": lambda take: mvf(take, year=2005),
    "MVF 2007": mvf,
    "RAWVF": rawvf,
}
