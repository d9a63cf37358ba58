//! `OPENCL_TRACE=1`, which each scenario here is started with.

use super::*;
use libopencl_sys::debug::Kind::{Call, Failure};
use std::ptr::null_mut;

pub unsafe fn each_call_has_its_arguments_and_result(s: &Session) {
    listen();
    let (flags, mut event) = (CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, null_mut());
    let buffer;
    let reports = seen(buffer = clCreateBuffer(s.context, flags, 8, null_mut(), null_mut()));
    let whole = format!(
        "(context = {:?}, flags = CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR, size = 8, \
         host_ptr = null) gave {buffer:?}\n",
        s.context
    );
    reports.is(Call, "clCreateBuffer", &[&whole]);
    let reports = seen(queue::enqueue_write(s.queue, buffer, 1, &[7], true, &[], Some(&mut event)));
    let (sizes, made) = ("offset = 4, size = 4", format!("event = &{event:?}) gave CL_SUCCESS"));
    reports.is(Call, "clEnqueueWriteBuffer", &[sizes, &made]);
    seen(cl::info::<CL_MEM_SIZE>(buffer)).is(Call, "clGetMemObjectInfo", &["= CL_MEM_SIZE"]);

    // The questions behind a cause, and those of a table, are not traced.
    let reports = seen(queue::write(s.queue, buffer, &[0; 3])).reports;
    assert_eq!(Vec::from_iter(reports.iter().map(|it| it.kind())), [Call, Failure]);
    kit::assert_contains(&reports[0].to_string(), &["gave CL_INVALID_VALUE (-30)"]);
    seen(ext::KhrCommandBuffer::load(s.platform)).is_nothing();
}

pub unsafe fn each_call_has_its_time_and_its_kernels_name(s: &Session) {
    let (kernel, _) = scale(s);
    _ = seen(());
    let parts = ["\n  took ", "s for kernel `k`\n"];
    seen(cl::clSetKernelArg(kernel, 1, &3.0_f32)).is(Call, "clSetKernelArg", &parts);
    seen(cl::clEnqueueTask(s.queue, kernel, &[], None)).is(Call, "clEnqueueTask", &parts);
    seen(cl::clFinish(s.queue)).is(Call, "clFinish", &["\n  took ", "s\n  at "]);
}
