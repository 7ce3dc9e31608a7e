"""Pretrained speech encoders. Only `families` and `network` import torch."""
