from django.contrib import admin
from django.contrib.auth import views as auth_views
from django.urls import path

from minesweeper_site.accounts import views
from minesweeper_site.common.lanes import hashes_password

urlpatterns = [
    path("accounts/", views.account, name="account"),
    path("accounts/signup/", hashes_password(views.sign_up), name="signup"),
    path("accounts/login/", hashes_password(views.SignInView.as_view()), name="login"),
    path("accounts/logout/", views.SignOutView.as_view(), name="logout"),
    path("accounts/email/", hashes_password(views.change_email), name="email_change"),
    path(
        "accounts/password/",
        hashes_password(views.PasswordChangeView.as_view()),
        name="password_change",
    ),
    path(
        "accounts/reset/",
        hashes_password(views.PasswordResetView.as_view()),
        name="password_reset",
    ),
    path(
        "accounts/reset/sent/",
        auth_views.PasswordResetDoneView.as_view(template_name="accounts/password_reset_sent.html"),
        name="password_reset_done",
    ),
    path(
        "accounts/reset/<uidb64>/<token>/",
        hashes_password(views.PasswordResetConfirmView.as_view()),
        name="password_reset_confirm",
    ),
    path("accounts/delete/", hashes_password(views.delete), name="account_delete"),
    path("preferences/", views.edit_preferences, name="preferences"),
    path("preferences/language/", views.set_language, name="set_language"),
    path("preferences/mode/", views.set_mode, name="set_mode"),
    # These two come before the admin's own pages, and so replace them.
    path("admin/logout/", views.SignOutView.as_view()),
    path("admin/password_change/", admin.site.admin_view(views.AdminPasswordChangeView.as_view())),
]
