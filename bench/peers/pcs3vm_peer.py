import numpy as np
from scipy.linalg import eigh
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC


def svm(points, y):
    machine = SVC(kernel="precomputed", class_weight="balanced", tol=1e-6).fit(points @ points.T, y)
    coefficients = np.zeros(len(y))
    coefficients[machine.support_] = machine.dual_coef_[0]
    return coefficients, machine.intercept_[0]


class Basis:
    def __init__(self, kernel, dims):
        n, means = len(kernel), kernel.mean(axis=0)
        kernel = kernel - means - means[:, None] + means.mean()
        self.kernel = kernel * (n / np.trace(kernel))
        values, vectors = eigh(self.kernel, driver="evd")
        self.z = vectors[:, :0:-1] * np.sqrt(values[:0:-1])
        self.variances, self.dims = values[:0:-1] / n, dims
        self.square, self.metric = self.kernel @ self.kernel / n, self.kernel + 1 / n

    def axes(self, mu, labelled, c):
        """The projection P for these multipliers, and the bound g."""
        n, k = len(self.z), self.kernel[:, labelled] @ c
        left, wanted = mu * self.square + np.outer(k, k), [n - self.dims, n - 1]
        values, vectors = eigh(
            left.T, self.metric.T, subset_by_index=wanted, overwrite_a=True, check_finite=False
        )
        lift = values.sum() - mu * self.variances[: self.dims].sum()
        return self.z.T @ vectors, np.abs(c).sum() - lift / 2


def climb(basis, mu, labelled, y, c, axes, bound):
    z = basis.z[labelled]
    v = z.T @ c
    kept = axes @ (axes.T @ v)
    step = svm(z * np.sqrt(np.clip(kept / v, 0, 1e6)), y)[0] - c
    slope = step @ (y - z @ kept)
    for length in 0.5 ** np.arange(31 if slope > 0 else 0):
        new_axes, reached = basis.axes(mu, labelled, c + length * step)
        if reached > bound + length * slope / 4:
            return c + length * step, new_axes, reached
    return c, axes, bound


def fit(basis, labels):
    labelled = np.flatnonzero(labels)
    y, z, variances = labels[labelled], basis.z[labelled], basis.variances
    costs = len(y) / (2 * np.where(y > 0, (y > 0).sum(), (y < 0).sum()))
    c = svm(z, y)[0]
    mu = np.sum((z.T @ c) ** 2) / variances[basis.dims - 1]
    axes, bound = basis.axes(mu, labelled, c)
    best, previous = np.inf, -np.inf
    for _ in range(30):
        projected = z @ axes
        coefficients, bias = svm(projected, y)
        w = projected.T @ coefficients
        lost = variances[: basis.dims].sum() - variances @ (axes**2).sum(axis=1)
        objective = w @ w / 2 + costs @ np.maximum(0, 1 - y * (projected @ w + bias)) + mu * lost / 2
        if objective < best:
            best, scores = objective, basis.z @ (axes @ w) + bias
        if best - bound <= 1e-3 * best or bound - previous < 1e-5 * abs(bound):
            break
        previous = bound
        c, axes, bound = climb(basis, mu, labelled, y, c, axes, bound)
    return scores


def prepare(rows, labels, gamma, dims):
    def work():
        basis = Basis(rbf_kernel(rows.astype(float), gamma=gamma), dims)
        return np.array([fit(basis, own) for own in labels.T]).T

    return work
