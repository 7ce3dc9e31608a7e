"""Whisper's attention over clips that lie end to end in one sequence.

Padding would change how a clip's sums are rounded, and Whisper's later layers magnify that.
"""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

WITHIN_CLIPS = "abuse_acoustics_within_clips"
# So many attention weights fit in a processor's cache.
_WEIGHTS_AT_ONCE = 1_000_000


def attend_within_clips(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, lengths: list[int], **_: Any
) -> tuple[Tensor, None]:
    """The clips' `lengths` come in the mask's place. Whisper has already scaled `query`."""
    clips = zip(*(one.split(lengths, dim=2) for one in (query, key, value)), strict=True)
    return torch.cat([_attend(*clip) for clip in clips], dim=2).transpose(1, 2), None


def _attend(query: Tensor, key: Tensor, value: Tensor) -> Tensor:
    if query.is_cuda or query.dtype == torch.float32:
        return nn.functional.scaled_dot_product_attention(query, key, value, scale=1.0)
    # In bfloat16 on a processor, this is twice as fast as that fused kernel.
    heads = max(1, _WEIGHTS_AT_ONCE // query.shape[2] ** 2)
    groups = zip(
        *(one.contiguous().split(heads, dim=1) for one in (query, key, value)), strict=True
    )
    return torch.cat([torch.matmul(torch.matmul(q, k.mT).softmax(-1), v) for q, k, v in groups], 1)


transformers.AttentionInterface.register(WITHIN_CLIPS, attend_within_clips)
