"""Tools for the authors of bots: a template, a check under the real referee, and a debugger."""
