"""Doubles some numbers with pyopencl. With an argument, it first writes past a buffer's end."""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array

context = cl.Context(cl.get_platforms()[0].get_devices())
queue = cl.CommandQueue(context)
source = "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }"
values = cl.array.to_device(queue, np.arange(1, 5, dtype=np.int32))
if sys.argv[1:]:
    try:
        cl.enqueue_copy(queue, values.data, np.zeros(5, dtype=np.int32))
    except cl.LogicError as error:
        print("caught", error.code)
cl.Program(context, source).build().twice(queue, values.shape, None, values.data)
print((values + 1).get().tolist())
