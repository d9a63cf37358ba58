//! A function that is newer than its platform.

use super::*;
use libopencl_sys::debug::Kind::Version;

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
