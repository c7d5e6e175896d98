"""From a question to hits, and to the decision whether they answer it."""
