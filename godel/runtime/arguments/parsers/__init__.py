"""Numbers, durations, dates and times, in the words of one language."""
