"""Trains the local extractor on the files in this folder, and writes its weights into the package."""

import numpy as np

from benchmarks.harness import CachedEmbedder
from memdb.models.extractors.local.classifier import Classifier, inputs
from training import network
from training.examples import Example, examples


def trained_on(turns: list[Example]) -> Classifier:
    embedder = CachedEmbedder()
    embedder.embed_documents([clause.text for turn in turns for clause in turn.clauses])
    vectors, features, labels, marks = [], [], [], []
    for turn in (turn for turn in turns if turn.clauses):
        given = inputs(turn.clauses, np.array(embedder.embed_documents([clause.text for clause in turn.clauses])))
        for n, label in enumerate(turn.labels):
            if label is not None:
                vectors.append(given.vectors[n])
                features.append(given.features[n])
                labels.append(label)
                marks.append(turn.marks[n])
    print(f"{len(labels):,} clauses")
    return network.train(np.array(vectors), features, labels, np.array(marks))


if __name__ == "__main__":
    trained_on(list(examples())).save()
