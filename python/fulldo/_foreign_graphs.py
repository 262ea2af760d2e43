"""The graphs of networkx, pgmpy and pyAgrum, read through their own methods."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from .errors import InputError

Arcs = list[tuple[str, str]]


class Parts(NamedTuple):
    variables: list[str]
    arcs: Arcs
    latent: list[str]
    confounded: Arcs


def refuse_undirected() -> InputError:
    return InputError("the graph has edges without a direction; orient each from cause to effect")


def networkx_parts(graph: Any) -> Parts:
    """pgmpy's graphs are networkx's too."""
    if not graph.is_directed() or getattr(graph, "undirected_edges", None):
        raise refuse_undirected()
    latent = set(getattr(graph, "latents", ()))
    for node, marks in graph.nodes(data=True):
        if marks.get("latent") or marks.get("observed") in ("no", False):
            latent.add(node)
    parts = Parts([str(node) for node in graph.nodes], [], sorted(map(str, latent)), [])
    for cause, effect, marks in graph.edges(data=True):
        is_bidirected = marks.get("type") == "bidirected"
        (parts.confounded if is_bidirected else parts.arcs).append((str(cause), str(effect)))
    return parts


def pyagrum_parts(graph: Any) -> Parts:
    if hasattr(graph, "edges") and graph.edges():
        raise refuse_undirected()
    nodes = sorted(graph.nodes())
    if hasattr(graph, "variable"):
        names = {node: graph.variable(node).name() for node in nodes}
    elif hasattr(graph, "nameFromId") and all(graph.nameFromId(node) for node in nodes):
        names = {node: graph.nameFromId(node) for node in nodes}
    else:
        raise InputError("the graph's nodes have no names; pass the BayesNet, as from learnBN()")
    arcs = [(names[cause], names[effect]) for cause, effect in sorted(graph.arcs())]
    return Parts(list(names.values()), arcs, [], [])


def listed_parts(arcs: Iterable[Any]) -> Parts:
    pairs = []
    for arc in arcs:
        if isinstance(arc, str) or not hasattr(arc, "__len__") or len(arc) != 2:
            raise InputError(f"{arc!r} is not an arc; give each as a pair (cause, effect)")
        cause, effect = arc
        pairs.append((str(cause), str(effect)))
    # A set's order changes from run to run.
    return Parts([], sorted(pairs) if isinstance(arcs, set | frozenset) else pairs, [], [])


def foreign_graph(source: Any) -> Parts:
    """Only the arcs are taken, and not any tables."""
    packages = {kind.__module__.partition(".")[0].lower() for kind in type(source).__mro__}
    if "networkx" in packages and hasattr(source, "is_directed"):
        return networkx_parts(source)
    if "pyagrum" in packages and hasattr(source, "arcs") and not hasattr(source, "utility"):
        return pyagrum_parts(source)
    if isinstance(source, Iterable) and not isinstance(source, dict | bytes):
        return listed_parts(source)
    raise TypeError(
        "expected a path, DOT or dagitty, a list of arcs, or a graph of networkx, pgmpy or "
        f"pyAgrum, not {type(source).__name__}"
    )
