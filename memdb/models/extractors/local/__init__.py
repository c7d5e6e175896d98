"""The default extractor: a small classifier of clauses, with no LLM."""
