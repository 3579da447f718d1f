"""`scc_graph` on a random digraph of 1 million nodes and 5 million edges, beside igraph's strong
components of the same graph. Neither time includes reading the graph."""

import random
import statistics
import subprocess
import tempfile
import time

import igraph
from harness import BIN
from report import Row, print_rows

NODES, EDGES, RUNS = 1_000_000, 5_000_000, 3


def rows() -> list[Row]:
    random.seed(1)
    graph = igraph.Graph.Erdos_Renyi(NODES, m=EDGES, directed=True)
    ours, theirs = [], []
    with tempfile.NamedTemporaryFile() as file:
        graph.write_edgelist(file.name)
        for _ in range(RUNS):
            began = time.monotonic()
            # The method of the base class is the C function alone.
            membership = igraph.GraphBase.connected_components(graph, "strong")
            theirs.append(time.monotonic() - began)
            command = [str(BIN / "bench-components"), str(NODES), file.name]
            count, seconds = subprocess.check_output(command).split()
            assert int(count) == max(membership) + 1, "igraph finds other components"
            ours.append(float(seconds))
    rates = EDGES / statistics.median(ours), EDGES / statistics.median(theirs)
    return [Row("scc_graph, 5 million edges", "edges/s", *rates, "igraph", at_least=2)]


if __name__ == "__main__":
    print_rows(rows())
