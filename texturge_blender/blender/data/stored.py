"""Copy a model's declared fields to and from its property group."""

from typing import Any

from bpy.types import Object, PropertyGroup

from ...core.drawing.view import REC709, WorkingSpace
from ...core.model.blueprint import VALUE_SPECS
from ...core.model.fields import Spec, listings
from ...core.model.settings import GROUPS, checked
from ..color_spaces import working_space
from .precision import Exact
from .properties import choice_number, edited, stored_fields


def space_of(group: PropertyGroup) -> WorkingSpace:
    """A text's colours are in the file's working space. A blueprint's are Rec.709, as its curves are, in any file."""
    return working_space() if isinstance(group.id_data, Object) else REC709


def put(target: Any, name: str, spec: Spec, value: Any, exact: Exact) -> None:
    """Set a property without its callback, after which Blender would fill a whole text again."""
    if spec.kind == "color":
        value = [exact.store(float(part)) for part in space_of(target).stored(value)]
    elif spec.kind == "number":
        value = exact.store(float(value))
    target[name] = choice_number(value) if spec.kind == "choice" else value


def get(source: Any, name: str, spec: Spec, exact: Exact) -> Any:
    value = getattr(source, name)
    if spec.kind == "color":
        return space_of(source).read(tuple(exact.read(part) for part in value))
    return exact.read(value) if spec.kind == "number" else value


def write(target: Any, model: Any, exact: Exact | None = None) -> None:
    exact = exact or Exact("")
    for name, spec in stored_fields(type(model)).items():
        value = getattr(model, name)
        if spec.kind == "value":
            target["former_name"] = model.name
            put(target, model.kind, VALUE_SPECS[model.kind], value, exact)
        elif value != spec.default or (name in target and value is not None):
            put(target, name, spec, value, exact)
            if spec.default is None:
                target[f"use_{name}"] = True
    for name in listings(type(model)):
        for item in getattr(model, name):
            write(getattr(target, name).add(), item, exact)


def fields(source: Any, kind: type, exact: Exact | None = None) -> dict[str, Any]:
    exact, present, values = exact or Exact(""), set(source.keys()), {}
    for name, spec in stored_fields(kind).items():
        if spec.kind == "value":
            values[name] = get(source, source.kind, VALUE_SPECS[source.kind], exact)
        elif name in present if spec.default is not None else source.get(f"use_{name}"):
            values[name] = get(source, name, spec, exact)
    for name, listing in listings(kind).items():
        if name in present:
            values[name] = tuple(read(item, listing.item, exact) for item in getattr(source, name))
    return values


def read(source: Any, kind: type, exact: Exact | None = None) -> Any:
    return kind(**fields(source, kind, exact))


def update(text: Any, group: str, values: dict[str, Any]) -> None:
    """Check and set some fields of one of a text's groups of settings."""
    for name, value in checked(group, values).items():
        put(getattr(text.texturge, group), name, stored_fields(GROUPS[group])[name], value, Exact(""))
    edited.add(text.session_uid)
