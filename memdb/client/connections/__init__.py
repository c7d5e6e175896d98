"""Getting a statement to the right server and back: pools, transactions, retries and replicas."""
