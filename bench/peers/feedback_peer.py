import numpy
import sklearn
from sklearn.svm import SVC

sklearn.set_config(assume_finite=True)


def prepare(vectors, rows, positives, width, top):
    vectors = vectors.astype(numpy.float64)  # LIBSVM's type; otherwise every call converts
    rows = numpy.array(rows) - 1
    labels = numpy.arange(len(rows)) < positives

    def one_round():
        examples = vectors[rows]
        gamma = width / (2 * examples.var(axis=0).sum())  # over the mean squared distance
        machine = SVC(C=1, gamma=gamma, class_weight="balanced").fit(examples, labels)
        scores = machine.decision_function(vectors)
        scores[rows[:positives]] = -numpy.inf
        best = numpy.argpartition(-scores, top)[:top]
        return best[numpy.argsort(-scores[best])] + 1

    return one_round
