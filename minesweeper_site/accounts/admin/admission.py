"""Invitations, and the names that nobody may take."""

from typing import Any

from django.conf import settings
from django.contrib import admin, messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from minesweeper_site.accounts.models import ForbiddenName, Invitation
from minesweeper_site.common.admin.display import moment
from minesweeper_site.common.english import counted
from minesweeper_site.common.links import qr_code, site_for_others


@admin.register(ForbiddenName)
class ForbiddenNameAdmin(admin.ModelAdmin[ForbiddenName]):
    list_display = ["name", "is_forbidden_within"]
    search_fields = ["name"]


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    list_display = ["note", "works", "uses", "most_uses", "expires", "is_revoked"]
    fields = ["note", "most_uses", "expires_at", "is_revoked"]
    ordering = ["-pk"]
    actions = ["revoke"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        usable = Invitation.objects.usable().filter(pk=OuterRef("pk"))
        return super().get_queryset(request).annotate(is_usable=Exists(usable))

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        context["signup"] = settings.SIGNUP
        if (invitation := context["original"]) and invitation.is_usable:
            link = site_for_others(request).url + invitation.path
            context |= {"link": link, "qr_code": qr_code(link)}
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Invitation, form: Any, change: bool) -> None:
        """Save only the form's fields, because a sign-up may have raised `uses` meanwhile."""
        obj.save(update_fields=list(form.fields) if change else None)

    def response_add(self, request: HttpRequest, obj: Invitation, *args: Any) -> HttpResponse:
        """Go to the new invitation's page, which shows its link."""
        if "_save" in request.POST and self.has_view_permission(request):
            return redirect("admin:accounts_invitation_change", obj.pk)
        return super().response_add(request, obj, *args)

    @admin.action(description="Revoke selected invitations", permissions=["change"])
    def revoke(self, request: HttpRequest, invitations: QuerySet[Invitation]) -> None:
        revoked = list(invitations.filter(is_revoked=False))
        for invitation in revoked:
            invitation.is_revoked = True
            invitation.save(update_fields=["is_revoked"])
            self.log_change(request, invitation, "Revoked the invitation.")
        self.message_user(
            request, f"Revoked {counted(len(revoked), 'invitation')}.", messages.SUCCESS
        )

    @admin.display(boolean=True)
    def works(self, invitation: Any) -> bool:
        return bool(invitation.is_usable)

    @admin.display(ordering="expires_at")
    def expires(self, invitation: Invitation) -> str:
        return moment(invitation.expires_at)
