"""Learning: networks, symmetry, voting and evolution. It knows no world and draws nothing."""
