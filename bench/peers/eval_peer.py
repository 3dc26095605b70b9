import pytrec_eval


def prepare(qrels, run, measures):
    def work():
        with open(qrels) as file:
            judgements = pytrec_eval.parse_qrel(file)
        with open(run) as file:
            results = pytrec_eval.parse_run(file)
        return pytrec_eval.RelevanceEvaluator(judgements, set(measures)).evaluate(results)

    return work
