"""Deleting by id does what the ORM's own deletion does."""

import pytest
from django.db.models import CASCADE, PROTECT, SET_NULL, ForeignObjectRel

from games.models import Board, Challenge, Game, StoredMove
from games.services.bulk import delete_by_id


@pytest.mark.parametrize("model", [Game, Board])
def test_every_relation_has_a_rule_that_deleting_by_id_knows(model):
    fields = model._meta.get_fields(include_hidden=True)
    rules = {each.on_delete for each in fields if isinstance(each, ForeignObjectRel)}
    assert rules <= {CASCADE, SET_NULL, PROTECT}


@pytest.mark.django_db
def test_deleting_by_id_cascades_and_sets_null_for_those_rows_only(member):
    doomed, kept = (member.imported(moves="8 1 r").lose() for _ in range(2))
    for game in (doomed, kept):
        game.post("challenge/")
    delete_by_id(Game, [doomed.stored.pk])
    assert list(Game.objects.all()) == [kept.stored]
    assert StoredMove.objects.count() == kept.stored.move_count > 0
    assert set(Challenge.objects.values_list("source", flat=True)) == {None, kept.stored.pk}
