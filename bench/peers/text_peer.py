import sqlite3

# Ordering by bm25() keeps only the best rows, and is faster than ordering by the rank column.
RANKED = "SELECT rowid, bm25(shots) FROM shots WHERE shots MATCH ? ORDER BY 2 LIMIT ?"


def prepare(path, queries, top):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE shots USING fts5(text, content='', tokenize='porter unicode61')")
    with open(path) as lines:
        db.executemany("INSERT INTO shots (rowid, text) VALUES (?, ?)", enumerate(lines, 1))
    db.execute("INSERT INTO shots (shots) VALUES ('optimize')")
    db.commit()
    matches = [" OR ".join(f'"{word}"' for word in query.split()) for query in queries]
    return lambda: [db.execute(RANKED, (match, top)).fetchall() for match in matches]


def summarise(results):
    return [[-score for _, score in rows] for rows in results]
