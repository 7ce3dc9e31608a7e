"""Abusive speech through acoustic features: the logic behind the workflow."""
