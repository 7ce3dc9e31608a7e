import pytest
import torch
import transformers

from speech_models import WHISPER

_SMALL = {
    "hidden_size": 32,
    "num_hidden_layers": 3,
    "num_attention_heads": 2,
    "intermediate_size": 48,
    "conv_dim": [16] * 7,
    "num_conv_pos_embeddings": 16,
    "num_conv_pos_embedding_groups": 2,
}
_LIKE_XLS_R = {"do_stable_layer_norm": True, "feat_extract_norm": "layer", "conv_bias": True}


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """Small models of the other architectures, with random weights, as users save them."""
    configs = {
        "xls-r": transformers.Wav2Vec2Config(**_SMALL, **_LIKE_XLS_R),
        "hubert": transformers.HubertConfig(**_SMALL),
        "wavlm": transformers.WavLMConfig(**_SMALL),
        "wavlm-large": transformers.WavLMConfig(**_SMALL, **_LIKE_XLS_R),
    }
    root = tmp_path_factory.mktemp("models")
    for name, config in configs.items():
        torch.manual_seed(0)
        transformers.AutoModelForCTC.from_config(config).save_pretrained(root / name)
        own = {"do_normalize": False, "sampling_rate": 8_000} if name == "hubert" else {}
        transformers.Wav2Vec2FeatureExtractor(**own).save_pretrained(root / name)
    return root


@pytest.fixture
def model(request, folders):
    """A name on the Hub, or the folder of a small model."""
    name = getattr(request, "param", WHISPER)
    return name if "/" in name else str(folders / name)
