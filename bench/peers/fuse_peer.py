import numpy


def prepare(sources, weights, count):
    sources = [source.ravel() for source in sources]
    fused, term = numpy.empty_like(sources[0]), numpy.empty_like(sources[0])

    def work():
        offset = 0
        for index, (source, weight) in enumerate(zip(sources, weights)):
            lowest = source.min()
            scale = weight / (source.max() - lowest)
            offset += lowest * scale
            numpy.multiply(source, scale, out=term if index else fused)
            if index:
                numpy.add(fused, term, out=fused)
        best = numpy.argpartition(fused, -count)[-count:]
        best = best[numpy.argsort(-fused[best])]
        return [best, fused[best] - offset]

    return work
