"""Reserved for the sandbox in which machine-written programs run. godel runs no programs yet."""
