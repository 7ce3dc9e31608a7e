"""bfloat16 for a processor that lacks it, such as an older node of a cluster."""

from collections.abc import Callable
from typing import Any

import torch
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_map_only

_PRODUCTS = (
    functional.conv1d,
    functional.linear,
    functional.multi_head_attention_forward,
    functional.scaled_dot_product_attention,
    torch.matmul,
)


class EmulatedBfloat16(TorchFunctionMode):
    """Sums products in float32 and rounds the result, as the instructions do.

    torch's own fallback is many times slower, and plain float32 gives another kind of vector.
    """

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func not in _PRODUCTS:
            return func(*args, **(kwargs or {}))
        args, kwargs = _converted((args, kwargs or {}), torch.float32)
        return _converted(func(*args, **kwargs), torch.bfloat16)


def _converted(values: Any, dtype: torch.dtype) -> Any:
    return tree_map_only(
        torch.Tensor, lambda one: one.to(dtype) if one.is_floating_point() else one, values
    )
