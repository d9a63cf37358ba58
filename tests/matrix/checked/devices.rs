//! Versions, lists of devices, and sub-devices.

use crate::session::Session;
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;

pub unsafe fn versions_agree_with_their_text(s: &Session) {
    let versions = [
        (cl::platform_version(s.platform), info::<CL_PLATFORM_VERSION>(s.platform)),
        (cl::device_version(s.device), info::<CL_DEVICE_VERSION>(s.device)),
    ];
    for (version, text) in versions.map(|(version, text)| (version.unwrap(), text.unwrap())) {
        let (major, minor) = (CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
        assert!(text.starts_with(&format!("OpenCL {major}.{minor} ")), "{version:#x}: {text}");
        assert_eq!(CL_VERSION_PATCH(version), 0);
    }
}

pub unsafe fn an_absent_type_of_device_is_an_empty_list(s: &Session) {
    assert_eq!(cl::clGetPlatformIDs(), Ok(vec![s.platform]));
    let own = info::<CL_DEVICE_TYPE>(s.device).unwrap();
    for kind in [CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR] {
        let expected = Vec::from_iter((own & kind != 0).then_some(s.device));
        assert_eq!(cl::clGetDeviceIDs(s.platform, kind), Ok(expected), "type {kind}");
    }
}

pub unsafe fn a_sub_device_runs_commands(s: &Session) {
    let units = info::<CL_DEVICE_MAX_COMPUTE_UNITS>(s.device).unwrap() as usize;
    let all = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_EQUALLY, 1]).unwrap();
    assert_eq!(all.len(), units);
    all.into_iter().for_each(|device| cl::clReleaseDevice(device).unwrap());

    // Neither the counts nor the list have their terminator.
    let one = cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_BY_COUNTS, 1]).unwrap();
    let [device] = one[..] else { panic!("{one:?}") };
    assert_eq!(info::<CL_DEVICE_PARENT_DEVICE>(device), Ok(s.device));
    assert_eq!(info::<CL_DEVICE_MAX_COMPUTE_UNITS>(device), Ok(1));
    let context = cl::clCreateContext(&[], &one, None).unwrap();
    let queue = cl::clCreateCommandQueue(context, device, 0).unwrap();
    let s = Session { device, context, queue, ..*s };
    let buffer = s.buffer(&[1, 2]);
    cl::clEnqueueNDRangeKernel(queue, s.step_kernel(buffer), None, &[2], None, &[], None).unwrap();
    assert_eq!(s.content::<cl_int>(buffer), [3, 5]);
}

pub unsafe fn a_partition_is_refused(s: &Session) {
    assert_eq!(
        cl::clCreateSubDevices(s.device, &[CL_DEVICE_PARTITION_EQUALLY, 1]),
        Err(Error(CL_INVALID_VALUE))
    );
}
