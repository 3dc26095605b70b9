"""Answers of the reference implementations, for bench/figures/models-reference.lua.

    python models_reference.py FOLDER PICTURE...

FOLDER gets a model folder for each name of reference.json, and that file. `clip` is Transformers'
CLIP, small and with random weights; its vocabulary is GPT-2's merges in CLIP's configuration.
"""

import json
import pathlib
import random
import sys
import unicodedata

import huggingface_hub
import PIL.Image
import tokenizers
import torch
import transformers

sys.path.append(str(pathlib.Path(__file__).parents[1]))
from export_model import export  # noqa: E402

PRETRAINED = ["facebook/dinov2-small", "microsoft/resnet-50"]
WORDS = """A dog on the BEACH it's we'll DON'T café cafe\u0301 naïve Ångström İstanbul ΟΔΟΣ straße 2009
x² ½ 😀 👩‍👩‍👧 🇫🇷 ❤️ 東京 한국어 مرحبا नमस्ते close-up U.S. (unbelievably) photographers... ?!""".split()


def clip_tokenizer(folder):
    with open(huggingface_hub.hf_hub_download("openai-community/gpt2", "merges.txt")) as file:
        pairs = [line.replace("Ġ", "").split() for line in file][1:]
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    tokens, merges = dict.fromkeys(alphabet + [letter + "</w>" for letter in alphabet]), {}
    for left, right in (pair for pair in pairs if len(pair) == 2):
        for ending in (right + "</w>", right):
            if left in tokens and ending in tokens and len(merges) < 48894:
                merges[f"{left} {ending}"] = tokens[left + ending] = None
    names = [*tokens, "<|startoftext|>", "<|endoftext|>"]
    (folder / "vocab.json").write_text(json.dumps({name: id for id, name in enumerate(names)}))
    (folder / "merges.txt").write_text("\n".join(["#version", *merges]))
    return transformers.CLIPTokenizerFast(folder / "vocab.json", folder / "merges.txt")


def random_clip(folder):
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer = clip_tokenizer(folder)
    small = dict(hidden_size=64, intermediate_size=128, num_hidden_layers=2, num_attention_heads=4)
    text = dict(small, vocab_size=len(tokenizer), eos_token_id=2)
    torch.manual_seed(1)
    model = transformers.CLIPModel(transformers.CLIPConfig(text, small, projection_dim=64))
    for part in (model, tokenizer, transformers.CLIPImageProcessor()):
        part.save_pretrained(folder)
    return tokenizer, model.eval()


def random_texts(count):
    generator = random.Random(1)
    assigned = [chr(c) for c in range(0x20000) if unicodedata.category(chr(c)) not in ("Cn", "Cs", "Co")]

    def part():
        word = generator.choice(WORDS if generator.random() < 0.8 else assigned)
        return word + generator.choice([" ", " ", " ", "", "\t", "\n "])

    return ["".join(part() for _ in range(generator.randrange(30))) for _ in range(count)]


def pixels_for(source, paths):
    processor = transformers.AutoImageProcessor.from_pretrained(source, use_fast=False)
    return processor([PIL.Image.open(path).convert("RGB") for path in paths], return_tensors="pt")


@torch.no_grad()
def main(folder, *paths):
    folder, texts = pathlib.Path(folder), random_texts(5000)
    tokenizer, clip = random_clip(folder / "source")
    export(folder / "source", folder / "clip")
    padded = tokenizer(texts[:50], truncation=True, max_length=77, padding=True, return_tensors="pt")
    answers = {
        "clip": {
            "texts": texts,
            "tokens": tokenizer(texts, truncation=True, max_length=77).input_ids,
            "text_rows": clip.get_text_features(**padded).tolist(),
            "rows": clip.get_image_features(**pixels_for(folder / "source", paths)).tolist(),
        }
    }
    for source, kind in zip(PRETRAINED, ("AutoModel", "AutoModelForImageClassification")):
        name = source.split("/")[1]
        export(source, folder / name)
        output = getattr(transformers, kind).from_pretrained(source)(**pixels_for(source, paths))
        answers[name] = {"rows": output.get("logits", output.get("pooler_output")).tolist()}
    (folder / "reference.json").write_text(json.dumps(answers, ensure_ascii=False))


main(*sys.argv[1:])
