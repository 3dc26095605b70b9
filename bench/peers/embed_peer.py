import os
import pathlib
from concurrent.futures import ThreadPoolExecutor

import numpy
import onnxruntime
from PIL import Image


def prepare(folder, model):
    how, side = model["preprocessing"], model["image"]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(f"{model['folder']}/{side['graph']}", options)
    pool = ThreadPoolExecutor(int(os.environ["OMP_NUM_THREADS"]))
    gain, offset = (numpy.float32(how[name]).reshape(3, 1, 1) for name in ("gain", "offset"))

    def pixels(path):
        image = Image.open(path)
        if "short_side" in how:
            scaled = [length * how["short_side"] // min(image.size) for length in image.size]
        else:
            scaled = [how["scaled_width"], how["scaled_height"]]
        image.draft("RGB", (2 * scaled[0], 2 * scaled[1]))
        image = image.convert("RGB").resize(scaled, Image.Resampling[how["resampling"].upper()])
        left, top = (scaled[0] - how["width"]) // 2, (scaled[1] - how["height"]) // 2
        crop = numpy.asarray(image)[top : top + how["height"], left : left + how["width"]]
        return crop.transpose(2, 0, 1) * gain + offset

    def embed(paths):
        feed = {session.get_inputs()[0].name: numpy.stack([pixels(path) for path in paths])}
        return session.run([side["output"]], feed)[0].reshape(len(paths), -1)[:, : model["dims"]]

    def work():
        paths, step = sorted(pathlib.Path(folder).iterdir()), side["batch"]
        batches = [paths[first : first + step] for first in range(0, len(paths), step)]
        rows = numpy.concatenate(list(pool.map(embed, batches)))
        rows /= numpy.linalg.norm(rows, axis=1, keepdims=True)
        numpy.save(folder + ".npy", rows)
        return rows

    return work
