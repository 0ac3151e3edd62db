"""The window: a thin front on the library, and the only package that imports Qt."""
