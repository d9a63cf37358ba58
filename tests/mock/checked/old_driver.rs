//! The calls that the checked form makes on its own, on a driver of OpenCL 1.1.

use super::images::Image;
use super::*;
use crate::old_driver::of_1_1;
use libopencl_sys::checked::{self as cl, info};

pub unsafe fn images_are_created_transferred_and_mapped(mock: &Mock) {
    let (watch, mut random) = (Watch::new(mock), kit::Random(61));
    of_1_1(mock);
    // The rounds for 2D and 3D images, the only ones that OpenCL 1.1 has.
    for round in [3, 5].repeat(10) {
        let image = Image::good(mock, &mut random, round);
        image.is_created_as_of_old(&watch);
        image.is_transferred(&watch, true);
        image.is_transferred(&watch, false);
        image.is_mapped(&watch);
    }
}

pub unsafe fn versions_lists_and_binaries_are_answered(mock: &Mock) {
    let (device, program): (_, cl_program) = (of_1_1(mock), mock.handle(1));
    assert_eq!(cl::clGetPlatformIDs(), Ok(vec![mock.platform]));
    assert_eq!(cl::clGetDeviceIDs(mock.platform, CL_DEVICE_TYPE_ALL), Ok(vec![device]));
    let versions = [cl::platform_version(mock.platform), cl::device_version(device)];
    assert_eq!(versions, [Ok(CL_MAKE_VERSION(1, 1, 0)); 2]);
    assert_eq!(info::<CL_DEVICE_PLATFORM>(device), Ok(mock.platform));
    assert_eq!(info::<CL_DEVICE_VERSION>(device).as_deref(), Ok("OpenCL 1.1 "));
    assert_eq!(info::<CL_DEVICE_NUMERIC_VERSION>(device), Err(INVALID));
    mock.script(program, CL_PROGRAM_NUM_DEVICES, &[values(&[1_u32])]);
    for key in [CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BINARIES] {
        mock.script(program, key, &[values(&[2_usize])]);
    }
    assert_eq!(info::<CL_PROGRAM_BINARIES>(program), Ok(vec![vec![1, 1]]));
}

pub unsafe fn a_kernel_is_run_with_a_callback(mock: &Mock) {
    let call_back: unsafe extern "C" fn() = control(mock.platform, c"mock_call_back");
    let (device, kernel, mut result) = (of_1_1(mock), mock.handle(1), [0_u8; 2]);
    let (sender, receiver) = std::sync::mpsc::channel();
    let context = cl::clCreateContext(&[], &[device], None).unwrap();
    let queue = cl::clCreateCommandQueue(context, device, 0).unwrap();
    let buffer = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &result).unwrap();
    cl::clCreateProgramWithSource(context, &["kernel"]).unwrap();
    cl::clSetKernelArg(kernel, 0, &buffer).unwrap();
    cl::set_local_argument(kernel, 1, 16).unwrap();
    cl::clEnqueueNDRangeKernel(queue, kernel, None, &[2], None, &[], None).unwrap();
    cl::clEnqueueReadBuffer(queue, buffer, true, 0, &mut result[..0], &[], None).unwrap();
    cl::clEnqueueReadBufferRect(
        queue,
        buffer,
        true,
        [0; 3],
        [1, 0, 0],
        [1; 3],
        0,
        0,
        0,
        0,
        &mut result,
        &[],
        None,
    )
    .unwrap();
    cl::clSetEventCallback(mock.handle(2), CL_COMPLETE, move |_, status| {
        sender.send(status).unwrap()
    })
    .unwrap();
    call_back();
    assert_eq!((result, receiver.try_recv()), ([0, 0x5A], Ok(CL_COMPLETE)));
}
