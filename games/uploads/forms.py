from datetime import UTC, datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from games.drawing.trends import MEASURE_CHOICES
from games.formats.errors import MAX_FILE_BYTES
from games.forms import ANY, SIZE_CHOICES, HistoryForm, SizeField
from games.models import Status
from games.uploads.models import FORMAT_CHOICES

_RESULTS = [(status.value, status.label) for status in (Status.WON, Status.LOST)]
_DAY = forms.DateInput(attrs={"type": "date"})


class FilterForm(forms.Form):
    status = forms.ChoiceField(
        label=_("Result"),
        required=False,
        choices=[ANY, *_RESULTS, (Status.GIVEN_UP.value, _("Not finished"))],
    )
    size = SizeField(label=_("Size"), required=False, choices=[ANY, *SIZE_CHOICES])
    format = forms.ChoiceField(label=_("Format"), required=False, choices=[ANY, *FORMAT_CHOICES])
    since = forms.DateField(label=_("Played from"), required=False, widget=_DAY)
    until = forms.DateField(label=_("Played until"), required=False, widget=_DAY)


class ListForm(FilterForm):
    sort = HistoryForm.base_fields["sort"]
    chart = forms.ChoiceField(label=_("Chart"), required=False, choices=MEASURE_CHOICES)


class SkipForm(forms.Form):
    skip = forms.IntegerField(
        label=_("Games to skip"), required=False, min_value=0, max_value=MAX_FILE_BYTES
    )


class MomentField(forms.DateTimeField):
    """A date and time converted to UTC, which can overflow at the ends of the calendar."""

    def to_python(self, value: Any) -> datetime | None:
        try:
            moment = super().to_python(value)
            return moment and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError(self.error_messages["invalid"], code="invalid") from None


class DeleteForm(forms.Form):
    """`before` is when the confirmation was shown, so that later uploads are not deleted."""

    before = MomentField(label=_("Uploaded before"))
