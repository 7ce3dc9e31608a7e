"""The exported model, and scoring new recordings with it."""
