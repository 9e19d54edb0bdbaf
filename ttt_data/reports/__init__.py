"""The judge's findings on players, given as such or by name, in forms that people can read."""
