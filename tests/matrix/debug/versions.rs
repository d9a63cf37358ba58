//! The platform's version, and functions that are newer.

use super::*;
use libopencl_sys::debug::Kind::{Argument, Version};

/// This driver is of OpenCL 1.2, but has the newer functions. Others crash, as the mock's tests show.
pub unsafe fn a_newer_function_has_both_versions(s: &Session) {
    listen();
    let (function, cause) =
        ("clCreateCommandQueueWithProperties", "needs OpenCL 2.0, but the platform has 1.2");
    seen(cl::clCreateCommandQueueWithProperties(s.context, s.device, &[])).is(
        Version,
        function,
        &[cause],
    );
    // The version passes from the platform to the context, and on to what is made in that.
    let properties = [CL_CONTEXT_PLATFORM, s.platform as cl_context_properties];
    let context = cl::clCreateContextFromType(&properties, CL_DEVICE_TYPE_ALL, None).unwrap();
    let kernel = Session { context, ..*s }.kernel(SCALE);
    seen(cl::clCloneKernel(kernel)).is(Version, "clCloneKernel", &["needs OpenCL 2.1, but"]);
}

/// The arguments' types are a question of OpenCL 1.2, and Khronos's ICD loader tells nothing about
/// the platform that it chooses.
pub unsafe fn a_context_without_a_platform_has_its_version(s: &Session) {
    listen();
    let context = cl::clCreateContextFromType(&[], CL_DEVICE_TYPE_ALL, None).unwrap();
    let kernel = Session { context, ..*s }.kernel(SCALE);
    seen(cl::clSetKernelArg(kernel, 1, &2)).is(Argument, "clSetKernelArg", &["`float by`"]);
}
