"""Times PyTorch's soft assignment and chi-square on gpu-check's sizes: torch_times.py [DEVICE].

Each formulation starts from bytes in pinned host memory and ends with floats on the host. It runs
eagerly and under torch.compile, at several batch sizes; the best that is within 1e-3 (L1) of double
precision is the figure to compare. With DEVICE `cpu` the sizes shrink, to try the script itself.
"""

import statistics
import sys
import time

import torch

device = torch.device(sys.argv[1] if len(sys.argv) > 1 else "cuda")
on_card = device.type == "cuda"
WORDS, GROUPS, GROUP_ROWS, HISTOGRAMS, BINS = (
    (4096, 128, 600, 2048, 32768) if on_card else (256, 4, 40, 16, 512)
)
THEMES, SIGMA, ROUNDS = 64, 15, 5
RATE = -1 / (2 * SIGMA**2)


def pinned(tensor):
    return tensor.pin_memory() if on_card else tensor


def unit_descriptors(count, dims):
    values = (torch.rand(THEMES, dims) ** 2)[torch.randint(THEMES, (count,))]
    values += 0.4 * torch.rand(count, dims)
    return (255 * torch.nn.functional.normalize(values)).round().to(torch.uint8)


# Each takes the words, and returns a function from descriptors to -D / (2 sigma^2), give or take a
# constant for each descriptor.
def by_floats(dtype):
    def prepare(words):
        centre = words.float().mean(0).round().to(dtype)  # small numbers suit half precision
        w = words.to(dtype) - centre
        bias = (RATE * w.double().square().sum(1)).to(dtype)
        return lambda x: torch.addmm(bias, x.to(dtype) - centre, w.T, alpha=-2 * RATE)

    return prepare


def by_int8(words):
    w = (words ^ 128).view(torch.int8)
    lengths = w.int().square().sum(1, dtype=torch.int32)
    return lambda x: RATE * (lengths - 2 * torch._int_mm((x ^ 128).view(torch.int8), w.T))


def soft_assignment(prepare, wrap, groups, words, rows):
    logits = prepare(words.to(device))

    @wrap
    def pool(x):
        scores = logits(x)
        weights = scores.softmax(1, dtype=torch.promote_types(scores.dtype, torch.float32))
        return weights.view(-1, GROUP_ROWS, WORDS).sum(1)

    batches = rows.split(groups * GROUP_ROWS)
    return lambda: torch.cat([pool(x.to(device, non_blocking=True)) for x in batches]).cpu()


def chi_square(dtype, wrap, batch, a, b):
    @wrap
    def against(x, y):
        x = x[:, None]
        return ((x - y).square() / (x + y + torch.finfo(dtype).tiny)).sum(2)

    def decode(codes):
        squares = codes.to(device, non_blocking=True).to(dtype).square()
        return squares / squares.sum(1, keepdim=True)

    def work():
        y = decode(b)
        return torch.cat([against(x, y) for x in decode(a).split(batch)]).cpu()

    return work


def eager(function):
    return function


def median_seconds(work):
    seconds = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        work()  # ends with a copy to the host, which waits for the card
        seconds.append(time.perf_counter() - started)
    return statistics.median(seconds)


def report(title, expected, candidates):
    print(title)
    accurate = []
    for name, make in candidates.items():
        torch.compiler.reset()
        try:
            work = make()
            got = work()[: len(expected)]
        except RuntimeError as problem:  # no memory, or no such kernel on this card
            print(f"  {name:32} failed: {str(problem).splitlines()[0]}")
            continue
        error = ((got - expected).abs().sum(1) / expected.sum(1)).max().item()
        seconds = median_seconds(work)
        print(f"  {name:32} {seconds * 1e3:9.2f} ms  error {error:.1e}")
        if error <= 1e-3:
            accurate.append((seconds, name))
    seconds, name = min(accurate)
    print(f"  best: {name}, {seconds * 1e3:.2f} ms")


def main():
    torch.manual_seed(1)
    torch.set_float32_matmul_precision("high")  # TF32 holds bytes exactly
    print("PyTorch", torch.__version__, "on", torch.cuda.get_device_name() if on_card else device)
    modes = {"eager": eager, "compiled": torch.compile} if on_card else {"eager": eager}
    products = {"int8": by_int8, "tf32": by_floats(torch.float32), "f16": by_floats(torch.float16)}
    for dims in (128, 384):
        both = pinned(unit_descriptors(WORDS + GROUPS * GROUP_ROWS, dims))
        data = both[:WORDS], both[WORDS:]
        candidates = {
            f"{kind}, {mode}, {groups} groups": (
                lambda chosen=(prepare, wrap, groups): soft_assignment(*chosen, *data)
            )
            for kind, prepare in products.items()
            for mode, wrap in modes.items()
            for groups in (2, 8, 64)
        }
        expected = soft_assignment(by_floats(torch.float64), eager, 8, *data)()
        report(f"soft-assign {len(data[1])} x {WORDS} x {dims}", expected, candidates)

    shape = (2 * HISTOGRAMS, BINS)
    codes = torch.randint(256, shape, dtype=torch.uint8) * torch.randint(2, shape, dtype=torch.uint8)
    a, b = pinned(codes).split(HISTOGRAMS)
    candidates = {
        f"{mode}, {batch} rows": (
            lambda chosen=(wrap, batch): chi_square(torch.float32, *chosen, a, b)
        )
        for mode, wrap in modes.items()
        for batch in ((1, 4) if wrap is eager else (16, 256))
    }
    expected = chi_square(torch.float64, eager, 1, a[:8], b)()
    report(f"chi-square {HISTOGRAMS} x {HISTOGRAMS} x {BINS}", expected, candidates)


if __name__ == "__main__":
    main()
