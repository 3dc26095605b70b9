"""faiss's k-means."""

import faiss
import numpy


def prepare(rows, words, iterations):
    floats = rows.astype(numpy.float32)

    def work():
        kmeans = faiss.Kmeans(floats.shape[1], words, niter=iterations, min_points_per_centroid=1)
        kmeans.train(floats)
        return kmeans, floats

    return work


def summarise(result):
    kmeans, floats = result
    return float(kmeans.assign(floats)[0].mean(dtype=numpy.float64))
