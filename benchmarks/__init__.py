"""Run each from the checkout, as in `python -m benchmarks.ranking DATA`. docs/benchmarks.md has the methods."""
