import numpy as np
from scipy.linalg import cho_factor, cho_solve

P, TOLERANCE = 2, 1e-4


def centred(kernels):
    stack = np.array(kernels, float)
    for kernel in stack:
        means = kernel.mean(axis=0)
        kernel -= means
        kernel -= (means - means.mean())[:, None]
        kernel *= len(kernel) / np.trace(kernel)
    return stack


def factor(stack, weights, ridge):
    system = np.tensordot(weights, stack, 1)
    system.flat[:: len(system) + 1] += ridge
    return cho_factor(system.T, overwrite_a=True, check_finite=False)


def fit(stack, response, weights, factored, ridge):
    while True:
        c = cho_solve(factored, response, check_finite=False)
        products = (stack.reshape(-1, len(c)) @ c).reshape(len(stack), -1)
        slopes = products @ c
        if np.linalg.norm(slopes, P / (P - 1)) - weights @ slopes <= TOLERANCE * (response @ c):
            return weights, weights @ products
        weights = (weights**2 * slopes) ** (1 / (P + 1))
        weights /= np.linalg.norm(weights, P)
        factored = factor(stack, weights, ridge)


def prepare(kernels, labels, ridge):
    def work():
        stack, positive = centred(kernels), labels.T > 0
        start = np.full(len(stack), len(stack) ** (-1 / P))
        shared = factor(stack, start, ridge)
        fits = [fit(stack, own - own.mean(), start, shared, ridge) for own in positive]
        weights, scores = map(np.array, zip(*fits))
        return {"weights": weights, "scores": scores.T}

    return work
