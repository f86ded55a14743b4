"""Make operators and panels from plain functions. A function's docstring is its tooltip."""

import textwrap
from collections.abc import Callable, Iterable
from typing import Any

import bpy

from .. import api
from ..blender.runtime import titles
from ..core.model.errors import TexturgeError

CLASSES: list[Any] = []
# Returns why an operator cannot run, if it cannot.
Need = Callable[[Any], str | None]


def animated(item: Any) -> bool:
    return bool(item and item.type == "FONT" and item.is_property_set("texturge") and item.texturge.blueprint)


def title_of(context: Any) -> Any:
    """The active text's title as last compiled. Drawing may not compile."""
    title = titles.known.get(context.object.session_uid)
    return title if title and hasattr(title, "feed") else None


def needs_title(context: Any) -> str | None:
    if not animated(context.object):
        return "Select an animated text"
    return "The text is linked; make a library override of it" if context.object.library else None


def needs_blueprint(context: Any) -> str | None:
    if reason := needs_title(context):
        return reason
    return None if context.object.texturge.blueprint.is_editable else "The blueprint is linked; make it single-user"


def operator(label: str, needs: Need | None = None, invoke: Any = None, undo: bool = True, **properties: Any) -> Any:
    def decorate(run: Callable[[Any, Any], object]) -> Any:
        def poll(kind: Any, context: Any) -> bool:
            if reason := needs and needs(context):
                kind.poll_message_set(reason)
            return not reason

        def execute(self: Any, context: Any) -> set[str]:
            try:
                run(self, context)
            except TexturgeError as error:
                self.report({"ERROR"}, str(error))
                return {"CANCELLED"}
            if undo:
                api.show_now(context.scene, edited_anything=True)
                redraw(context)
            return {"FINISHED"}

        members = {
            "bl_idname": f"texturge.{run.__name__}",
            "bl_label": label,
            "bl_description": run.__doc__,
            "bl_options": {"UNDO"} if undo else set(),
            "__annotations__": properties,
            "poll": classmethod(poll),
            "execute": execute,
            **({"invoke": invoke} if invoke else {}),
        }
        CLASSES.append(type(f"TEXTURGE_OT_{run.__name__}", (bpy.types.Operator,), members))
        return CLASSES[-1]

    return decorate


def hidden(make: Any, **more: Any) -> Any:
    """An operator's argument that buttons set."""
    return make(options={"HIDDEN", "SKIP_SAVE"}, **more)


def ask(self: Any, context: Any, _event: Any) -> Any:
    return context.window_manager.invoke_props_dialog(self)


def ask_file(self: Any, context: Any, _event: Any) -> Any:
    context.window_manager.fileselect_add(self)
    return {"RUNNING_MODAL"}


def file_properties(pattern: str) -> dict[str, Any]:
    path = bpy.props.StringProperty(name="File", description="The file's path", subtype="FILE_PATH")
    return {"filepath": path, "filter_glob": hidden(bpy.props.StringProperty, default=pattern)}


def redraw(context: Any) -> None:
    for area in (area for window in context.window_manager.windows for area in window.screen.areas):
        area.tag_redraw()


def panel(
    label: str, parent: Any = None, shows: Any = None, header: Any = None, is_open: bool = False, name: str = ""
) -> Any:
    """A sidebar panel for the active animated text. `shows` narrows that, and `header` draws beside the label."""

    def decorate(draw_text: Callable[[Any, Any, Any], object]) -> Any:
        def draw(self: Any, context: Any) -> None:
            self.layout.use_property_split, self.layout.use_property_decorate = True, False
            draw_text(self.layout, context, context.object)

        def poll(_: Any, context: Any) -> bool:
            return (is_open and not parent) or (animated(context.object) and (not shows or bool(shows(context.object))))

        members = {
            "bl_label": label,
            "bl_description": draw_text.__doc__ or "",
            "bl_space_type": "VIEW_3D",
            "bl_region_type": "UI",
            "bl_category": "Texturge",
            "bl_options": set() if is_open else {"DEFAULT_CLOSED"},
            "bl_order": 0 if is_open and not parent else 1,
            "depth": parent.depth + 1 if parent else 0,
            "draw": draw,
            "poll": classmethod(poll),
            **({"bl_parent_id": parent.__name__} if parent else {}),
            **({"draw_header": lambda self, context: header(self.layout, context.object)} if header else {}),
        }
        CLASSES.append(type(f"TEXTURGE_PT_{name or draw_text.__name__}", (bpy.types.Panel,), members))
        return CLASSES[-1]

    return decorate


def ui_list(draw_row: Callable[[Any, Any], object]) -> str:
    def draw_item(
        self: Any, context: Any, layout: Any, data: Any, item: Any, icon: Any, active: Any, name: Any
    ) -> None:
        draw_row(layout, item)

    CLASSES.append(type(f"TEXTURGE_UL_{draw_row.__name__.strip('_')}", (bpy.types.UIList,), {"draw_item": draw_item}))
    return str(CLASSES[-1].__name__)


def menu(label: str) -> Any:
    def decorate(draw: Callable[[Any, Any], object]) -> str:
        members = {
            "bl_label": label,
            "bl_description": draw.__doc__,
            "draw": lambda self, context: draw(self.layout, context),
        }
        CLASSES.append(type(f"TEXTURGE_MT_{draw.__name__}", (bpy.types.Menu,), members))
        return str(CLASSES[-1].__name__)

    return decorate


def button(layout: Any, name: str, text: str | None = None, icon: str = "NONE", /, **arguments: Any) -> None:
    look = {"icon": icon, **{key: arguments.pop(key) for key in ("icon", "emboss", "depress") if key in arguments}}
    properties = layout.operator(f"texturge.{name}", **({} if text is None else {"text": text}), **look)
    for key, value in arguments.items():
        setattr(properties, key, value)


def fields(layout: Any, data: Any, names: Iterable[str], prefix: str = "") -> None:
    """A field that may be left unset gets a tick box. `prefix` is left out of the labels."""
    for name in names:
        label = data.bl_rna.properties[name].name.removeprefix(prefix).strip()
        if not hasattr(data, f"use_{name}"):
            layout.prop(data, name, text=label)
            continue
        row = layout.row(align=True, heading=label)
        row.prop(data, f"use_{name}", text="")
        value = row.row(align=True)
        value.active = getattr(data, f"use_{name}")
        value.prop(data, name, text="")


def paragraph(layout: Any, context: Any, message: str, icon: str) -> None:
    width = int((context.region.width / context.preferences.system.ui_scale - 85) / 6) if context.region else 40
    column = layout.box().column(align=True)
    column.alert = icon == "ERROR"
    for index, line in enumerate(textwrap.wrap(message, max(width, 16))):
        column.label(text=line, icon="BLANK1" if index else icon)


def listing(layout: Any, text: Any, path: str, what: str, draw_item: Callable[[Any, Any], object]) -> None:
    """A box for each item of the collection at `path` from the text, and a button that adds one."""
    for index, item in enumerate(text.path_resolve(path)):
        row = layout.box().row()
        draw_item(row.column(), item)
        button(row, "remove_item", "", "X", emboss=False, path=path, index=index)
    button(layout, "add_item", f"Add {what}", "ADD", path=path)
