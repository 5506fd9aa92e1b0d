"""Readers for Linux. Each takes the file system's root, so that a test can hand it another tree."""
