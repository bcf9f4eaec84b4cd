"""The weekly run: plan the windows, gather, compose, record; and explain the result."""
