"""Writes tokenizer.json, a small vocabulary in CLIP's configuration, and the ids that the
`tokenizers` library gives for some texts. Run it in this folder."""

import json
import pathlib
import tempfile

import tokenizers
from transformers import CLIPTokenizer
from transformers.convert_slow_tokenizer import convert_slow_tokenizer

CORPUS = "a photo of the red green blue dog on beach isn't it's café naïve 東京 😀 banana aaaa !!"
TEXTS = [
    "",
    "  A Photo\tof\n the DOG  ",
    "it's, isn't, we'll; 'RE 'd ''s !'s don’t",
    "café cafe\u0301 CAFÉ naïve Ångström ǅ ẞ İstanbul ΟΔΟΣ",
    "😀😀 a👩‍👩‍👧b 🇫🇷 ❤️ 👍🏽",
    "東京タワー 한국어 \u1112\u1161\u11ab مرحبا नमस्ते",
    "2009 x² ½ Ⅻ 3.14 ٣٤",
    "no\u00a0break\u2028line\u0085next\u200bzero\ufeffmark\x00nul\x1fus",
    "aaaaaaa bananana !!!!! red-green/blue",
    "dog " * 100,
]

if __name__ == "__main__":
    learner = tokenizers.Tokenizer(tokenizers.models.BPE(end_of_word_suffix="</w>"))
    learner.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(
        [tokenizers.pre_tokenizers.Whitespace(), tokenizers.pre_tokenizers.ByteLevel(False)]
    )
    learner.train_from_iterator([CORPUS], tokenizers.trainers.BpeTrainer(end_of_word_suffix="</w>"))
    merges = json.loads(learner.to_str())["model"]["merges"]
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    tokens = alphabet + [letter + "</w>" for letter in alphabet] + [a + b for a, b in merges]
    tokens = dict.fromkeys(tokens + ["<|startoftext|>", "<|endoftext|>"])
    with tempfile.TemporaryDirectory() as scratch:
        vocabulary, pairs = pathlib.Path(scratch, "vocab"), pathlib.Path(scratch, "merges")
        vocabulary.write_text(json.dumps({token: id for id, token in enumerate(tokens)}))
        pairs.write_text("\n".join(["#version"] + [" ".join(pair) for pair in merges]))
        tokenizer = convert_slow_tokenizer(CLIPTokenizer(vocabulary, pairs))
    tokenizer.save("tokenizer.json", pretty=False)
    tokenizer.enable_truncation(77)
    cases = [json.dumps([text, tokenizer.encode(text).ids], ensure_ascii=False) for text in TEXTS]
    pathlib.Path("tokenizer_expected.json").write_text("[" + ",\n".join(cases) + "]\n")
