"""Fetch the smallest chat model and write it as llama.cpp reads it: convert.py OUTPUT.gguf"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

import gguf
from huggingface_hub import hf_hub_download
from safetensors import safe_open

REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct"


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    """Describe the network."""
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict[str, Any]) -> None:
    """Describe the byte-pair vocabulary."""
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)


def add_weights(writer: gguf.GGUFWriter, path: str, config: dict[str, Any]) -> None:
    """Add the tensors under llama.cpp's names, with matrices in 8 bits."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    with safe_open(path, framework="pt") as tensors:
        for source in sorted(tensors.keys()):
            name = names.get_name(source, try_suffixes=[".weight"])
            if name is None:
                sys.exit(f"llama.cpp has no name for the tensor {source}")
            values = tensors.get_tensor(source).float().numpy()
            if "attn_q." in name or "attn_k." in name:
                # llama.cpp rotates neighbouring rows, where the checkpoint pairs a head's two halves.
                values = values.reshape(-1, 2, head_size // 2, values.shape[1]).swapaxes(1, 2).reshape(values.shape)
            kind = gguf.GGMLQuantizationType.Q8_0 if values.ndim == 2 else gguf.GGMLQuantizationType.F32
            writer.add_tensor(name, gguf.quantize(values, kind), raw_dtype=kind)


def main(output: str) -> None:
    """Write the file, whole or not at all."""
    partial = Path(output + ".part")
    writer = gguf.GGUFWriter(partial, "llama")
    with tempfile.TemporaryDirectory() as folder:

        def fetch(name: str) -> str:
            return hf_hub_download(REPOSITORY, name, local_dir=folder)

        def read(name: str) -> Any:
            return json.loads(Path(fetch(name)).read_text(encoding="utf-8"))

        config = read("config.json")
        add_shape(writer, config)
        add_tokenizer(writer, read("tokenizer.json"))
        writer.add_chat_template(read("tokenizer_config.json")["chat_template"])
        add_weights(writer, fetch("model.safetensors"), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
