"""VLFeat's all-pairs chi-square distance, from Debian's libvl."""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_size_t, c_void_p

import numpy

vl = ctypes.CDLL("libvl.so.1")
vl.vl_get_vector_comparison_function_f.restype = c_void_p
all_pairs = vl.vl_eval_vector_comparison_on_all_pairs_f
all_pairs.argtypes = [c_void_p, c_size_t, c_void_p, c_size_t, c_void_p, c_size_t, c_void_p]
DISTANCE_CHI2 = 2


def prepare(a, b):
    threads = int(os.environ["OMP_NUM_THREADS"])
    pool = ThreadPoolExecutor(threads)  # ctypes releases the interpreter's lock
    chi2 = vl.vl_get_vector_comparison_function_f(DISTANCE_CHI2)

    def against(part):
        out = numpy.empty((len(part), len(a)), numpy.float32)
        all_pairs(out.ctypes.data, a.shape[1], a.ctypes.data, len(a), part.ctypes.data, len(part), chi2)
        return out

    return lambda: list(pool.map(against, numpy.array_split(b, threads)))


def summarise(parts):
    return numpy.concatenate(parts).T
