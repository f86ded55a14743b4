"""Hand a table to the player: its rows go in the player's mesh, and its header in the modifier's inputs.

The header is noted on the mesh too, since an undo can bring back the one without the other.
"""

import dataclasses
from typing import Any

from ..core.pose import WHOLE_NUMBERS
from ..core.table import SNAP, Grid, Table
from . import rig
from .player_nodes import column_name

_HEADER = "texturge_table"
_FOREVER = 1e9
_TYPES = {
    1: ("FLOAT", "value"),
    2: ("FLOAT2", "vector"),
    3: ("FLOAT_VECTOR", "vector"),
    4: ("QUATERNION", "value"),
}


class Player:
    def __init__(self, owner: Any) -> None:
        self.object = owner
        self._inputs = rig.Inputs(owner)

    def show(self, table: Table, stamp: str) -> None:
        mesh = self.object.data
        rows = len(table.columns["position"])
        names = {column_name(name) for name in table.columns}
        present = {attribute.name for attribute in mesh.attributes if attribute.name.startswith("texturge")}
        if rows != len(mesh.vertices) or present - names:
            mesh.clear_geometry()
            mesh.vertices.add(rows)
        for name, column in table.columns.items() if rows else ():
            kind, field = ("INT", "value") if name in WHOLE_NUMBERS else _TYPES[column.shape[1]]
            attribute = mesh.attributes.get(column_name(name)) or mesh.attributes.new(column_name(name), kind, "POINT")
            attribute.data.foreach_set(field, column.ravel())
        grid = dataclasses.asdict(table.grid)
        mesh[_HEADER] = {
            "stamp": stamp,
            "grid": grid,
            "slots": table.slots,
            "page": table.page,
            "compact": table.is_compact,
        }
        mesh.update_tag()
        self.adopt(stamp)
        self.limit_to((-_FOREVER, _FOREVER))

    def adopt(self, stamp: str) -> Grid | None:
        """The frames of the table that the player holds, if that was made from the inputs that `stamp` names."""
        mesh = self.object.data
        header = mesh.get(_HEADER)
        if header is None or header["stamp"] != stamp:
            return None
        grid = Grid(**header["grid"].to_dict())
        has = {name: column_name(name.lower()) in mesh.attributes for name in ("Tint", "Veil", "Id", "Shear", "Rest")}
        self._inputs.set(
            Slots=header["slots"],
            Page=header["page"],
            First=float(grid.first),
            Density=1 / grid.step,
            Last=grid.count - 1 + SNAP,
            Extras=has["Id"] or has["Shear"] or has["Rest"] or bool(self._inputs["Realize"]),
            **has,
        )
        return grid

    @property
    def is_compact(self) -> bool:
        return bool(self.object.data[_HEADER]["compact"])

    def set_up(self, start: float, rate: float, size: float, realize: bool) -> None:
        self._inputs.set(Start=float(start), Rate=rate, Size=size, Realize=realize)

    def limit_to(self, span: tuple[float, float]) -> None:
        """Outside these frames, draw a notice and not a frozen pose."""
        self._inputs.set(From=max(span[0], -_FOREVER), To=min(span[1], _FOREVER))

    def clear(self) -> None:
        self.object.data.pop(_HEADER, None)
        self._inputs.set(Slots=0, From=-_FOREVER, To=_FOREVER)
