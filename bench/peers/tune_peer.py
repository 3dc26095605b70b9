import ranx


def prepare(paths, qrels, step, metric):
    runs = [ranx.Run.from_file(path, kind="trec") for path in paths]
    qrels = ranx.Qrels.from_file(qrels, kind="trec")
    qrels = ranx.Qrels({topic: dict(qrels[topic]) for topic in runs[0].keys()})
    options = dict(norm="min-max", method="wsum", metric=metric, step=step, show_progress=False)
    return lambda: list(ranx.optimize_fusion(qrels, runs, **options)["weights"])
