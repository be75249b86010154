from django.urls import path

from games.uploads import views

urlpatterns = [
    path("", views.uploads, name="uploads"),
    path("delete/", views.delete_many, name="delete_uploads"),
]
