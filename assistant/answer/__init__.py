"""The quick answer."""
