import ranx


def prepare(paths, output):
    def work():
        runs = [ranx.Run.from_file(path, kind="trec") for path in paths]
        ranx.fuse(runs, norm="min-max", method="sum").save(output, kind="trec")

    return work
