"""Fetches a SmolLM2 model from the hub and writes it in llama.cpp's format.

Usage: make_gguf.py HUB_NAME OUTPUT
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (teaches numpy bfloat16)
import numpy
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def interleave_rotary_halves(weights, heads):
    """llama.cpp rotates neighbouring dimensions, where the hub's layout pairs the two halves of a head."""
    by_head = weights.reshape(heads, -1, weights.shape[1])
    first, second = numpy.split(by_head, 2, axis=1)
    return numpy.stack([first, second], axis=2).reshape(weights.shape)


def main(name, output):
    def read(file):
        return json.loads(Path(hf_hub_download(name, file)).read_text())

    config, tokenizer = read("config.json"), read("tokenizer.json")
    writer = gguf.GGUFWriter(output + ".partial", "llama")
    for add, key in [
        (writer.add_block_count, "num_hidden_layers"),
        (writer.add_context_length, "max_position_embeddings"),
        (writer.add_embedding_length, "hidden_size"),
        (writer.add_feed_forward_length, "intermediate_size"),
        (writer.add_head_count, "num_attention_heads"),
        (writer.add_head_count_kv, "num_key_value_heads"),
        (writer.add_layer_norm_rms_eps, "rms_norm_eps"),
        (writer.add_rope_freq_base, "rope_theta"),
        (writer.add_bos_token_id, "bos_token_id"),
        (writer.add_eos_token_id, "eos_token_id"),
    ]:
        add(config[key])

    ids = tokenizer["model"]["vocab"]
    tokens, controls = sorted(ids, key=ids.get), {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_add_bos_token(False)
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in controls else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )

    renamer = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, stored in load_file(hf_hub_download(name, "model.safetensors")).items():
        weights = stored.astype(numpy.float32)
        if heads := rotated.get(key.split(".")[-2]):
            weights = interleave_rotary_halves(weights, heads)
        kind = gguf.GGMLQuantizationType.Q8_0 if weights.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(renamer.get_name(key, try_suffixes=[".weight"]), gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    Path(output + ".partial").rename(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
