"""Time one influence diagram in fulldo and in pyAgrum, and print both as JSON.

Usage: diagrams.py PACKAGE_FOLDER DIAGRAM RECALL

Each side starts from a diagram in memory, and ends with the value and every policy.
"""

import json
import sys
from typing import Any

import numpy as np
import pyagrum
from pyagrum_analyses import fastest


def as_pyagrum(ours: Any) -> Any:
    theirs = pyagrum.InfluenceDiagram()
    decisions = {decision.name for decision in ours.decisions}
    for name in ours.variables:
        add = theirs.addDecisionNode if name in decisions else theirs.addChanceNode
        add(pyagrum.LabelizedVariable(name, "", ours.states(name)))
    for name in ours.variables:
        for parent in ours.parents(name):
            theirs.addArc(parent, name)
        if name not in decisions:
            theirs.cpt(name).fillWith(np.moveaxis(ours.table(name), -1, 0).T.ravel().tolist())
    for utility in ours.utilities:
        theirs.addUtilityNode(pyagrum.LabelizedVariable(utility.name, "", 1))
        for parent in utility.parents:
            theirs.addArc(parent, utility.name)
        theirs.utility(utility.name).fillWith((utility.weight * utility.values.T).ravel().tolist())
    return theirs


def main() -> None:
    package, source, recall = sys.argv[1:]
    sys.path.insert(0, package)
    import fulldo

    ours = fulldo.read(source).with_recall("all" if recall == "all" else "links")
    theirs = as_pyagrum(ours)
    order = list(dict.fromkeys(row["decision"] for row in ours.solve()))

    def solve_theirs() -> float:
        engine = pyagrum.ShaferShenoyLIMIDInference(theirs)
        if recall == "all":
            engine.addNoForgettingAssumption(order)
        engine.makeInference()
        return float(engine.MEU()["mean"])

    seconds, strategy = fastest(lambda: ours.solve(threads=1))
    report = {"seconds": seconds, "value": strategy.value, "optimal": strategy.optimal}
    try:
        report["their_seconds"], report["their_value"] = fastest(solve_theirs)
    except pyagrum.GumException as refusal:
        report["their_refusal"] = type(refusal).__name__
    print(json.dumps(report))


if __name__ == "__main__":
    main()
