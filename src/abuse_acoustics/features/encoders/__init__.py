"""Pretrained speech encoders. Only `emulation`, `families` and `network` import torch."""
