"""Smooths an image, with a mistake that most devices let pass. Run it with opencl-watch."""

import numpy as np
import pyopencl as cl

SOURCE = """kernel void smooth(global const int *in, global int *out, int w, int h) {
    int x = get_global_id(0), y = get_global_id(1);
    if (y < h - 1)
        out[y * w + x] = (in[(y - 1) * w + x] + in[(y + 1) * w + x]) / 2;
}"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
image = np.ones((512, 512), np.int32)
given, result = (cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=image) for _ in range(2))
smooth = cl.Program(context, SOURCE).build().smooth
smooth(queue, image.shape, None, given, result, *np.int32(image.shape))
cl.enqueue_copy(queue, image, result)
print("the middle is", image[256, 256])
