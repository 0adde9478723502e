"""What a user has put right, applied each time that the graph is derived."""
