"""Reads a Cypher query, checks that it is safe, and fits it to each store."""
