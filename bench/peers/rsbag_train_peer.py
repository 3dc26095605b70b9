import os
import warnings

import joblib
import numpy as np
from sklearn.metrics import average_precision_score
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.svm import SVC

warnings.filterwarnings("ignore", "The scoring .* does not support sample_weight")


def unweighted_ap(machine, rows, labels):
    return average_precision_score(labels, machine.decision_function(rows))


def prepare(rows, draws, folds, gammas, costs, unseen):
    drawn = np.flatnonzero(draws)
    rows, draws, split = rows[drawn].astype(float), draws[drawn, 0], PredefinedSplit(folds[drawn, 0])
    grid = {"gamma": np.array(gammas) / (2 * rows.var(axis=0).sum()), "C": costs}
    threads = int(os.environ["OMP_NUM_THREADS"])
    search = GridSearchCV(SVC(), grid, scoring=unweighted_ap, cv=split, n_jobs=threads)

    def work():
        with joblib.parallel_config("threading"):  # LIBSVM releases the GIL
            return search.fit(rows, np.sign(draws), sample_weight=np.abs(draws)), unseen

    return work


def summarise(result):
    search, unseen = result
    return search.decision_function(unseen)
