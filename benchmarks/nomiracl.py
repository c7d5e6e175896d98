"""The hardest refusal: ten passages on the question's topic, of which none may answer it. AUC of each signal."""

from statistics import fmean

import memdb
from benchmarks import datasets, harness


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    judge, signals = memdb.LocalJudge(), []
    with harness.scratch_store(arguments.url) as db:
        for query in datasets.nomiracl(arguments.data):
            scope = db.scope(query["query_id"])
            scope.remember_many({"text": passage["text"]} for passage in query["passages"])
            hits = scope.search(query["query"])
            scores = judge.scores(query["query"], [hit.text for hit in hits])
            best = {"evidence": max(hit.evidence for hit in hits), "local judge": max(scores)}
            signals.append((query["answerable"], best))

    def auc(name: str) -> float:
        yes, no = ([best[name] for answerable, best in signals if answerable == kind] for kind in (True, False))
        return fmean((ours > theirs) + (ours == theirs) / 2 for ours in yes for theirs in no)

    harness.print_table(
        [f"Best of ten passages, {len(signals)} queries", "AUC"], ([name, auc(name)] for name in signals[0][1])
    )


if __name__ == "__main__":
    main()
