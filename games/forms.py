from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from games.engine import sizes
from games.engine.grid import Grid
from games.engine.laying import Start
from games.engine.rules import DEFAULT_HEALTH, MAX_HEALTH, RuleSet
from games.engine.sizes import PRESETS, Bounds
from games.formats.boards import MAX_FILE_BYTES, BoardFile, read_board
from games.formats.errors import FormatError
from games.models import Size, Span
from games.models.board import START_CHOICES
from games.models.game import ENDED, MAX_NAME_LENGTH, RULE_CHOICES
from games.solver.generation import most_no_guess_mines
from minesweeper_site.common.refusals import TooLargeError

_PRESET_CHOICES = [(size.value, size.label) for size in Size if size in PRESETS]


def _number_field(help_text: str, label: str | None = None) -> forms.CharField:
    """Kept as text, so that a field which the other choices make irrelevant cannot be wrong."""
    widget = forms.TextInput(attrs={"inputmode": "numeric", "size": 5, "autocomplete": "off"})
    return forms.CharField(label=label, required=False, help_text=help_text, widget=widget)


def _between(bounds: Bounds) -> str:
    return f"{bounds.low} to {bounds.high}"


class SizeField(forms.ChoiceField):
    def to_python(self, value: Any) -> Any:
        return super().to_python(Size.EXPERT.value if value == "large" else value)


class RulesForm(forms.Form):
    rules = forms.ChoiceField(choices=RULE_CHOICES, required=False)
    health = _number_field(f"1 to {MAX_HEALTH}")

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
            self.add_error(name, f"Enter a whole number from {_between(bounds)}.")
            return None
        self.cleaned_data[name] = number
        return number


class NewGameForm(RulesForm):
    size = SizeField(choices=[choice for choice in Size.choices if choice[0] != Size.IMPORTED])
    width = _number_field(_between(sizes.CUSTOM_WIDTH))
    height = _number_field(_between(sizes.CUSTOM_HEIGHT))
    side = _number_field(_between(sizes.SQUARE_SIDE))
    mines = _number_field("Fewer than the cells")
    start = forms.ChoiceField(choices=START_CHOICES, required=False)

    grid: Grid
    mine_count: int

    def clean_start(self) -> str:
        return str(self.cleaned_data["start"] or Start.OPENING)

    def clean(self) -> None:
        size = self.cleaned_data.get("size")
        if size in PRESETS:
            self.grid, self.mine_count, _ = PRESETS[size]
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
        most = most_no_guess_mines(grid)
        if self.cleaned_data.get("start") == Start.NO_GUESS and self.mine_count > most:
            self.add_error(
                "mines",
                f"Too dense for no-guess, which takes at most {most} mines at this size. "
                "Use fewer, or choose the Opening start for an ordinary board.",
            )

    def choice(self) -> dict[str, Any]:
        """The fields that mattered, to offer again next time."""
        shape = {"custom": ["width", "height", "mines"], "square": ["side", "mines"]}
        names = ["size", "rules", "health", "start", *shape.get(self.cleaned_data["size"], [])]
        return {name: self.cleaned_data[name] for name in names}


class ImportForm(RulesForm):
    file = forms.FileField(label="Choose a file, or drop one here", required=False)
    text = forms.CharField(
        label="Or paste the board",
        required=False,
        strip=False,
        widget=forms.Textarea(attrs={"rows": 8, "spellcheck": "false", "wrap": "off"}),
    )

    board: BoardFile

    def clean(self) -> None:
        if "file" in self.errors or "text" in self.errors:
            return
        file: UploadedFile | None = self.cleaned_data["file"]
        text: str = self.cleaned_data["text"]
        if bool(file) == bool(text.strip()):
            raise forms.ValidationError("Choose a file or paste a board: one of the two.")
        if ((file.size or 0) if file else len(text)) > MAX_FILE_BYTES:
            raise TooLargeError("That is over 4 MB, which is too large for a board.")
        try:
            self.board = read_board(file.read() if file else text)
        except FormatError as error:
            self.add_error("file" if file else "text", str(error))


class NameForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, required=False)

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())


class RenameForm(NameForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)


class HistoryForm(forms.Form):
    status = forms.ChoiceField(
        label="Result",
        required=False,
        choices=[("", "Any"), *((status.value, status.label) for status in ENDED)],
    )
    size = SizeField(required=False, choices=[("", "Any"), *Size.choices])
    rules = forms.ChoiceField(required=False, choices=[("", "Any"), *RULE_CHOICES])


class LeaderboardForm(forms.Form):
    size = SizeField(required=False, choices=_PRESET_CHOICES)
    start = forms.ChoiceField(required=False, choices=START_CHOICES)
    period = forms.ChoiceField(required=False, choices=Span.choices)


class MoveNumberForm(forms.Form):
    move = forms.IntegerField(min_value=0, max_value=10**6)
