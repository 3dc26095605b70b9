"""VLFeat's Harris-Laplace detector, from Debian's libvl."""

import ctypes
from ctypes import POINTER, c_double, c_float, c_longlong, c_void_p

import numpy

vl = ctypes.CDLL("libvl.so.1")
vl.vl_covdet_new.restype = c_void_p
vl.vl_covdet_get_features.restype = POINTER(c_float)

HARRIS_LAPLACE = 4
X, Y, SCALE, PEAK, FIELDS = 0, 1, 2, 6, 10  # of VlCovDetFeature


def detector(rgb, count):
    """A function that finds the picture's `count` strongest points, in moonreel's columns."""
    grey = rgb.reshape(len(rgb), -1, 3).mean(axis=2, dtype=numpy.float32) / 255
    height, width = grey.shape
    handle = c_void_p(vl.vl_covdet_new(HARRIS_LAPLACE))
    vl.vl_covdet_set_first_octave(handle, c_longlong(0))  # the default doubles the picture

    def strongest():
        pixels = c_void_p(grey.ctypes.data)
        vl.vl_covdet_put_image(handle, pixels, c_longlong(width), c_longlong(height))
        vl.vl_covdet_detect(handle)
        shape = (vl.vl_covdet_get_num_features(handle), FIELDS)
        found = numpy.ctypeslib.as_array(vl.vl_covdet_get_features(handle), shape)
        return found[numpy.argsort(-found[:, PEAK], kind="stable")[:count]]

    # Choosing scales is most of its work, so it is spared the corners that would not be kept.
    vl.vl_covdet_set_peak_threshold(handle, c_double(1e-10))
    vl.vl_covdet_set_peak_threshold(handle, c_double(0.999 * strongest()[-1, PEAK]))

    def detect():
        found = strongest()
        x, y = (found[:, X] + 0.5) / width, (found[:, Y] + 0.5) / height
        return numpy.stack([x, y, found[:, SCALE], 0 * x], axis=1)

    return detect


def prepare(pictures, count):
    detectors = [detector(rgb, count) for rgb in pictures]
    return lambda: [detect() for detect in detectors]
