"""The Play screen: choosing a game, playing it, and its end."""
