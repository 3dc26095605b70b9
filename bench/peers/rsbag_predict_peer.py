import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.svm import SVC


def prepare(rows, draws, shots, gamma, cost):
    drawn = np.flatnonzero(draws)
    rows, draws = rows[drawn].astype(float), draws[drawn, 0]
    machine = SVC(C=cost, gamma=gamma / (2 * rows.var(axis=0).sum()))
    machine.fit(rows, np.sign(draws), sample_weight=np.abs(draws))
    threads = int(os.environ["OMP_NUM_THREADS"])
    pool, parts = ThreadPoolExecutor(threads), np.array_split(shots.astype(float), threads)
    return lambda: np.concatenate(list(pool.map(machine.decision_function, parts)))
