"""Translates Cypher into SQL over the embedded store's tables."""
