"""Forms for starting, importing and naming games, filtering lists, and choosing a nickname."""

import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext, pgettext_lazy
from django_stubs_ext import StrOrPromise

from games.engine import sizes
from games.engine.grid import Grid
from games.engine.laying import FAIR_STARTS, Logic, Start, most_mines_with_opening
from games.engine.rules import DEFAULT_HEALTH, MAX_HEALTH, RuleSet
from games.engine.sizes import PRESETS, Bounds
from games.formats.boards import BoardFile, read_board
from games.formats.errors import FileTooLargeError, FormatError, ReaderBusyError
from games.formats.lines import MAX_CHARACTERS
from games.models import Board, BoardKind, Size
from games.models.board import LOGIC_CHOICES, START_CHOICES
from games.models.game import ENDED, MAX_NAME_LENGTH, RULE_CHOICES
from games.models.participant import MAX_NICKNAME_LENGTH
from games.phrases import reason_of
from games.solver.generation import most_no_guess_mines
from games.translation import translate
from minesweeper_site.accounts.likeness import BLANKS
from minesweeper_site.accounts.names import require_allowed
from minesweeper_site.common.refusals import TooLargeError, UnavailableError

SIZE_CHOICES = [(size.value, size.label) for size in Size if size != Size.IMPORTED]
_SAMPLE_BOARD = "*..*....\n......*.\n.*......"
_JOINERS = "\u200c\u200d"  # zero-width, but some scripts and emoji need them
ANY = ("", _("Any"))
EVIL_NOTE = _("Always no-guess, with deep logic")
EVIL_TERMS = {"start": Start.NO_GUESS.value, "logic": Logic.DEEP.value}


class Option(NamedTuple):
    """A choice in the new-game forms, with a line of help."""

    value: str
    label: StrOrPromise
    note: StrOrPromise
    css_class: str = ""


def _options(
    choices: Iterable[tuple[str, StrOrPromise]], notes: Mapping[str, StrOrPromise]
) -> list[Option]:
    return [Option(value, label, notes[value]) for value, label in choices if value in notes]


LOGIC_OPTIONS = _options(
    LOGIC_CHOICES,
    {
        Logic.ANY: _("Logic alone clears it, easy or hard as it comes"),
        Logic.SIMPLE: _("One number at a time clears it"),
        Logic.PATTERNS: _("You must compare two numbers"),
        Logic.DEEP: _("You must combine three or more numbers"),
    },
)


def _unranked(note: StrOrPromise) -> StrOrPromise:
    return lazy(lambda: _("%(note)s. Unranked") % {"note": note}, str)()


def _number_field(label: StrOrPromise, help_text: StrOrPromise) -> forms.CharField:
    """A text field, checked as a number later and only if the other choices make it relevant."""
    widget = forms.TextInput(attrs={"inputmode": "numeric", "size": 5, "autocomplete": "off"})
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


def _between(bounds: Bounds) -> StrOrPromise:
    return lazy(lambda: _("%(low)s to %(high)s") % bounds._asdict(), str)()


def _up_to(width: Bounds, height: Bounds) -> str:
    return _("Up to %(width)s × %(height)s") % {"width": width.high, "height": height.high}


class SizeField(forms.ChoiceField):
    """Also accepts "large" as another name for the expert size."""

    def to_python(self, value: Any) -> Any:
        return super().to_python(Size.EXPERT.value if value == "large" else value)


class RulesForm(forms.Form):
    rules = forms.ChoiceField(label=_("Rules"), choices=RULE_CHOICES, required=False)
    health = _number_field(_("Health"), _between(Bounds(1, MAX_HEALTH)))

    rules_options = _options(
        RULE_CHOICES,
        {
            RuleSet.HEALTH: _("A mine costs one point of health"),
            RuleSet.CLASSIC: _("One mine ends the game"),
            RuleSet.FLAG_ALL: _("Classic, and every mine must be marked"),
        },
    )

    def clean_rules(self) -> str:
        return str(self.cleaned_data["rules"] or RuleSet.HEALTH)

    def clean_health(self) -> int | None:
        if self.cleaned_data.get("rules") == RuleSet.HEALTH and self.cleaned_data["health"]:
            return self._number("health", Bounds(1, MAX_HEALTH))
        return DEFAULT_HEALTH

    def _number(self, name: str, bounds: Bounds) -> int | None:
        field = forms.IntegerField(min_value=bounds.low, max_value=bounds.high)
        try:
            number: int = field.clean(self.cleaned_data.get(name))
        except forms.ValidationError:
            self.add_error(
                name, _("Enter a whole number from %(low)s to %(high)s.") % bounds._asdict()
            )
            return None
        self.cleaned_data[name] = number
        return number


