from django.urls import path

from games.uploads import views
from minesweeper_site.common.lanes import heavy

urlpatterns = [
    path("", heavy(views.uploads), name="uploads"),
    path("delete/", heavy(views.delete_many, only="POST"), name="delete_uploads"),
]
