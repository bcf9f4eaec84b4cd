"""Pure operations on the text of papers."""
