"""Exports a Transformers image model to ONNX, in the layout that `moonreel model add` reads.

    python bench/export_model.py facebook/dinov2-small FOLDER

It needs torch, transformers, onnx and pillow. CLIP becomes two graphs and a tokenizer, a
classifier gives its logits, and any other model its hidden states.
"""

import pathlib
import sys

import torch
import transformers


class OneOutput(torch.nn.Module):
    def __init__(self, model, name):
        super().__init__()
        self.model, self.name = model, name

    def forward(self, values):
        return self.model(values)[self.name]


def write(model, output, path, name, example, free_axes):
    torch.onnx.export(
        OneOutput(model, output).eval(),
        (example,),
        str(path),
        input_names=[name],
        output_names=[output],
        dynamic_axes={name: free_axes, output: {0: "batch"}},
        opset_version=17,
        dynamo=False,
    )


def export(source, folder):
    graphs = pathlib.Path(folder, "onnx")
    graphs.mkdir(parents=True, exist_ok=True)
    config = transformers.AutoConfig.from_pretrained(source)
    processor = transformers.AutoImageProcessor.from_pretrained(source, use_fast=False)
    config.save_pretrained(folder)
    processor.save_pretrained(folder)
    pixels = processor(torch.zeros(2, 3, 64, 64), do_rescale=False, return_tensors="pt").pixel_values
    picture = ("pixel_values", pixels, {0: "batch"})

    def load(kind, **more):
        return kind.from_pretrained(source, attn_implementation="eager", **more)

    if config.model_type == "clip":
        tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        tokenizer.save_pretrained(folder)
        ids = tokenizer(["a dog", "a dog"], return_tensors="pt").input_ids
        vision = load(transformers.CLIPVisionModelWithProjection, projection_dim=config.projection_dim)
        text = load(transformers.CLIPTextModelWithProjection, projection_dim=config.projection_dim)
        write(vision, "image_embeds", graphs / "vision_model.onnx", *picture)
        write(text, "text_embeds", graphs / "text_model.onnx", "input_ids", ids, {0: "batch", 1: "length"})
    elif config.architectures[0].endswith("ForImageClassification"):
        write(load(transformers.AutoModelForImageClassification), "logits", graphs / "model.onnx", *picture)
    else:
        write(load(transformers.AutoModel), "last_hidden_state", graphs / "model.onnx", *picture)


if __name__ == "__main__":
    export(*sys.argv[1:])
