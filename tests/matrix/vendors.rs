//! What only some drivers have, or have in their own way.

use crate::session::*;
use libopencl_sys::{ext::*, *};
use std::ffi::c_void;
use std::ptr::{null, null_mut};

extension! {
    pub struct Transfers = "cl_pocl_command_buffer_host_buffer" {
        fn clCommandWriteBufferPOCL(
            command_buffer: cl_command_buffer_khr, queue: cl_command_queue, buffer: cl_mem,
            offset: usize, size: usize, ptr: *const c_void,
            num_sync_points: cl_uint, sync_points: *const cl_sync_point_khr,
            sync_point: *mut cl_sync_point_khr, mutable_handle: *mut cl_mutable_command_khr,
        ) -> cl_int;
    }
}

pub unsafe fn a_users_table_loads_exactly_where_expected(s: &Session) {
    let extension = "cl_pocl_command_buffer_host_buffer";
    let expected = match s.driver.host_buffer_commands {
        true => Ok(true),
        false => Err(LoadError::NotAdvertised { extension }),
    };
    for table in [Transfers::load(s.platform), Transfers::load_for_device(s.device)] {
        assert_eq!(table.map(|table| table.provides("clCommandWriteBufferPOCL")), expected);
    }
}

pub unsafe fn a_users_table_records_and_replays(s: &Session) {
    let (t, transfers) =
        (KhrCommandBuffer::load(s.platform).unwrap(), Transfers::load(s.platform).unwrap());
    let commands = create(|status| t.clCreateCommandBufferKHR(1, &s.queue, null(), status));
    let (buffer, source) = (s.buffer(&[0; 4]), &raw mut *kit::guarded(&[0; 2]));
    ok(transfers.clCommandWriteBufferPOCL(
        commands,
        null_mut(),
        buffer,
        4,
        8,
        source.cast(),
        0,
        null(),
        null_mut(),
        null_mut(),
    ));
    ok(t.clFinalizeCommandBufferKHR(commands));
    for [a, b] in [[1, 2], [3, 4]] {
        (*source).copy_from_slice(&[a, b]);
        ok(t.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), null_mut()));
        s.finish();
        assert_eq!(s.content::<cl_int>(buffer), [0, a, b, 0]);
    }
}

#[allow(deprecated)]
pub unsafe fn the_out_of_order_capability_is_set_before_revision_0_9_6(s: &Session) {
    let capabilities: cl_device_command_buffer_capabilities_khr =
        info(clGetDeviceInfo, s.device, CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR);
    assert_eq!(
        capabilities & CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR != 0,
        s.driver.command_buffer < Some((0, 9, 6))
    );
}

pub unsafe fn a_device_address_is_passed_by_value(s: &Session) {
    // Revision 0.1.0 asks with a flag, and has another key.
    const DRAFT_FLAG: cl_mem_flags = 1 << 31;
    const DRAFT_KEY: cl_mem_info = 0xff01;
    let table = ExtBufferDeviceAddress::load(s.platform).unwrap();
    let revision = s.driver.device_address.unwrap();
    assert_eq!(table.revision(), Some(CL_MAKE_VERSION(revision.0, revision.1, revision.2)));
    let properties = [CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_TRUE.into(), 0];
    let (properties, flags, key) = match revision {
        (0, 1, 0) => (null(), DRAFT_FLAG, DRAFT_KEY),
        _ => (properties.as_ptr(), CL_MEM_READ_WRITE, CL_MEM_DEVICE_ADDRESS_EXT),
    };
    let buffer = create(|status| {
        clCreateBufferWithProperties(s.context, properties, flags, 16, null_mut(), status)
    });
    queue::write(s.queue, buffer, &[1, 2, 3, 4]).unwrap();
    let address: cl_mem_device_address_ext = info(clGetMemObjectInfo, buffer, key);
    let kernel = s.step_kernel(s.buffer(&[0; 2]));
    ok(table.clSetKernelArgDevicePointerEXT(kernel, 0, address + 4));
    queue::enqueue_kernel(s.queue, kernel, &[2], None, &[], None).unwrap();
    assert_eq!(s.content::<cl_int>(buffer), [1, 5, 7, 4]);
}

pub unsafe fn only_the_platform_lists_priority_hints(s: &Session) {
    let name = "cl_khr_priority_hints";
    assert_eq!(
        (platform_supports(s.platform, name), supports(s.device, name)),
        (Ok(true), Ok(false))
    );
}

pub unsafe fn unlisted_usm_works_through_load_with(s: &Session) {
    let extension = "cl_intel_unified_shared_memory";
    let refusal = IntelUnifiedSharedMemory::load(s.platform).err();
    assert_eq!(refusal, Some(LoadError::NotAdvertised { extension }));
    let usm = IntelUnifiedSharedMemory::load_with(None, |name| {
        clGetExtensionFunctionAddressForPlatform(s.platform, name.as_ptr())
    })
    .unwrap();
    let memory =
        create(|status| usm.clSharedMemAllocINTEL(s.context, s.device, null(), 8, 0, status));
    memory.cast::<[cl_int; 2]>().write([1, 2]);
    let kernel = s.step_kernel(s.buffer(&[0; 2]));
    ok(usm.clSetKernelArgMemPointerINTEL(kernel, 0, memory));
    queue::enqueue_kernel(s.queue, kernel, &[2], None, &[], None).unwrap();
    s.finish();
    assert_eq!(memory.cast::<[cl_int; 2]>().read(), [3, 5]);
    ok(usm.clMemBlockingFreeINTEL(s.context, memory));
}

pub const NVIDIA_FLAGS: [cl_mem_flags_NV; 4] =
    [0, CL_MEM_LOCATION_HOST_NV, CL_MEM_PINNED_NV, CL_MEM_LOCATION_HOST_NV | CL_MEM_PINNED_NV];

/// Checks that the host and a kernel can use a buffer of two ints.
pub unsafe fn use_and_release(s: &Session, buffer: cl_mem) {
    queue::write(s.queue, buffer, &[1, 2]).unwrap();
    queue::enqueue_kernel(s.queue, s.step_kernel(buffer), &[2], None, &[], None).unwrap();
    assert_eq!(s.content::<cl_int>(buffer), [3, 5]);
    ok(clReleaseMemObject(buffer));
}

pub unsafe fn nvidia_makes_a_buffer_with_each_flag(s: &Session) {
    let table = NvCreateBuffer::load(s.platform).unwrap();
    for flags in NVIDIA_FLAGS {
        eprintln!("flags {flags}");
        let buffer = create(|status| {
            table.clCreateBufferNV(s.context, CL_MEM_READ_WRITE, flags, 8, null_mut(), status)
        });
        use_and_release(s, buffer);
    }
}
