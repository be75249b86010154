from django import forms
from django.utils.translation import gettext_lazy as _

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


class DeleteForm(forms.Form):
    """What was uploaded after the question was asked is never taken along."""

    before = forms.DateTimeField(label=_("Uploaded before"))
