"""The node groups that draw a table of rows (core/table.py) at the scene's time. They hold no animation logic.

Every node costs a few microseconds a frame, so whatever a title does not need sits behind a switch.
"""

from typing import Any

from ..core.pose import FADING, LOOKS, SHADOW
from ..core.table import SNAP
from ..glyphs.fill import SHAPE_ATTRIBUTE
from . import materials
from .node_builder import Builder, geometry_group

NOTICE = "Texturge: this frame was not saved.\nOpen the file with Texturge and save it again."
_VECTOR = "FLOAT_VECTOR"


def column_name(column: str) -> str:
    return column if column == "position" else f"texturge_{column}"


def _read(nodes: Builder, table: Any, kind: str, column: Any, row: Any) -> Any:
    values = nodes.attribute(kind, column_name(column) if isinstance(column, str) else column)
    return nodes("GeometryNodeSampleIndex", {0: table, "Value": values, "Index": row}, data_type=kind)


@geometry_group("Source 1")
def source_group(nodes: Builder) -> Any:
    """Hides the text object's own letters. It depends on nothing, so Blender never fills them again for it."""
    nodes.declare(Geometry="Geometry")
    return None


@geometry_group("Shapes 1")
def shapes_group(nodes: Builder) -> Any:
    """One instance per shape and look, at the index that a row's shape names."""
    mesh, material_count = nodes.declare(Geometry="Geometry", Materials="Int")
    mesh = nodes.store(mesh, _VECTOR, materials.LOCAL, nodes("GeometryNodeInputPosition"))
    split = nodes.node("GeometryNodeSplitToInstances", {0: mesh, "Group ID": nodes.attribute("INT", SHAPE_ATTRIBUTE)})
    solid, number = split.outputs
    fading = nodes.math("ADD", nodes("GeometryNodeInputMaterialIndex"), material_count)
    looks = {0: solid}
    for look, index in ((FADING, fading), (SHADOW, nodes.math("MULTIPLY", material_count, 2))):
        looks[look] = nodes("GeometryNodeSetMaterialIndex", {0: solid, "Material Index": index})
    numbered = [
        nodes.store(instances, "FLOAT", "order", nodes.math("MULTIPLY_ADD", number, LOOKS, look), "INSTANCE")
        for look, instances in looks.items()
    ]
    nothing = nodes(
        "GeometryNodeDuplicateElements",
        {0: nodes("GeometryNodeGeometryToInstance", {0: [nodes("GeometryNodeJoinGeometry")]}), "Amount": LOOKS},
        domain="INSTANCE",
    )
    joined = nodes("GeometryNodeJoinGeometry", {0: [nothing, *numbered]})
    return nodes(
        "GeometryNodeSortElements", {0: joined, "Sort Weight": nodes.attribute("FLOAT", "order")}, domain="INSTANCE"
    )


@geometry_group("Paged Row 1", output="Float")
def _paged_row_group(nodes: Builder) -> Any:
    table, sample, slots, page = nodes.declare(Table="Geometry", Sample="Float", Slots="Int", Page="Int")
    first_entry = nodes.math("MULTIPLY", nodes.math("FLOOR", nodes.math("DIVIDE", sample, page)), slots)
    entry = _read(nodes, table, _VECTOR, "directory", nodes.math("ADD", nodes("GeometryNodeInputIndex"), first_entry))
    base, low, high = nodes.split(entry)
    return nodes("ShaderNodeClamp", {0: nodes.math("ADD", base, sample), 1: low, 2: high})


def _row(nodes: Builder, table: Any, sample: Any, slots: Any, page: Any) -> Any:
    dense = nodes.math("MULTIPLY_ADD", sample, slots, nodes("GeometryNodeInputIndex"))
    return nodes.switch("FLOAT", page, dense, nodes.group(_paged_row_group(), table, sample, slots, page))


@geometry_group("Mix Column 1")
def _mix_column_group(nodes: Builder) -> Any:
    points, table, name, *rows, share = nodes.declare(
        Points="Geometry", Table="Geometry", Name="String", Before="Int", After="Int", Share="Float"
    )
    mixed = nodes.mix("VECTOR", share, *(_read(nodes, table, _VECTOR, name, row) for row in rows))
    return nodes.store(points, _VECTOR, name, mixed)


@geometry_group("Between 1")
def _between_group(nodes: Builder) -> Any:
    """A table of one sample that lies between two. A glyph that jumps there keeps its earlier pose."""
    table, sample, share, slots, page = nodes.declare(
        Table="Geometry", Sample="Float", Share="Float", Slots="Int", Page="Int"
    )
    before, after = (_row(nodes, table, at, slots, page) for at in (sample, nodes.math("ADD", sample, 1)))
    ids = [_read(nodes, table, "INT", "id", row) for row in (before, after)]
    jumps = nodes("FunctionNodeCompare", dict(enumerate(ids)), data_type="INT", operation="NOT_EQUAL")
    rows = (before, nodes.switch("FLOAT", jumps, after, before))

    points = nodes.store(nodes("GeometryNodePoints", {"Count": slots}), "INT", column_name("id"), ids[0])
    shape = nodes.math("MAXIMUM", *(_read(nodes, table, "INT", "shape", row) for row in rows))
    points = nodes.store(points, "INT", column_name("shape"), shape)
    rotation = nodes.mix("ROTATION", share, *(_read(nodes, table, "QUATERNION", "rotation", row) for row in rows))
    points = nodes.store(points, "QUATERNION", column_name("rotation"), rotation)
    for column in ("position", "scale", "shear", "tint", "veil", "rest"):
        points = nodes.group(_mix_column_group(), points, table, column_name(column), *rows, share)
    return points


