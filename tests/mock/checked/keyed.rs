//! Values and answers whose size depends on a key.

use super::*;
use libopencl_sys::checked as cl;
use std::ffi::c_void;
use std::ptr::null_mut;

/// Of the sizes up to 40 bytes, `call` takes exactly those that are `legal`.
#[track_caller]
unsafe fn takes<T: Debug>(
    mock: &Mock,
    legal: impl Fn(usize) -> bool,
    refusal: Error,
    call: impl Fn(&[u8]) -> Result<T, Error>,
) {
    let watch = Watch::new(mock);
    for size in 0..=40 {
        match legal(size) {
            true => assert_eq!(call(&block(size)).map(drop), Ok(()), "{size} bytes"),
            false => assert_eq!(watch.refusal(|| call(&block(size))), refusal, "{size} bytes"),
        }
    }
}

extern "system" fn succeed() -> cl_int {
    CL_SUCCESS
}

pub unsafe fn a_kernels_setting_has_its_keys_size(mock: &Mock) {
    let svm = ext::ArmSharedVirtualMemory::load_with(None, |_| succeed as _).unwrap().checked();
    // Every such key of the headers, so that a new one needs a decision.
    let constants = include_str!("../../../src/generated/constants.rs").lines();
    let keys = constants.filter_map(|line| line.strip_prefix("pub const CL_KERNEL_EXEC_INFO_"));
    let keys = Vec::from_iter(keys.map(|line| line.split_once(" = 0x").unwrap()));
    assert_eq!(keys.len(), 14);
    for (name, value) in keys.into_iter().chain([("UNKNOWN", "7777")]) {
        let key = u32::from_str_radix(value.trim_end_matches(';'), 16).unwrap();
        let legal = |size| match name {
            "UNKNOWN" => true,
            _ if name.contains("_PTRS") => size % 8 == 0,
            _ => size == 4,
        };
        takes(mock, legal, INVALID, |value| cl::clSetKernelExecInfo(mock.handle(0), key, value));
        takes(mock, legal, INVALID, |value| svm.clSetKernelExecInfoARM(mock.handle(0), key, value));
    }
}

pub unsafe fn an_accelerators_descriptor_has_its_types_size(mock: &Mock) {
    let table = ext::IntelAccelerator::load_with(None, |_| succeed as _).unwrap().checked();
    let create = |kind, value: &[u8]| table.clCreateAcceleratorINTEL(mock.handle(0), kind, value);
    let refusal = Error(CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL);
    let motion = CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL;
    takes(mock, |size| size == 16, refusal, |value| create(motion, value));
    takes(mock, |_| true, refusal, |value| create(0x7777, value));
}

pub unsafe fn a_sub_group_querys_input_has_its_keys_size(mock: &Mock) {
    let range: fn(usize) -> bool = |size| size > 0 && size % 8 == 0;
    let keys = [
        (CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, range),
        (CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, range),
        (CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, |size| size == 8),
        (CL_KERNEL_MAX_NUM_SUB_GROUPS, |_| true),
    ];
    for (key, legal) in keys {
        takes(mock, legal, INVALID, |input| {
            cl::clGetKernelSubGroupInfo::<usize>(mock.handle(0), mock.handle(1), key, input)
        });
    }
}

pub unsafe fn a_local_size_has_three_dimensions_or_those_of_its_array(mock: &Mock) {
    let (kernel, device) = (mock.handle(0), mock.handle(1));
    let key = CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT;
    assert_eq!(
        cl::clGetKernelSubGroupInfo(kernel, device, key, &1_usize),
        Ok(vec![16_usize, 1, 1])
    );
    assert_eq!(cl::clGetKernelSubGroupInfo(kernel, device, key, &1_usize), Ok([16_usize, 1]));
    let twin = control(mock.platform, c"mock_sub_group_info");
    let twin = ext::KhrSubgroups::load_with(None, |_| twin).unwrap().checked();
    assert_eq!(
        twin.clGetKernelSubGroupInfoKHR(kernel, device, key, &1_usize),
        Ok(vec![16_usize, 1, 1])
    );
    // For any other key the driver is asked for the size, which this one refuses.
    let other = CL_KERNEL_MAX_NUM_SUB_GROUPS;
    assert_eq!(cl::clGetKernelSubGroupInfo::<Vec<usize>>(kernel, device, other, &()), Err(INVALID));
}

pub unsafe fn an_opengl_context_may_have_no_device(mock: &Mock) {
    /// The value of the first property is the device, or null for none.
    unsafe extern "system" fn devices(
        properties: *const cl_device_id,
        _: cl_uint,
        _: usize,
        answer: *mut cl_device_id,
        written: *mut usize,
    ) -> cl_int {
        let device = *properties.add(1);
        *written = if device.is_null() { 0 } else { size_of_val(&device) };
        answer.as_mut().filter(|_| !device.is_null()).into_iter().for_each(|it| *it = device);
        CL_SUCCESS
    }
    let gl = ext::KhrGlSharing::load_with(None, |_| devices as *mut c_void).unwrap().checked();
    let device: cl_device_id = mock.handle(0);
    for (given, one, all) in
        [(device, Ok(device), vec![device]), (null_mut(), Err(Error(CL_DEVICE_NOT_FOUND)), vec![])]
    {
        let properties = [CL_GL_CONTEXT_KHR, given as _];
        assert_eq!(gl.info::<CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR>(&properties), one);
        assert_eq!(
            gl.clGetGLContextInfoKHR(&properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR),
            one
        );
        assert_eq!(gl.info::<CL_DEVICES_FOR_GL_CONTEXT_KHR>(&properties), Ok(all));
    }
}
