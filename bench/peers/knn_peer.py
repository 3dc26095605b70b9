import faiss


def prepare(vectors, queries, count):
    index = faiss.IndexFlatL2(vectors.shape[1])
    index.add(vectors)
    return lambda: [index.search(query[None], count)[1][0] for query in queries]
