"""The rules once more, as plainly as they can be put. Shares no code with the engine."""

from itertools import product


class Reference:
    """Cells are (x, y) pairs from 1, held in sets."""

    def __init__(self, width, height, mines, rules, health):
        self.width, self.height, self.mines, self.rules = width, height, set(mines), rules
        self.full_health = health if rules == "health" else 1
        self.cells = set(product(range(1, width + 1), range(1, height + 1)))
        self.open, self.notes = set(), {}

    def around(self, cell):
        x, y = cell
        return self.cells & set(product((x - 1, x, x + 1), (y - 1, y, y + 1))) - {cell}

    def number(self, cell):
        return len(self.around(cell) & self.mines)

    @property
    def marked(self):
        return {cell for cell, note in self.notes.items() if note == "m"}

    @property
    def hit(self):
        return self.open & self.mines

    @property
    def health(self):
        return max(self.full_health - len(self.hit), 0)

    @property
    def outcome(self):
        if self.health == 0:
            return "lost"
        cleared = self.open >= self.cells - self.mines
        if cleared and (self.rules != "flag-all" or self.marked >= self.mines):
            return "won"
        return None

    def apply(self, cell, action):
        if action == "r":
            self.reveal(cell)
        elif action == "c":
            self.chord(cell)
        elif action == "u":
            self.notes.pop(cell, None)
        elif action == "s" and cell not in self.open:
            self.notes[cell] = "m"
        elif cell not in self.open:
            note = "m" if action == "m" else "?"
            if self.notes.pop(cell, None) != note:
                self.notes[cell] = note

    def reveal(self, cell):
        if cell in self.open or self.notes.get(cell) == "m":
            return
        self.open.add(cell)
        self.notes.pop(cell, None)
        if cell not in self.mines and self.number(cell) == 0:
            for other in self.around(cell):
                self.reveal(other)

    def chord(self, cell):
        counted = self.around(cell) & (self.marked | self.hit)
        if cell in self.open - self.mines and len(counted) == self.number(cell):
            for other in self.around(cell):
                self.reveal(other)

    def symbol(self, cell):
        if cell not in self.open:
            return self.notes.get(cell, "#")
        return "*" if cell in self.mines else str(self.number(cell) or ".")

    def picture(self):
        return [
            "".join(self.symbol((x, y)) for x in range(1, self.width + 1))
            for y in range(1, self.height + 1)
        ]

    def fewest_reveals(self):
        """3BV by its meaning: clear a fresh board, blanks first, and count the clicks."""
        fresh, clicks = Reference(self.width, self.height, self.mines, "classic", 1), 0
        for cell in sorted(self.cells - self.mines, key=self.number):
            clicks += cell not in fresh.open
            fresh.reveal(cell)
        return clicks

    def drawing(self):
        return " ".join(
            "".join("*" if (x, y) in self.mines else "." for x in range(1, self.width + 1))
            for y in range(1, self.height + 1)
        )


def random_game(random, rules):
    width, height = random.randint(2, 8), random.randint(2, 8)
    cells = list(product(range(1, width + 1), range(1, height + 1)))
    most = len(cells) - 1 if random.random() < 0.1 else len(cells) // 4
    mines = random.sample(cells, random.randint(1, most))
    return Reference(width, height, mines, rules, random.randint(1, 3))


def random_move(random, game):
    """Mostly sensible, so that games last and are often won, with every kind of mistake."""
    sensible = {
        "r": game.cells - game.mines - game.open,
        "m": (game.mines - game.hit) ^ game.marked,
        "c": game.open,
        "q": game.cells,
    }
    action = random.choice("rrrmmmccq")
    cells = sensible[action] if random.random() < 0.75 else game.cells
    cell = random.choice(sorted(cells or game.cells))
    if action == "m" and sum(cell) % 2:  # as the page says it
        action = "u" if cell in game.marked else "s"
    return cell, action
