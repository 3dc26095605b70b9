"""OpenCV's SIFT descriptor at given points."""

import math
import os

import cv2


def keypoint(x, y, scale, angle):
    """Names the pyramid's nearest level, as OpenCV's detector would, without the doubled octave."""
    level = max(round(3 * math.log2(scale / 1.6)), 0)
    octave = max(level - 1, 0) // 3
    packed = octave | (level - 3 * octave) << 8
    return cv2.KeyPoint(x, y, 2 * scale, math.degrees(angle), 0, packed)


def prepare(rgb, points):
    cv2.setNumThreads(int(os.environ["OMP_NUM_THREADS"]))
    grey = rgb.reshape(len(rgb), -1, 3).mean(axis=2).round().astype("uint8")
    height, width = grey.shape
    keypoints = [
        keypoint(x * width - 0.5, y * height - 0.5, scale, angle)
        for x, y, scale, angle in points.tolist()
    ]
    sift = cv2.SIFT_create()
    return lambda: sift.compute(grey, keypoints)[1]


def summarise(descriptors):
    """OpenCV's orientation bins run the other way round."""
    return descriptors.reshape(-1, 16, 8)[:, :, [0, 7, 6, 5, 4, 3, 2, 1]].reshape(-1, 128)
