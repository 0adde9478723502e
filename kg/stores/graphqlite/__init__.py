"""The embedded store's engine: graphqlite, kept to the forms that it answers as Neo4j does."""
