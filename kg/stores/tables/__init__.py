"""The embedded store's file: its tables, and how a graph is written to them and read back."""
