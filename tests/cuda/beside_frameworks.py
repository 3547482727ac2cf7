"""NumPy products go through gpublas while PyTorch and CuPy use the same GPU, graph capture included."""

import threading

import cupy
import numpy
import torch

random = numpy.random.default_rng(1)
a = random.integers(-3, 4, (1500, 1500)).astype(float)
squared = cupy.asnumpy(cupy.asarray(a) @ cupy.asarray(a))
finished = threading.Event()
outcomes = []


def multiply_until_finished():
    while not finished.is_set() or not outcomes:
        outcomes.append(numpy.array_equal(a @ a, squared))


thread = threading.Thread(target=multiply_until_finished)
thread.start()
try:
    tensor = torch.tensor(a, device="cuda")
    tensor @ tensor
    for _ in range(30):
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            product = tensor @ tensor
        graph.replay()
        assert numpy.array_equal(product.cpu().numpy(), squared)
        assert numpy.array_equal(cupy.asnumpy(cupy.asarray(a) @ cupy.asarray(a)), squared)
finally:
    finished.set()
    thread.join()
assert outcomes and all(outcomes)
print(f"{len(outcomes)} products beside PyTorch and CuPy")
