"""Seeded damage to a sample."""

import random
from collections import Counter

from games.formats.errors import FormatError

PIECES = [
    *'*.xXm#?0189af-:,;|"()[] \t\r\n\0\x1a\xa0²٣İ×…💣\ufeff\ud800',
    *["0x", "7x5", "x6", "n6", ":m", ":u", "Board:", "Width: ", "Events:", "flag", "9" * 5000],
    *["[real]", "&m=", "{", "[[", "null", "1e9", "|-|", "PRIVDESC:1:r\n", "\u20e3"],
]
BYTES = [bytes([byte]) for byte in range(256)]


def mutated(data, pieces, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        end = start + chance.choice([0, 0, 1, 1, 2, 8, 1000])
        filling = chance.choice([data[:0], data[start:end] * 2, *chance.choices(pieces, k=3)])
        data = data[:start] + filling + data[end:]
    return data


def fuzz(parse, sample, pieces, rounds=1500):
    chance = random.Random(1)
    outcomes = Counter()
    for _ in range(rounds):
        data = mutated(sample, pieces, chance)
        try:
            parse(data)
            outcomes["read"] += 1
        except FormatError as error:
            outcomes["refused"] += 1
            message = str(error)
            assert message.isprintable(), data
            assert 20 < len(message) < 250, data
    assert outcomes.keys() == {"read", "refused"}
