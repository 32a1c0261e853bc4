"""The chain of filters that records pass through."""
