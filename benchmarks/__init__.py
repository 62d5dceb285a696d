"""`python -m benchmarks` times the whole product. The other modules measure quality and endurance."""
