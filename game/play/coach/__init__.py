"""The coach, who finds the turns that cost a person most."""
