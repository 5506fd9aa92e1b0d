"""How files, lessons and traffic become examples."""