@geometry_group("Extras 1")
def _extras_group(nodes: Builder) -> Any:
    """What few titles need. An instance's index is its slot."""
    instances, table, row, has_id, has_shear, has_rest, realize = nodes.declare(
        Instances="Geometry", Table="Geometry", Row="Float", Id="Bool", Shear="Bool", Rest="Bool", Realize="Bool"
    )
    with_id = nodes.store(instances, "INT", "id", _read(nodes, table, "INT", "id", row), "INSTANCE")
    instances = nodes.switch("GEOMETRY", has_id, instances, with_id)

    across, upward, _ = nodes.split(_read(nodes, table, _VECTOR, "shear", row))
    shear = nodes("FunctionNodeCombineMatrix", {"Column 2 Row 1": across, "Column 1 Row 2": upward})
    matrix = nodes("FunctionNodeMatrixMultiply", {0: nodes("GeometryNodeInstanceTransform"), 1: shear})
    sheared = nodes("GeometryNodeSetInstanceTransform", {0: instances, "Transform": matrix})
    instances = nodes.switch("GEOMETRY", has_shear, instances, sheared)

    with_rest = nodes.store(instances, _VECTOR, materials.REST, _read(nodes, table, _VECTOR, "rest", row), "INSTANCE")
    instances = nodes.switch("GEOMETRY", has_rest, instances, with_rest)
    return nodes.switch("GEOMETRY", realize, instances, nodes("GeometryNodeRealizeInstances", {0: instances}))


@geometry_group("Notice 1")
def _notice_group(nodes: Builder) -> Any:
    (size,) = nodes.declare(Size="Float")
    letters = nodes("GeometryNodeFillCurve", {0: nodes("GeometryNodeStringToCurves", {"String": NOTICE, "Size": size})})
    return nodes("GeometryNodeSetMaterial", {0: letters, "Material": materials.notice()})


def _table_frame(nodes: Builder, start: Any, rate: Any) -> Any:
    """The scene's frame, converted if the scene has another frame rate than the table, as a linking file may."""
    seconds, frame = nodes.node("GeometryNodeInputSceneTime").outputs
    at_table_rate = nodes.math("MULTIPLY", seconds, rate)
    ratio = nodes.math("DIVIDE", at_table_rate, frame)
    converted = nodes.math("MULTIPLY_ADD", nodes.math("SUBTRACT", frame, start), ratio, start)
    return nodes.switch("FLOAT", nodes.math("COMPARE", at_table_rate, frame, 0.05), converted, frame)


@geometry_group("Player 1")
def player_group(nodes: Builder) -> Any:
    table, shapes, slots, page = nodes.declare(Geometry="Geometry", Shapes="Object", Slots="Int", Page="Int")
    start, rate, first, density, last = nodes.declare(
        Start="Float", Rate="Float", First="Float", Density="Float", Last="Float"
    )
    saved_from, saved_to, notice_size = nodes.declare(From="Float", To="Float", Size="Float")
    has_tint, has_veil, has_extras, *extras = nodes.declare(
        Tint="Bool", Veil="Bool", Extras="Bool", Id="Bool", Shear="Bool", Rest="Bool", Realize="Bool"
    )

    frame = _table_frame(nodes, start, rate)
    place = nodes.math("MULTIPLY_ADD", nodes.math("SUBTRACT", frame, first), density, SNAP)
    place = nodes("ShaderNodeClamp", {0: place, 1: 0, 2: last})
    sample, share = nodes.math("FLOOR", place), nodes.math("FRACT", place)
    between = nodes.math("GREATER_THAN", share, 2 * SNAP)
    row = nodes.switch("FLOAT", between, _row(nodes, table, sample, slots, page), nodes("GeometryNodeInputIndex"))
    mixed = nodes.group(_between_group(), table, sample, nodes.math("SUBTRACT", share, SNAP), slots, page)
    table = nodes.switch("GEOMETRY", between, table, mixed)

    # The points carry their row as their radius, so that it is looked up once.
    points = nodes(
        "GeometryNodePoints", {"Count": slots, "Position": _read(nodes, table, _VECTOR, "position", row), "Radius": row}
    )
    found = nodes("GeometryNodeInputRadius")
    for wanted, column, name in ((has_tint, "tint", materials.TINT), (has_veil, "veil", materials.VEIL)):
        stored = nodes.store(points, _VECTOR, name, _read(nodes, table, _VECTOR, column, found))
        points = nodes.switch("GEOMETRY", wanted, points, stored)
    instances = nodes(
        "GeometryNodeInstanceOnPoints",
        {
            "Points": points,
            "Instance": nodes.node("GeometryNodeObjectInfo", {0: shapes}).outputs["Geometry"],
            "Pick Instance": True,
            "Instance Index": _read(nodes, table, "INT", "shape", found),
            "Rotation": _read(nodes, table, "QUATERNION", "rotation", found),
            "Scale": _read(nodes, table, _VECTOR, "scale", found),
        },
    )
    instances = nodes.switch(
        "GEOMETRY", has_extras, instances, nodes.group(_extras_group(), instances, table, row, *extras)
    )
    saved = nodes.math("COMPARE", nodes("ShaderNodeClamp", {0: frame, 1: saved_from, 2: saved_to}), frame, 0)
    return nodes.switch("GEOMETRY", saved, nodes.group(_notice_group(), notice_size), instances)
