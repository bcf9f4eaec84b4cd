"""Speed and memory against the stand-in, beside the peers. `make bench` runs it; it needs ../shared, and Linux."""
