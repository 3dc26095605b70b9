"""VLFeat's dense SIFT with the flat window, from Debian's libvl."""

import ctypes
from ctypes import POINTER, c_double, c_float, c_int, c_void_p

import numpy

vl = ctypes.CDLL("libvl.so.1")


class Filter(ctypes.Structure):
    """The head of VlDsiftFilter, whose accessors are inline and so not in the library."""

    _fields_ = [
        ("geometry", c_int * 13),
        ("flat_window", c_int),
        ("window_size", c_double),
        ("frame_count", c_int),
        ("descriptor_size", c_int),
        ("frames", c_void_p),
        ("descriptors", POINTER(c_float)),
    ]


vl.vl_dsift_new_basic.restype = POINTER(Filter)


def prepare(rgb, step, cell):
    grey = rgb.reshape(len(rgb), -1, 3).mean(axis=2, dtype=numpy.float32)
    handle = vl.vl_dsift_new_basic(grey.shape[1], grey.shape[0], step, cell)
    dsift = handle.contents
    dsift.flat_window = 1
    dsift.window_size = 1000  # equal weights for the 16 cells, at the same cost

    def work():
        vl.vl_dsift_process(handle, c_void_p(grey.ctypes.data))
        return numpy.ctypeslib.as_array(dsift.descriptors, (dsift.frame_count, 128))

    return work
