"""Follow, an open-handed card game for two. `docs/adding-a-game.md` walks through this package."""
