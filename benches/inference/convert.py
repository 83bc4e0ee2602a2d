"""Converts a T5 for a peer engine at 8 bits, with that engine's own tools.

usage: convert.py ctranslate2|onnxruntime MODEL OUT

MODEL is a folder or a name on the hub. OUT also gets `sources.json`, the benchmark's sentences in MODEL's tokens.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import transformers
from measure import sentences


def load_tokenizer(model: str) -> Any:
    """The vocabulary as it stands in tokenizer.json, without the sentinels that T5's own class would add."""
    file = transformers.utils.cached_file(model, "tokenizer.json")
    return transformers.PreTrainedTokenizerFast(
        tokenizer_file=file, pad_token="<pad>", eos_token="</s>", unk_token="<unk>"
    )


def for_ctranslate2(model: str, out: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_tokenizer(self, *_: Any, **__: Any) -> Any:
            return load_tokenizer(model)

    Converter(model).convert(str(out), quantization="int8", force=True)


def for_onnxruntime(model: str, out: Path) -> None:
    """An encoder and a merged decoder with its key-value cache, as transformers.js loads them."""
    from onnxruntime.quantization import QuantType, quantize_dynamic
    from optimum.exporters.onnx import main_export

    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        main_export(model, folder, task="text2text-generation-with-past", do_validation=False)
        for name in ["encoder_model.onnx", "decoder_model_merged.onnx"]:
            # A scale for each output, as the other engines have. With one for a matrix, far fewer outputs agree.
            quantize_dynamic(
                Path(folder) / name,
                out / name,
                per_channel=True,
                weight_type=QuantType.QInt8,
                extra_options={"EnableSubgraph": True},
            )
        shutil.copy(Path(folder) / "config.json", out)


def main() -> None:
    peer, model, out = sys.argv[1:]
    {"ctranslate2": for_ctranslate2, "onnxruntime": for_onnxruntime}[peer](model, Path(out))
    tokenizer = load_tokenizer(model)
    sources = [tokenizer(text).input_ids for _, text in sentences()]
    (Path(out) / "sources.json").write_text(json.dumps(sources))


if __name__ == "__main__":
    main()
