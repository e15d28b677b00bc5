"""Runs the benchmark's process in SpiffWorkflow. Prints the seconds taken and the sum of the cases' results."""

import json
import sys
import time

from SpiffWorkflow.bpmn.parser import BpmnParser
from SpiffWorkflow.bpmn.workflow import BpmnWorkflow

SCRIPTS = {"A": "a = n + 1", "B": "b = 2 * a", "C": "c = a * a", "D": "d = b + c", "E": "e = d - 1", "F": "e = d + 1"}
FLOWS = "start>A A>fork fork>B fork>C B>join C>join join>D D>choice choice>E choice>F E>end F>end"


def process() -> str:
    tasks = [f'<scriptTask id="{name}"><script>{code}</script></scriptTask>' for name, code in SCRIPTS.items()]
    guard = "<conditionExpression>d % 2 == 0</conditionExpression>"
    flows = [
        f'<sequenceFlow id="{a}-{b}" sourceRef="{a}" targetRef="{b}">{guard if b == "E" else ""}</sequenceFlow>'
        for a, b in (flow.split(">") for flow in FLOWS.split())
    ]
    return f"""<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p" isExecutable="true">
        <startEvent id="start"/><endEvent id="end"/><parallelGateway id="fork"/><parallelGateway id="join"/>
        <exclusiveGateway id="choice" default="choice-F"/>{"".join(tasks + flows)}</process></definitions>"""


def main(count: int) -> None:
    parser = BpmnParser()
    parser.add_bpmn_str(process())
    spec, total, start = parser.get_spec("p"), 0, time.perf_counter()
    for case in range(count):
        workflow = BpmnWorkflow(spec)
        workflow.get_next_task().data["n"] = case % 10
        workflow.do_engine_steps()
        total += workflow.data["e"]
    print(json.dumps({"seconds": time.perf_counter() - start, "total": total}))


main(int(sys.argv[1]))
