"""Skills, cores and applications: the writers that make them, and their trial runs."""
