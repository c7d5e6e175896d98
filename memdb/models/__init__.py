"""Every model: `embedders`, `rerankers`, `judges` and `summarizers`.

A model runs in this process (`runtime`) or behind a URL (`endpoint`, and `chat` on top of it). Users import these
classes from `memdb`, or from `memdb.embedders` and its like.
"""
