from sklearn.kernel_ridge import KernelRidge


def prepare(rows, labels, unseen, gamma, delta):
    rows, positive = rows.astype(float), labels > 0
    responses = positive - positive.mean(axis=0)
    return lambda: (KernelRidge(alpha=delta, kernel="rbf", gamma=gamma).fit(rows, responses), unseen)


def summarise(result):
    model, unseen = result
    return model.predict(unseen)
