"""The campaign: the map of the frontier, and the drills."""
