"""The commands, which `arena.cli.app` lists. What would slow every other command is imported inside a function."""
