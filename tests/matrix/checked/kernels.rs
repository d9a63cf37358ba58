//! Arguments and launches.

use crate::helpers::ZERO_LOCAL_SIZES;
use crate::session::{answer, Session};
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

pub unsafe fn a_null_buffer_is_a_null_handle(s: &Session) {
    let kernel =
        s.kernel(c"kernel void k(global int *v, global int *maybe) { *v = maybe ? 1 : 2; }");
    let buffer = s.buffer(&[0]);
    cl::clSetKernelArg(kernel, 0, &buffer).unwrap();
    for (maybe, expected) in [(buffer, 1), (std::ptr::null_mut() as cl_mem, 2)] {
        cl::clSetKernelArg(kernel, 1, &maybe).unwrap();
        cl::clEnqueueNDRangeKernel(s.queue, kernel, None, &[1], None, &[], None).unwrap();
        assert_eq!(s.content::<cl_int>(buffer), [expected]);
    }
}

pub unsafe fn sub_group_queries_take_their_inputs(s: &Session) {
    let kernel = s.step_kernel(s.buffer(&[0]));
    let most = CL_KERNEL_MAX_NUM_SUB_GROUPS;
    let raw: usize = answer(|size, value, written| {
        clGetKernelSubGroupInfo(kernel, s.device, most, 0, std::ptr::null(), size, value, written)
    });
    assert_eq!(cl::clGetKernelSubGroupInfo(kernel, s.device, most, &()), Ok(raw));
    let (key, range) = (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, guarded(&[1_usize; 2]));
    assert_eq!(cl::clGetKernelSubGroupInfo(kernel, s.device, key, range), Ok(1_usize));

    let key = CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
    let array: [usize; 3] = cl::clGetKernelSubGroupInfo(kernel, s.device, key, &1_usize).unwrap();
    assert_eq!(cl::clGetKernelSubGroupInfo(kernel, s.device, key, &1_usize), Ok(array.to_vec()));
}
