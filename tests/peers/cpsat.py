"""Solves a PSPLIB project with OR-Tools CP-SAT, and writes it as a task table.

Usage: cpsat.py PROJECT.sm TABLE.csv SECONDS
"""

import csv
import json
import sys
from pathlib import Path

from ortools.sat.python import cp_model

Rows = list[list[int]]


def section(text: str, title: str) -> Rows:
    """The rows of numbers under a title."""
    lines = (line.split() for line in text.partition(title)[2].partition("**")[0].splitlines())
    return [[int(word) for word in words] for words in lines if words and words[0].isdigit()]


def solve(jobs: Rows, links: list[tuple[int, int]], capacities: list[int], seconds: float, workers: int) -> float:
    """The makespan that is reached in time."""
    model, horizon = cp_model.CpModel(), sum(job[2] for job in jobs)
    starts = [model.new_int_var(0, horizon, "") for _ in jobs]
    spans = [model.new_fixed_size_interval_var(start, job[2], "") for start, job in zip(starts, jobs, strict=True)]
    for earlier, later in links:
        model.add(starts[later - 1] >= starts[earlier - 1] + jobs[earlier - 1][2])
    for number, capacity in enumerate(capacities):
        model.add_cumulative(spans, [job[3 + number] for job in jobs], capacity)
    model.minimize(starts[-1])
    solver = cp_model.CpSolver()
    solver.parameters.max_time_in_seconds, solver.parameters.num_workers = seconds, workers
    return solver.objective_value if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE) else horizon


def main(project: str, table: str, seconds: str) -> None:
    """Prints the better makespan of two settings."""
    text = Path(project).read_text()
    jobs, capacities = section(text, "REQUESTS/DURATIONS"), section(text, "RESOURCEAVAILABILITIES")[0]
    links = [(row[0], later) for row in section(text, "PRECEDENCE RELATIONS") for later in row[3:]]
    with Path(table).open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["task", "after", "duration", *(f"R{n} ({units})" for n, units in enumerate(capacities))])
        writer.writerows([job[0], ",".join(str(a) for a, b in links if b == job[0]), *job[2:]] for job in jobs)
    print(json.dumps(min(solve(jobs, links, capacities, float(seconds), workers) for workers in (2, 8))))


if __name__ == "__main__":
    main(*sys.argv[1:])
