"""Skills, cores and applications: the tools that they call, the writers that make them, and their trial runs."""
