"""Build node trees from source, one expression per node."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias

import bpy
from bpy.types import ID, Node, NodeOutputs, NodeSocket, NodeTree

from ..marks import MARK

# Nodes are laid out in columns, so that the tree can be read in the editor.
_NODES_PER_COLUMN = 6
_NODE_SPACING = 220

# What feeds a socket: a link, the links of a multi-input socket, a constant, or None to leave it as it is.
Input: TypeAlias = NodeSocket | list[NodeSocket] | ID | float | str | tuple[float, ...] | None
# By a socket's name, or by its index among those that are enabled.
Inputs = Mapping[str | int, Input]


class Builder:
    """Adds nodes to a tree. Most methods return the new node's output, to be passed to the next."""

    def __init__(self, tree: NodeTree) -> None:
        self.tree = tree
        self._inputs: Node | None = None

    def node(self, kind: str, inputs: Inputs | None = None, **settings: object) -> Node:
        if kind == "GeometryNodeInputIndex" and (found := self.tree.nodes.get("Index")):
            return found  # each node adds 4 kB to a file
        node = self.tree.nodes.new(kind)
        count = len(self.tree.nodes)
        node.location = (count // _NODES_PER_COLUMN * _NODE_SPACING, count % _NODES_PER_COLUMN * -_NODE_SPACING)
        for name, value in settings.items():  # first, since a data type decides which sockets exist
            setattr(node, name, value)
        sockets = [socket for socket in node.inputs if socket.enabled]
        for key, value in (inputs or {}).items():
            self.feed(sockets[key] if isinstance(key, int) else next(s for s in sockets if s.name == key), value)
        return node

    def feed(self, socket: NodeSocket, value: Input) -> None:
        if isinstance(value, list):  # a socket that takes many links
            for source in reversed(value):
                self.tree.links.new(source, socket)
        elif isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value

    def __call__(self, kind: str, inputs: Inputs | None = None, **settings: object) -> NodeSocket:
        """A new node's first output."""
        return next(socket for socket in self.node(kind, inputs, **settings).outputs if socket.enabled)

    def math(self, operation: str, *operands: Input) -> NodeSocket:
        return self("ShaderNodeMath", dict(enumerate(operands)), operation=operation)

    def vector_math(self, operation: str, *operands: Input) -> NodeSocket:
        return self("ShaderNodeVectorMath", dict(enumerate(operands)), operation=operation)

    def split(self, vector: Input) -> NodeOutputs:
        return self.node("ShaderNodeSeparateXYZ", {0: vector}).outputs

    def mix(self, kind: str, share: Input, first: Input, second: Input) -> NodeSocket:
        return self("ShaderNodeMix", {0: share, "A": first, "B": second}, data_type=kind)

    def switch(self, kind: str, condition: Input, off: Input, on: Input) -> NodeSocket:
        """Blender runs only the side that is chosen."""
        return self("GeometryNodeSwitch", {0: condition, 1: off, 2: on}, input_type=kind)

    def attribute(self, kind: str, name: Input) -> NodeSocket:
        return self("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def store(self, geometry: Input, kind: str, name: Input, value: Input, domain: str = "POINT") -> NodeSocket:
        inputs: Inputs = {0: geometry, "Name": name, "Value": value}
        return self("GeometryNodeStoreNamedAttribute", inputs, data_type=kind, domain=domain)

    def group(self, tree: NodeTree, *inputs: Input) -> NodeSocket:
        return self("GeometryNodeGroup", dict(enumerate(inputs)), node_tree=tree)

    def declare(self, **kinds: str) -> list[NodeSocket]:
        """Add group inputs, each as name=socket type, and return their sockets."""
        for name, kind in kinds.items():
            self.tree.interface.new_socket(name, in_out="INPUT", socket_type=f"NodeSocket{kind}")
        self._inputs = self._inputs or self.node("NodeGroupInput")
        return [self._inputs.outputs[name] for name in kinds]


def generated(collection: Iterable[ID], mark: str) -> ID:
    """This file's own data-block with that mark, or None."""
    return next((block for block in collection if block.get(MARK) == mark and not block.library), None)


def geometry_group(
    name: str, output: str = "Geometry"
) -> Callable[[Callable[..., NodeSocket]], Callable[..., NodeTree]]:
    """Turn a function that builds a group's output into one that finds or makes the group, one per set of words.

    A changed group needs a new `name`, since saved files keep the group that they were made with.
    """

    def decorate(build: Callable[..., NodeSocket]) -> Callable[..., NodeTree]:
        def find_or_make(*words: str) -> NodeTree:
            mark = " ".join((name, *words))
            tree = generated(bpy.data.node_groups, mark)
            if tree is None:
                tree = bpy.data.node_groups.new(f".Texturge {name}", "GeometryNodeTree")
                tree[MARK] = mark
                tree.interface.new_socket(output, in_out="OUTPUT", socket_type=f"NodeSocket{output}")
                builder = Builder(tree)
                builder.node("NodeGroupOutput", {0: build(builder, *words)})
            return tree

        return find_or_make

    return decorate
