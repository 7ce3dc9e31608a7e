"""The check that every run starts with: labels, audio and limits."""
