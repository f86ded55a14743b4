"""What a material amounts to: its nodes as one expression, whatever they are named and however they are grouped.

An expression is a tuple of a node's kind, its settings and its inputs. A constant is a number or a list of numbers.
"""

import functools

import bpy

ZERO = [0.0, 0.0, 0.0]
_TOLERANCE = 2e-3


def plain(value):
    return value if isinstance(value, str | int | float) else list(value)


@functools.cache
def _setting_names(kind):
    common = bpy.types.ShaderNode.bl_rna.properties
    own = getattr(bpy.types, kind).bl_rna.properties
    return [one.identifier for one in own if one.identifier not in common and one.type not in ("POINTER", "COLLECTION")]


def _settings(node):
    found = [plain(getattr(node, name)) for name in _setting_names(node.bl_idname)]
    if node.type == "CURVE_RGB":
        found += [list(point.location) for curve in node.mapping.curves for point in curve.points]
    return tuple(found)


def _has_pixels(image):
    return image is not None and (image.is_dirty or image.packed_file is not None)


def _attributes_in(expression):
    if not isinstance(expression, tuple):
        return set()
    return {expression} if expression[0] == "ATTRIBUTE" else set().union(*map(_attributes_in, expression[2:]))


def _without(expression, attributes):
    if not isinstance(expression, tuple):
        return expression
    if expression[0] == "ATTRIBUTE":
        return "a place in an image" if expression in attributes else expression
    return (*expression[:2], *(_without(one, attributes) for one in expression[2:]))


class _Tree:
    """A node tree as one group node uses it."""

    def __init__(self, tree, outer=None, group=None):
        self.sources = {link.to_socket: link.from_socket for link in tree.links if not link.is_muted}
        self.outer, self.group, self.known = outer, group, {}
        self.coordinates = outer.coordinates if outer else set()
        self.output = next(node for node in tree.nodes if getattr(node, "is_active_output", False))

    def input(self, socket):
        source = self.sources.get(socket)
        if source is None:
            return plain(getattr(socket, "default_value", "nothing"))
        if source not in self.known:
            self.known[source] = self._output(source)
        return self.known[source]

    def _output(self, socket):
        node = socket.node
        index = list(node.outputs).index(socket)
        if node.type == "REROUTE":
            return self.input(node.inputs[0])
        if node.type == "GROUP":
            inner = _Tree(node.node_tree, self, node)
            return inner.input(inner.output.inputs[index])
        if node.type == "GROUP_INPUT":
            return self.outer.input(self.group.inputs[index])
        if node.type == "ATTRIBUTE":
            return ("ATTRIBUTE", (node.attribute_type, node.attribute_name))
        if node.type == "TEX_IMAGE":
            # Equal titles may lay their blurred shapes out differently, so only renders compare those.
            self.coordinates |= _attributes_in(self.input(node.inputs["Vector"]))
            return (node.type, (index, _has_pixels(node.image)))
        return (node.type, (index, *_settings(node)), *(self.input(one) for one in node.inputs if one.enabled))


def read(material):
    if material is None:
        return "no material"
    tree = _Tree(material.node_tree)
    surface = tree.input(tree.output.inputs["Surface"])
    return ("MATERIAL", (material.surface_render_method,), _without(surface, tree.coordinates))


def resolved(expression, attribute):
    """With the values of `attribute(kind, name)` put in, and without the mixes that those switch off."""
    if not isinstance(expression, tuple):
        return expression
    kind, settings, *inputs = expression
    if kind == "ATTRIBUTE":
        return attribute(*settings)
    if kind in ("MIX", "MIX_SHADER") and resolved(inputs[0], attribute) == 0:
        return resolved(inputs[1], attribute)
    inputs = [resolved(one, attribute) for one in inputs]
    if kind == "SEPXYZ" and isinstance(inputs[0], list):
        return inputs[0][settings[0]]
    return (kind, settings, *inputs)


def difference(first, second):
    """The first parts of two expressions that differ, in words."""
    if first == second:
        return None
    if isinstance(first, int | float) and isinstance(second, int | float) and abs(first - second) < _TOLERANCE:
        return None
    if isinstance(first, tuple | list) and isinstance(second, tuple | list) and len(first) == len(second):
        found = next(filter(None, map(difference, first, second)), None)
        return f"{first[0]} > {found}" if found and isinstance(first[0], str) else found
    return f"{first!s:.80} against {second!s:.80}"