class NewGameForm(RulesForm):
    size = SizeField(label=_("Size"), choices=SIZE_CHOICES)
    width = _number_field(_("Width"), _between(sizes.CUSTOM_WIDTH))
    height = _number_field(_("Height"), _between(sizes.CUSTOM_HEIGHT))
    side = _number_field(_("Side"), _between(sizes.SQUARE_SIDE))
    mines = _number_field(_("Mines"), _("Fewer than the cells"))
    start = forms.ChoiceField(
        label=pgettext_lazy("noun", "Start"), choices=START_CHOICES, required=False
    )
    logic = forms.ChoiceField(label=_("Logic"), choices=LOGIC_CHOICES, required=False)

    start_options = _options(
        START_CHOICES,
        {
            Start.OPENING: _("The first cell opens an area"),
            Start.FAIR: _("When you have to guess, you are always right"),
            Start.STRICT: _("Like Fair, but a guess that you did not need always hits a mine"),
            Start.NO_GUESS: _("Logic alone clears the board"),
            Start.SAFE: _("The first cell is no mine"),
            Start.RANDOM: _("Even the first cell may be a mine"),
        },
    )
    logic_options = [
        level if level.value == Logic.ANY else level._replace(note=_unranked(level.note))
        for level in LOGIC_OPTIONS
    ]

    grid: Grid
    mine_count: int

    @property
    def size_options(self) -> list[Option]:
        notes = {
            size: str(Board(width=grid.width, height=grid.height, mine_count=mine_count))
            for size, (grid, mine_count, _least_bbbv) in PRESETS.items()
        }
        notes[Size.EVIL] += f" · {EVIL_NOTE}"
        notes[Size.CUSTOM] = _up_to(sizes.CUSTOM_WIDTH, sizes.CUSTOM_HEIGHT)
        notes[Size.SQUARE] = _up_to(sizes.SQUARE_SIDE, sizes.SQUARE_SIDE)
        return _options(Size.choices, notes)

    def clean_start(self) -> str:
        return str(self.cleaned_data["start"] or Start.OPENING)

    def clean_logic(self) -> str:
        is_used = self.cleaned_data.get("start") == Start.NO_GUESS
        return str((is_used and self.cleaned_data["logic"]) or Logic.ANY)

    def clean(self) -> None:
        size = self.cleaned_data.get("size")
        if size == Size.EVIL:
            self.cleaned_data |= EVIL_TERMS
        if size in PRESETS:
            self.grid, self.mine_count = PRESETS[size].grid, PRESETS[size].mine_count
        elif size == Size.CUSTOM:
            width = self._number("width", sizes.CUSTOM_WIDTH)
            height = self._number("height", sizes.CUSTOM_HEIGHT)
            if width and height:
                self._clean_mines(Grid(width, height), sizes.custom_mines(Grid(width, height)))
            else:
                self._number("mines", sizes.CUSTOM_MINES)
        elif size == Size.SQUARE and (side := self._number("side", sizes.SQUARE_SIDE)):
            self._clean_mines(Grid(side, side), sizes.square_mines(Grid(side, side)))

    def _clean_mines(self, grid: Grid, bounds: Bounds) -> None:
        self.grid, self.mine_count = grid, self._number("mines", bounds) or 0
        if self.cleaned_data.get("start") == Start.NO_GUESS:
            self._check_no_guess(grid)
        elif self.cleaned_data.get("start") in FAIR_STARTS:
            self._check_fair(grid)

    def _check_fair(self, grid: Grid) -> None:
        most = most_mines_with_opening(grid)
        if grid.height > sizes.CUSTOM_HEIGHT.high or not most:
            wrong_side = _(
                "A fair board's side is from 4 to %(most)s. Change it, or choose another start."
            )
            self.add_error("side", wrong_side % {"most": sizes.CUSTOM_HEIGHT.high})
        elif self.mine_count > most:
            message = ngettext(
                "A fair board begins with an opening, so this size takes at most %(count)s mine.",
                "A fair board begins with an opening, so this size takes at most %(count)s mines.",
                most,
            )
            self.add_error("mines", message % {"count": most})

    def _check_no_guess(self, grid: Grid) -> None:
        most = most_no_guess_mines(grid)
        if not most:
            too_small = _(
                "Too small for no-guess: the opening would cover the whole board. "
                "Use a side of 4 or more, or choose another start."
            )
            self.add_error("side", too_small)
        elif self.mine_count > most:
            message = ngettext(
                "Too dense for no-guess, which takes at most %(count)s mine at this size. "
                "Use fewer, or choose the Opening start for an ordinary board.",
                "Too dense for no-guess, which takes at most %(count)s mines at this size. "
                "Use fewer, or choose the Opening start for an ordinary board.",
                most,
            )
            self.add_error("mines", message % {"count": most})

    def choice(self) -> dict[str, Any]:
        """The fields that the player chose for this game, to fill in the form again next time."""
        chosen = self.cleaned_data
        shape = {"custom": ["width", "height", "mines"], "square": ["side", "mines"]}
        names = ["size", "rules", "health", *shape.get(chosen["size"], [])]
        if chosen["size"] != Size.EVIL:
            names += ["start", "logic"] if chosen["start"] == Start.NO_GUESS else ["start"]
        return {name: chosen[name] for name in names}


