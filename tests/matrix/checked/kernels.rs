//! Arguments and launches.

use crate::helpers::ZERO_LOCAL_SIZES;
use crate::session::Session;
use kit::guarded;
use libopencl_sys::{checked as cl, *};

pub unsafe fn arguments_are_values_slices_and_local_memory(s: &Session) {
    let kernel = s.kernel(
        c"kernel void k(global int *v, local int *shared, char factor, int2 terms) {
        size_t i = get_local_id(0);
        shared[i] = v[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        v[get_global_id(0)] = factor * shared[1 - i] + terms.x - terms.y;
    }",
    );
    let buffer = s.buffer(&[0, 1, 2, 3, 4]);
    cl::clSetKernelArg(kernel, 0, &buffer).unwrap();
    cl::set_local_argument(kernel, 1, 8).unwrap();
    cl::clSetKernelArg(kernel, 2, &guarded(&[10i8])[0]).unwrap();
    cl::clSetKernelArg(kernel, 3, guarded(&[7, 2])).unwrap();
    let [offset, global, local] = [1, 4, 2].map(|size| &*guarded(&[size]));
    cl::clEnqueueNDRangeKernel(s.queue, kernel, Some(offset), global, Some(local), &[], None)
        .unwrap();
    assert_eq!(s.content::<cl_int>(buffer), [0, 25, 15, 45, 35]);
}

pub unsafe fn a_local_size_of_zero_is_an_error(s: &Session) {
    let buffer = s.buffer(&[0; 4]);
    let kernel = s.step_kernel(buffer);
    for (global, local) in ZERO_LOCAL_SIZES {
        let outcome =
            cl::clEnqueueNDRangeKernel(s.queue, kernel, None, global, Some(local), &[], None);
        assert_eq!(outcome, Err(Error(CL_INVALID_WORK_GROUP_SIZE)), "{local:?}");
    }
    assert_eq!(s.content::<cl_int>(buffer), [0; 4]);
}
