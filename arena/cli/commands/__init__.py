"""Each module adds its commands with `register(app)`, and imports what is slow only inside them."""
