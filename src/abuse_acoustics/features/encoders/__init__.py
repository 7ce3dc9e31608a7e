"""Pretrained speech encoders. `checkpoint`, `fetching` and `processors` work without torch."""
