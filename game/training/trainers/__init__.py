"""A trainer for each way in which time can pass. None knows a world."""
