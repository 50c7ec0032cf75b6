"""Rebuild the two seeded studies, power.csv and verdicts.csv: `python data/rebuild.py`."""

import itertools
from pathlib import Path

import pandas as pd

import padic
from padic import datasets
from padic.arithmetic import prime_from

SEED = 1
EVIDENCE = ("largest sizes", "all sizes", "graph")
NULLS = {"every explanation": None, "ER alone": padic.ER}
GRAPHS = {"proteins-cyc2008": None, "genes-0.4375": 0.4375, "genes-0.43": 0.43, "genes-0.42": 0.42}


def power_rows(n, evidence, against):
    """The power against two-level hierarchies, whose prime grows in step with n."""
    seen = padic.Observation.from_graph(padic.ER(n, 2 / n).graph(SEED))
    like = {"largest sizes": seen.largest(3), "all sizes": seen.sizes, "graph": seen}[evidence]
    test = padic.HierarchyTest(like, null=NULLS[against], seed=SEED)
    separations = {"loose": 59, "tight": 179}
    for blocks, separation, degree in itertools.product((4, 8, 12), separations, (1, 1.5, 2, 3)):
        prime = prime_from(separations[separation] * n // 136)
        shape = padic.PARG(f"{blocks}.{-(-n // blocks)}_{prime}", 0, n)
        if degree / (n - 1) <= shape.max_density:
            power = test.power(shape.at(degree / (n - 1)), 500)
            yield {
                "n": n,
                "evidence": evidence,
                "against": against,
                "blocks": blocks,
                "separation": separation,
                "hierarchy": str(shape.hierarchy),
                "mean degree": degree,
                "power": power.value,
                "stderr": round(power.stderr, 4),
            }


def verdict_row(name, graph=False):
    """What `assess` says of a bundled case, or of the graph that it was measured from."""
    seen = datasets.observation(name)
    if graph:
        threshold = GRAPHS[name]
        network = datasets.gene_network(threshold) if threshold else datasets.network("proteins")
        seen = padic.Observation.from_graph(network)
    result = padic.assess(seen, seed=SEED)
    alone = padic.HierarchyTest(seen, null=padic.ER, seed=SEED).p_value(seen)
    return {
        "case": name,
        "evidence": seen.evidence,
        "outcome": f"{result.outcome}, close call" if result.close else result.outcome,
        "p-value": float(f"{result.p_value:.2g}"),
        "still possible": ", ".join(t.name for t in result.tests if not t.ruled_out) or "none",
        "against ER alone": float(f"{alone:.2g}"),
        "hierarchies left": len(result.hierarchies),
        "of": len(result.searched),
    }


if __name__ == "__main__":
    folder = Path(__file__).parent
    cases = itertools.product((50, 136, 300, 1000), EVIDENCE, NULLS)
    rows = [row for case in cases for row in power_rows(*case)]
    pd.DataFrame(rows).to_csv(folder / "power.csv", index=False)
    rows = [verdict_row(name) for name in datasets.table("observations")["name"]]
    rows += [verdict_row(name, graph=True) for name in GRAPHS]
    pd.DataFrame(rows).to_csv(folder / "verdicts.csv", index=False)
