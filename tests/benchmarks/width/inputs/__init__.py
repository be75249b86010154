"""What the cases act on. A case names an attribute of `Inputs` as `{name}` in a path or a field.

Each input is made when it is first asked for, before the measuring starts. It lasts for one turn
(`cached_property`), for every turn on the same board (`per_board`) or for the run (`per_site`).
"""

from tests.benchmarks.width.inputs.admin import AdminRows
from tests.benchmarks.width.inputs.base import BaseInputs
from tests.benchmarks.width.inputs.files import Files
from tests.benchmarks.width.inputs.games import Games
from tests.benchmarks.width.inputs.people import People
from tests.benchmarks.width.inputs.rooms import Rooms
from tests.benchmarks.width.inputs.training import Training


class Inputs(People, Games, Files, Training, Rooms, AdminRows, BaseInputs):
    """Each part can use the inputs of the others."""
