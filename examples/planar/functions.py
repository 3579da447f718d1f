"""The externs of the offer networkx/1. Arguments and results are values in their JSON form."""

from typing import Any, Callable

import networkx


def is_planar_without(g: dict[str, Any], gone: list[int]) -> bool:
    graph = networkx.Graph(edge[:2] for edge in g["edges"])
    graph.remove_nodes_from(gone)
    return bool(networkx.check_planarity(graph)[0])


FUNCTIONS: dict[str, Callable[..., Any]] = {"is_planar_without": is_planar_without}
