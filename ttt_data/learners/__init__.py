"""The recipes. Each is a generator of generations, and none can reach the judge."""
