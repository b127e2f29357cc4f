"""The worlds: each is a `Task` to the methods, and a `World` to the rest of the program."""
