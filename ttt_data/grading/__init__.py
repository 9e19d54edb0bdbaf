"""Grade a class: run each student's agent in a process of its own, score it, and report."""
