"""Run by graph-tool's own Python: an edge array's file in, each level's groups and seconds out."""

import json
import sys
import time

if __name__ == "__main__":
    import graph_tool.all as gt
    import numpy as np

    graph = gt.Graph(directed=False)
    edges, options = np.load(sys.argv[1]), {}
    graph.add_edge_list(edges[:, :2].astype(int))
    if np.ptp(edges[:, 2]):
        logs = graph.new_edge_property("double", vals=np.log(edges[:, 2]))
        options = {"recs": [logs], "rec_types": ["real-normal"]}
    gt.seed_rng(int(sys.argv[2]) + 1)
    np.random.seed(int(sys.argv[2]))  # noqa: NPY002 (graph-tool draws from this one)
    start = time.perf_counter()
    state = gt.minimize_nested_blockmodel_dl(graph, state_args=options)
    seconds = time.perf_counter() - start
    levels = [state.project_partition(j, 0).a.tolist() for j in range(len(state.get_levels()))]
    print(json.dumps([seconds, levels]))
