"""Which earlier cells a cell needs, judged from the names that each reads and may change."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
ANY_NAME = "*"


@dataclass(frozen=True)
class _Names:
    read: set[str]
    bound: set[str]
    imported: set[str]
    # Objects that are assigned into, have a method called, or are passed to a call for its effect.
    touched: set[str]


def needed(sources: Sequence[str]) -> list[int]:
    """The positions of the cells that must run before the last of ``sources``.

    It errs towards running too much. A cell that does not parse counts for as much of its
    beginning as does, so that a later cell reports that error and not a missing name.

    >>> needed(["a = 1", "b = 2", "c = a + 1", "print(c)"])
    [0, 2]
    """
    cells = [_names(source) for source in sources]
    modules = {name for cell in cells for name in cell.imported}
    changes = [cell.bound | (cell.touched - modules) for cell in cells[:-1]]
    wanted = set(cells[-1].read)
    chosen: set[int] = set()
    # Repeated, since a function may use a name that a later cell defines.
    while more := {
        position
        for position, changed in enumerate(changes)
        if position not in chosen and (changed & wanted or ANY_NAME in changed)
    }:
        chosen |= more
        wanted.update(*(cells[position].read for position in more))
    return sorted(chosen)


def _names(source: str) -> _Names:
    tree = _parse_beginning(source)
    names = _Names(set(_free_names(tree, frozenset())), set(), set(), set())
    for node in _executed(tree):
        match node:
            case ast.alias(name=name, asname=alias):
                names.imported.add(alias or name.partition(".")[0])
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                names.bound.add(name)
            case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
                names.bound.add(name)
            case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
                names.bound.update(_root(node))
            case ast.Call(func=ast.Attribute() as method):
                names.touched.update(_root(method))
            case ast.Expr(value=ast.Call(func=function, args=arguments)):
                if _root(function) != ["print"]:
                    names.touched.update(*map(_root, [function, *arguments]))
    names.bound.update(names.imported)
    return names


def _parse_beginning(source: str) -> ast.Module:
    lines = source.split("\n")
    while True:
        try:
            return ast.parse("\n".join(lines))
        except (SyntaxError, ValueError) as error:
            line = getattr(error, "lineno", None) or len(lines)
            lines = lines[: min(line, len(lines)) - 1]


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """The nodes that act when the cell runs, which leaves out the bodies of functions."""
    yield node
    if not isinstance(node, _FUNCTIONS):
        for child in ast.iter_child_nodes(node):
            if not (isinstance(node, ast.comprehension) and child is node.target):
                yield from _executed(child)


def _free_names(node: ast.AST, local: frozenset[str]) -> Iterator[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Load() | ast.Del()) | ast.AugAssign(target=ast.Name(name)):
            if name not in local:
                yield name
    inner = local
    if isinstance(node, _FUNCTIONS):
        inner |= {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
    for child in ast.iter_child_nodes(node):
        # Default arguments are evaluated outside the function.
        yield from _free_names(child, local if isinstance(child, ast.arguments) else inner)


def _root(node: ast.AST) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
