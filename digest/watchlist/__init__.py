"""What a reader asks for: the watchlist file and its query language."""
