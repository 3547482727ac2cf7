"""A program that uses the GPU through gpublas first, and by itself afterwards, finds CUDA untouched."""

import os
import resource

import numpy

a = numpy.ones((1500, 1500))
assert (a @ a)[0, 0] == 1500
assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < 300_000
with open("/proc/self/maps", encoding="utf-8") as maps:
    assert not any("libcuda" in line or "libcublas" in line for line in maps)

if os.fork() == 0:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    os._exit(__import__("torch").cuda.device_count())
assert os.wait()[1] == 0

torch = __import__("torch")
identity = torch.eye(300, device="cuda")
assert torch.equal(torch.linalg.solve(identity, identity), identity)
assert (a @ a)[0, 0] == 1500