def front_start_options(chosen: str) -> list[Option]:
    """One start for each kind of board. A rarer start shows only while it is the chosen one."""
    ordinary = chosen if BoardKind.of(chosen) is BoardKind.ORDINARY else Start.OPENING.value
    note = _("The mines fall at random, so you may have to guess")
    others = [each for each in NewGameForm.start_options if each.value != ordinary]
    shown = (Start.FAIR, Start.NO_GUESS, chosen)
    return [
        Option(ordinary, BoardKind.ORDINARY.label, note),
        *(each for each in others if each.value in shown),
    ]


class ImportForm(RulesForm):
    file = forms.FileField(label=_("Choose a file, or drop one here"), required=False)
    text = forms.CharField(
        label=_("Or paste the board"),
        required=False,
        strip=False,
        widget=forms.Textarea(
            attrs={"rows": 5, "spellcheck": "false", "wrap": "off", "placeholder": _SAMPLE_BOARD}
        ),
    )

    board: BoardFile

    def clean(self) -> None:
        if "file" in self.errors or "text" in self.errors:
            return
        file: UploadedFile | None = self.cleaned_data["file"]
        text: str = self.cleaned_data["text"]
        if bool(file) == bool(text.strip()):
            raise forms.ValidationError(_("Choose a file or paste a board: one of the two."))
        try:
            self.board = read_board(file.read() if file else text)
        except FileTooLargeError as error:
            raise TooLargeError(translate(reason_of(error))) from None
        except ReaderBusyError as error:
            raise UnavailableError(translate(reason_of(error)), retry_after=1) from None
        except FormatError as error:
            self.add_error("file" if file else "text", translate(reason_of(error)))

    def drop_overlong_text(self) -> None:
        """Leave text that is far too long for a board out of the form that is shown again."""
        if len(self.data.get("text", "")) > MAX_CHARACTERS:
            self.data = {name: self.data[name] for name in self.data if name != "text"}


class NameForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH, required=False)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class RenameForm(NameForm):
    name = forms.CharField(label=_("Name"), max_length=MAX_NAME_LENGTH)


class HistoryForm(forms.Form):
    status = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[ANY, *((status.value, status.label) for status in ENDED)],
    )
    size = SizeField(label=_("Size"), required=False, choices=[ANY, *Size.choices])
    rules = forms.ChoiceField(label=_("Rules"), required=False, choices=[ANY, *RULE_CHOICES])
    sort = forms.ChoiceField(
        label=_("Order"),
        required=False,
        choices=[
            ("-ended", _("Newest first")),
            ("ended", _("Oldest first")),
            ("time", _("Shortest time")),
            ("-time", _("Longest time")),
            ("-pace", _("Highest 3BV/s")),
            ("pace", _("Lowest 3BV/s")),
            ("-efficiency", _("Most efficient")),
            ("efficiency", _("Least efficient")),
        ],
    )


class MoveNumberForm(forms.Form):
    move = forms.IntegerField(label=_("Move"), min_value=0, max_value=10**6)


class NicknameField(forms.CharField):
    """The name that a guest chooses for one event."""

    def __init__(self) -> None:
        super().__init__(
            label=_("Nickname"),
            max_length=MAX_NICKNAME_LENGTH,
            widget=forms.TextInput(attrs={"autocomplete": "nickname", "enterkeyhint": "go"}),
        )

    def clean(self, value: Any) -> str:
        require_allowed(name := super().clean(value))
        return str(name)

    def to_python(self, value: Any) -> str:
        """Remove invisible characters, so that two names that look the same are equal."""
        text = " ".join(unicodedata.normalize("NFC", str(value or "")).split())
        visible = (each for each in text if each in _JOINERS or _is_visible(each))
        return " ".join("".join(visible).split()).strip(_JOINERS + " ")


def _is_visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs") and character not in BLANKS


class NicknameForm(forms.Form):
    nickname = NicknameField()
