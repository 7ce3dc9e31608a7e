"""Let scikit-learn 1.10 load the trees of earlier versions, inside any estimator's skops archive.

That version added categorical splits, and with them an argument, node fields and attributes.
"""

import io
import json
import zipfile
from typing import Any

import numpy as np

_SCHEMA = "schema.json"
_NEW_ATTRIBUTES = ("categorical_features", "is_categorical_", "_preprocessor")
_NONE = {"__class__": "str", "__module__": "builtins", "__loader__": "JsonNode", "content": "null"}
_ARRAY = {"__class__": "ndarray", "__module__": "numpy", "__loader__": "NdArrayNode"}
_NOT_CATEGORICAL = -1


def with_current_trees(archive: bytes) -> bytes:
    from sklearn.tree._tree import NODE_DTYPE

    if "split_kind" not in NODE_DTYPE.names:
        return archive
    with zipfile.ZipFile(io.BytesIO(archive)) as old:
        files = {name: old.read(name) for name in old.namelist()}

    def upgraded(node: dict[str, Any]) -> dict[str, Any]:
        if node.get("__loader__") == "DictNode":
            tree = node["content"].get("tree_", {})
            if tree.get("__loader__") == "TreeNode" and "is_categorical_" not in node["content"]:
                _upgrade_tree(tree, files, NODE_DTYPE)
                node["content"] |= dict.fromkeys(_NEW_ATTRIBUTES, _NONE)
                key_types = node["key_types"]["content"]
                key_types += key_types[:1] * len(_NEW_ATTRIBUTES)
        return node

    files[_SCHEMA] = json.dumps(json.loads(files[_SCHEMA], object_hook=upgraded)).encode()
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        for name, content in files.items():
            new.writestr(name, content)
    return packed.getvalue()


def _upgrade_tree(tree: dict[str, Any], files: dict[str, bytes], node_type: np.dtype) -> None:
    file, arguments = tree["content"]["content"]["nodes"]["file"], tree["__reduce__"]["args"]
    old = np.load(io.BytesIO(files[file]), allow_pickle=False)
    nodes = np.zeros(len(old), node_type)  # Zero is a numeric split.
    for field in old.dtype.names:
        nodes[field] = old[field]
    width = json.loads(arguments["content"][0]["content"])
    categories = f"categories-{width}.npy"
    arguments["content"].append(_ARRAY | {"type": "numpy", "file": categories})
    for name, array in ((file, nodes), (categories, np.full(width, _NOT_CATEGORICAL, np.intp))):
        np.save(content := io.BytesIO(), array)
        files[name] = content.getvalue()
