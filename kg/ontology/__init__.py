"""The ontology that governs a workspace: keeping it, checking an edit, and what the edit would do."""
