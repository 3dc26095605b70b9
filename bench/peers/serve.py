"""Times one peer on request (see bench/peer.lua).

NAME_peer.py has `prepare(**inputs)`, which is not timed and returns the function that is.
It may also have `summarise(result)`, not timed, to turn that function's result into arrays,
numbers, lists and dicts.
"""

import importlib
import itertools
import json
import os
import sys
import time

name, folder, threads = sys.argv[1:]
for library in ("OMP", "OPENBLAS", "MKL", "NUMBA", "OPENCV_FOR"):
    os.environ[library + "_NUM_THREADS"] = threads
for pinned in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):  # they would slow the peer
    os.environ.pop(pinned, None)

import numpy  # noqa: E402  (reads the settings above)

# faiss brings an old OpenBLAS, which takes a processor that it does not know for a Pentium 4.
with open("/proc/cpuinfo") as file:
    flags = file.read().split()
for flag, core in (("avx512bw", "SkylakeX"), ("avx2", "Haswell")):
    if flag in flags:
        os.environ.setdefault("OPENBLAS_CORETYPE", core)

numbers = itertools.count()
NARROWER = {"int64": "int32", "uint32": "int32", "bool": "uint8"}


def save_array(value):
    if isinstance(value, numpy.generic):
        return value.item()
    path = f"{folder}/output{next(numbers)}.npy"
    numpy.save(path, numpy.ascontiguousarray(value, NARROWER.get(value.dtype.name)))
    return {"npy": path}


def load_array(value):
    return numpy.load(value["npy"]) if "npy" in value else value


peer = importlib.import_module(name)
with open(folder + "/inputs.json") as file:
    work = peer.prepare(**(json.load(file, object_hook=load_array) or {}))

with os.fdopen(3, "w") as replies:
    for request in sys.stdin:
        wants_result = request.strip() == "result"
        repeats = 1 if wants_result else int(request)
        started = time.perf_counter()
        for _ in range(repeats):
            result = work()
        reply = {"seconds": (time.perf_counter() - started) / repeats}
        if wants_result:
            reply["result"] = getattr(peer, "summarise", lambda same: same)(result)
        time.sleep(0.15)  # BLAS and OpenMP threads spin for a while, and would slow the other side
        print(json.dumps(reply, default=save_array), file=replies, flush=True)
