//! Why a kernel's argument or its launch is refused.

use super::*;
use crate::session::pointer;
use std::ptr::{null, null_mut};

const SET: &str = "clSetKernelArg";
const LAUNCH: &str = "clEnqueueNDRangeKernel";

pub unsafe fn a_refused_argument_is_named(s: &Session) {
    let (kernel, _) = scale(s);
    let all = "kernel `k` has 2 arguments, counted from 0: `global float* values`, `float by`";
    seen(cl::clSetKernelArg(kernel, 2, &1)).is_failure(SET, &["CL_INVALID_ARG_INDEX (-49)", all]);
    let size = "argument 1 of kernel `k` is `float by`, and was given 8 bytes";
    seen(clSetKernelArg(kernel, 1, 8, pointer(&2.0))).is_failure(SET, &[size, "arg_size = 8"]);
    let typed = "`float by`, and was given an f64 of 8 bytes";
    seen(cl::clSetKernelArg(kernel, 1, &2.0)).is_failure(SET, &[typed]);
    // Oclgrind follows the null pointer.
    if s.driver.name != "oclgrind" {
        let value = "`float by`, and was given null and the size 4";
        seen(clSetKernelArg(kernel, 1, 4, null())).is_failure(SET, &[value]);
    }
}

pub unsafe fn unset_arguments_are_named(s: &Session) {
    listen();
    let kernel = s.kernel(c"kernel void k(global int *first, int second, float third) {}");
    cl::clSetKernelArg(kernel, 1, &1).unwrap();
    let unset = "CL_INVALID_KERNEL_ARGS (-52)
  argument 0 of kernel `k`, `global int* first`, was never set
  argument 2 of kernel `k`, `float third`, was never set
  with ";
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None))
        .is_failure(LAUNCH, &[unset]);
}

pub unsafe fn a_launch_names_the_limit_or_rule_that_it_breaks(s: &Session) {
    let ((kernel, _), q) = (scale(s), s.queue);
    let uneven = "the local size [24] does not divide the global size [64]";
    seen(clEnqueueNDRangeKernel(q, kernel, 1, null(), &64, &24, 0, null(), null_mut()))
        .is_failure(LAUNCH, &[uneven, "global_work_size = [64]"]);

    let axes = cl::info::<CL_DEVICE_MAX_WORK_ITEM_SIZES>(s.device).unwrap();
    let wide = [2 * axes[0]];
    seen(cl::clEnqueueNDRangeKernel(q, kernel, None, &wide, Some(&wide), &[], None))
        .is_failure(LAUNCH, &[&format!("{wide:?} is above the device's limits, {axes:?}")]);

    let fixed = s.kernel(c"__attribute__((reqd_work_group_size(4, 1, 1))) kernel void k(int a) {}");
    cl::clSetKernelArg(fixed, 0, &0).unwrap();
    seen(queue::enqueue_kernel(q, fixed, &[8], Some(&[2]), &[], None))
        .is_failure(LAUNCH, &["the local size is [2], but kernel `k` requires [4, 1, 1]"]);

    // rusticl checks each axis, but not their product.
    if s.driver.name != "rusticl" {
        let most = cl::info::<CL_KERNEL_WORK_GROUP_SIZE>((kernel, s.device)).unwrap();
        let many = [axes[0], axes[1]];
        let cause = format!("is {} work-items, but kernel `k` allows {most}", many[0] * many[1]);
        seen(queue::enqueue_kernel(q, kernel, &many, Some(&many), &[], None))
            .is_failure(LAUNCH, &[&cause]);
    }
}

pub unsafe fn too_much_local_memory_has_both_sizes(s: &Session) {
    listen();
    let kernel = s.kernel(c"kernel void k(local volatile int *v) { v[get_local_id(0)] = 1; }");
    let most = cl::info::<CL_DEVICE_LOCAL_MEM_SIZE>(s.device).unwrap();
    cl::set_local_argument(kernel, 0, 2 * most as usize).unwrap();
    let cause = format!("bytes of local memory, but the device has {most}");
    seen(queue::enqueue_kernel(s.queue, kernel, &[1], None, &[], None))
        .is_failure(LAUNCH, &["kernel `k` needs ", &cause]);
}
