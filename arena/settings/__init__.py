"""The settings of an event, from which its flags, its file and its form derive."""
