"""One candidate's way to a verdict: its evidence, the error budget, and the Adopter."""
