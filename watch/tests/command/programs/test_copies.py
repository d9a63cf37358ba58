"""Passes under pytest, though each test makes a call fail behind one helper."""

import numpy as np
import pyopencl as cl
import pytest


def copy_too_much():
    context = cl.Context(cl.get_platforms()[0].get_devices())
    buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
    with pytest.raises(cl.LogicError):
        cl.enqueue_copy(cl.CommandQueue(context), buffer, np.zeros(8, np.int8))  # copy


@pytest.mark.parametrize("repeat", range(8))
def test_often(repeat):
    copy_too_much()  # often


def test_once():
    copy_too_much()  # once
