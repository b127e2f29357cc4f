"""What users keep: agents, replays and their files."""
