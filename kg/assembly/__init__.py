"""Write what was derived as pieces of the graph, in the shape of docs/graph.md."""
