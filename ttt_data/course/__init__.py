"""What the notebooks need: their folders, and the checks of their exercises."""
