"""Writes ranx_expected.json: seeded runs and qrels, and what ranx makes of them.

NUMBA_DISABLE_JIT=1 python spec/fusion/ranx_expected.py > spec/fusion/ranx_expected.json
"""

import json
import random
from importlib.metadata import version

import ranx
from ranx import fusion

random.seed(3)
IDS = [f"d{number:02}" for number in range(24)]
TOPICS = ["1", "2", "3"]
WEIGHTS = [0.45, 0.2, 0.35]


def listing(length, low, high):
    scores = random.sample(range(low * 100, high * 100), length)  # distinct: ranx has no tie rule
    return {id: score / 100 for id, score in zip(random.sample(IDS, length), scores)}


def load(tables):
    return [ranx.Run(table) for table in tables]


def first_topic(run):
    return [round(run["1"][id], 9) if id in run["1"] else False for id in IDS]


shapes = [(20, 0, 30), (13, -9, 4), (7, 1, 2)]
runs = [{t: listing(n - int(t), low, high) for t in TOPICS} for n, low, high in shapes]
grades = {t: {id: random.choice([0, 1, 1, 2]) for id in random.sample(IDS, 12)} for t in TOPICS}
qrels = ranx.Qrels(grades)

cases = []


def add(method, params=None, norm="min-max", theirs=None, sources=runs):
    fused = ranx.fuse(load(sources), norm=norm, method=method, params=theirs or params)
    cases.append({"method": method, "norm": norm, "params": params, "scores": first_topic(fused)})


for method in "sum mnz anz max min med isr log_isr bordafuse".split():
    add(method)
for norm in "max sum zmuv rank borda min-max-inverted".split():
    add("sum", norm=norm)
for method in "wsum wmnz mixed w_bordafuse".split():
    add(method, {"weights": WEIGHTS})
add("gmnz", {"gamma": 0.7})
add("logn_isr", {"sigma": 0.1})
add("rrf", {"k": 20})
add("rbc", {"phi": 0.6})
add("bayesfuse", theirs={"log_odds": fusion.bayesfuse_train(qrels, load(runs))})
add("mapfuse", theirs={"map_scores": fusion.mapfuse_train(qrels, load(runs))})
add("posfuse", theirs={"probs": fusion.posfuse_train(qrels, load(runs))})
add("segfuse", theirs={"probs": fusion.segfuse_train(qrels, load(runs))})
add("probfuse", {"segments": 4}, theirs={"probs": fusion.probfuse_train(qrels, load(runs), 4)})
add("slidefuse", {"window": 2}, theirs={"probs": fusion.slidefuse_train(qrels, load(runs)), "w": 2})

# Condorcet has one answer only without cycles. Voters who each prefer what lies nearest to their
# own point on a line never form one.
ballots = [{"1": {id: -abs(n - peak) for n, id in enumerate(IDS)}} for peak in (3.3, 18.2, 11.4)]
for method, params in [("condorcet", None), ("w_condorcet", {"weights": [0.6, 0.1, 0.3]})]:
    add(method, params, sources=ballots)
    cases[-1]["runs"] = ballots

header = {"ranx": version("ranx"), "ids": IDS, "qrels": grades, "runs": runs}
fields = "".join(f'"{name}": {json.dumps(value)},\n' for name, value in header.items())
print("{" + fields + '"cases": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]}")
