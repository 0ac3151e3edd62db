"""What every kernel is built with: decorators, intrinsics and the cache."""
