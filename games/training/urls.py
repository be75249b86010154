from django.urls import path

import games.urls  # noqa: F401  # it registers the converter of IDs
from games.training.views import analysis, lessons, puzzles
from minesweeper_site.common.lanes import heavy

urlpatterns = [
    path("learn/", lessons.course, name="learn"),
    path("learn/<slug:slug>/", heavy(lessons.lesson), name="lesson"),
    path("puzzles/", puzzles.overview, name="puzzles"),
    path("puzzles/record/", puzzles.record, name="puzzle_record"),
    path("puzzles/next/", heavy(puzzles.next_puzzle), name="next_puzzle"),
    path("puzzles/<id:public_id>/", heavy(puzzles.puzzle), name="puzzle"),
    path("puzzles/<id:public_id>/map.txt", puzzles.map_text, name="puzzle_map"),
    path("puzzles/<id:public_id>/answer/", heavy(puzzles.answer), name="answer_puzzle"),
    path("analyse/", heavy(analysis.analyse), name="analyse"),
]
