"""What the function tells Prometheus. No label holds a user's text, so the series are bounded."""

from prometheus_client import Counter, Gauge, Histogram

CALLS = Counter("gpupools_calls", "Calls answered.", ["outcome"])
SECONDS = Histogram(
    "gpupools_call_seconds",
    "Time from reading a request to having its response.",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
PROBLEMS = Counter("gpupools_problems", "Problems reported, on every call.", ["severity", "reason"])
_LOOKUPS = Counter("gpupools_cache_lookups", "Looks in the cache of answers.", ["result"])
CACHE_HITS, CACHE_MISSES = _LOOKUPS.labels("hit"), _LOOKUPS.labels("miss")
CACHE_BYTES = Gauge("gpupools_cache_bytes", "The size of the cache of answers.")
