"""Prometheus metrics. No label holds anything that a caller chose."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("memdb_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("memdb_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.in_flight = Gauge("memdb_requests_in_flight", "Requests being served.", registry=registry)
        self.batch_size = Histogram(
            "memdb_query_batch_size",
            "Queries in one pass of the local embedding model.",
            buckets=(1, 2, 4, 8, 16, 32),
            registry=registry,
        )
