"""faiss's exact nearest neighbour."""

import faiss
import numpy


def prepare(words, descriptors):
    index = faiss.IndexFlatL2(words.shape[1])
    index.add(words.astype(numpy.float32))
    queries = descriptors.astype(numpy.float32)
    return lambda: index.search(queries, 1)


def summarise(result):
    return result[0].round().astype(numpy.int32)
