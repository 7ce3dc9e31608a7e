"""Settings: the defaults, the user's changes, and their validation."""
