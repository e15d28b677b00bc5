"""Reads a PNML, BPMN or XES file with pm4py, and prints the time taken and the names found as JSON."""

import json
import sys
import time

import pm4py


def names(path: str) -> list[str]:
    if path.endswith(".xes"):
        return list(pm4py.read_xes(path, show_progress_bar=False)["concept:name"])
    net = pm4py.read_pnml(path)[0] if path.endswith(".pnml") else pm4py.convert_to_petri_net(pm4py.read_bpmn(path))[0]
    return [transition.label for transition in net.transitions if transition.label]


start = time.perf_counter()
found = names(sys.argv[1])
print(json.dumps({"seconds": time.perf_counter() - start, "names": sorted(set(found))}))
