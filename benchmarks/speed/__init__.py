"""What `python -m benchmarks` is made of."""
