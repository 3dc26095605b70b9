"""The six global descriptors that IBM's paper names, with every pass over pixels in OpenCV."""

import cv2
import numpy

RADIUS, BINS = 8, 166
LEVELS = numpy.arange(256)
HUE_BIN = (numpy.minimum(LEVELS // 10, 17) * 9).astype("uint8")
THIRD = (LEVELS * 3 // 256).astype("uint8")
GREY_BIN = (162 + LEVELS // 64).astype("uint8")
STRENGTH = numpy.clip(numpy.log2(numpy.maximum(LEVELS, 1)).astype(int), 0, 7).astype("uint8")


def hsv_bins(rgb):
    hue, saturation, value = cv2.split(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV))
    bins = cv2.LUT(hue, HUE_BIN) + cv2.LUT(saturation, 3 * THIRD) + cv2.LUT(value, THIRD)
    grey = cv2.compare(cv2.min(saturation, value), 32, cv2.CMP_LT)
    return cv2.copyTo(cv2.LUT(value, GREY_BIN), grey, bins)


def histogram(bins, count):
    return cv2.calcHist([bins], [0], None, [count], [0, count]).ravel() / bins.size


def correlogram(bins, neighbours):
    """Each equal pair is found once, from its earlier pixel, and counts for both."""
    height, width = bins.shape
    padded = cv2.copyMakeBorder(bins, 0, RADIUS + 1, 0, RADIUS, cv2.BORDER_CONSTANT, value=255)
    flat, stride = padded.ravel(), width + RADIUS
    size = height * stride
    alike, equal = numpy.zeros(size, "uint8"), numpy.empty(size, bool)
    for dy in range(RADIUS + 1):
        for dx in range(-RADIUS if dy else 1, RADIUS + 1):
            numpy.equal(flat[:size], flat[dy * stride + dx :][:size], out=equal)
            alike += equal.view("uint8")
    pairs = 2 * numpy.bincount(flat[:size], alike, 256)[:BINS]
    return pairs / numpy.maximum(numpy.bincount(bins.ravel(), neighbours, BINS), 1)


def regions(plane, side):
    height, width = plane.shape[:2]
    rows = [(2 * i * height + side) // (2 * side) for i in range(side + 1)]
    columns = [(2 * i * width + side) // (2 * side) for i in range(side + 1)]
    for top, bottom in zip(rows, rows[1:]):
        for left, right in zip(columns, columns[1:]):
            yield plane[top:bottom, left:right]


def moments(rgb):
    lab = cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab)
    values = LEVELS * numpy.array([[100 / 255], [1], [1]]) - [[0], [128], [128]]
    counts = numpy.array(
        [
            [cv2.calcHist([part], [c], None, [256], [0, 256]).ravel() for c in range(3)]
            for part in regions(lab, 5)
        ]
    )
    shares = counts / counts.sum(axis=2, keepdims=True)
    mean = (shares * values).sum(axis=2)
    centred = values - mean[..., None]
    squares = shares * centred * centred
    third = numpy.cbrt((squares * centred).sum(axis=2))
    return numpy.stack([mean, numpy.sqrt(squares.sum(axis=2)), third], axis=2).ravel() / 100


HAAR = numpy.float32([[1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1], [1, 1, 1, 1]]) / 4


def wavelets(grey):
    low, variances = grey.astype("float32"), []
    for _ in range(4):
        height, width = low.shape
        pairs = low.reshape(height // 2, 2, width // 2, 2)
        bands = cv2.transform(cv2.merge([pairs[:, 0], pairs[:, 1]]), HAAR)
        variances.append([cv2.meanStdDev(part)[1][:3, 0] ** 2 for part in regions(bands, 3)])
        low = cv2.extractChannel(bands, 3)
    variances = numpy.array(variances).transpose(1, 0, 2).ravel()
    return variances / variances.sum()


def edges(grey):
    dx, dy = cv2.spatialGradient(grey, borderType=cv2.BORDER_REPLICATE)
    length, angle = cv2.cartToPolar(dx.astype("float32"), dy.astype("float32"))
    direction = cv2.convertScaleAbs(angle, alpha=4 / numpy.pi) & 7
    strength = cv2.LUT(cv2.convertScaleAbs(length + 1, alpha=0.5, beta=-0.999), STRENGTH)
    return histogram(direction * 8 + strength, 64)


def window_sizes(pixels):
    position = numpy.arange(pixels)
    return numpy.minimum(position, RADIUS) + 1 + numpy.minimum(position[::-1], RADIUS)


def prepare(rgb):
    cv2.setNumThreads(1)
    rgb = rgb.reshape(len(rgb), -1, 3)
    neighbours = numpy.outer(*map(window_sizes, rgb.shape[:2])).ravel() - 1.0

    def work():
        bins, grey = hsv_bins(rgb), cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        small = cv2.resize(grey, (16, 16), interpolation=cv2.INTER_AREA)
        return {
            "color-histogram-global": histogram(bins, BINS),
            "color-correlogram-global": correlogram(bins, neighbours),
            "color-moments-grid": moments(rgb),
            "wavelet-texture-grid": wavelets(grey),
            "edge-histogram-global": edges(grey),
            "thumbnail-global": small.ravel() / 255,
        }

    return work
