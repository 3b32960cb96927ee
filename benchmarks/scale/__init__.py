"""`make bench`: the product at scale beside its baselines. docs/performance.md has the method."""
