"""Makes a call fail from a thread, a generator and a function with a name outside ASCII."""

import ctypes
import threading

opencl = ctypes.CDLL("libOpenCL.so.1")


def größe():
    yield opencl.clRetainContext(None)  # call


def work():
    return sum(größe())  # caller


opencl.clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
thread = threading.Thread(target=work)
thread.start()
thread.join()
