//! Plain data, `Sendable`, and the names that the C compiler cannot confirm from Khronos's headers.

use libopencl_sys::*;
use std::collections::HashSet;
use std::ffi::c_char;
use std::mem::offset_of;
use std::ptr::dangling_mut;

#[test]
fn vectors_convert_from_and_to_arrays() {
    assert_eq!(cl_float2::from([1.0, 2.0]).s, [1.0, 2.0]);
    assert_eq!(<[u8; 16]>::from(cl_uchar16 { s: [7; 16] }), [7; 16]);
    assert_eq!(<[f64; 4]>::from(cl_double4::from([1.0, 2.0, 3.0, 4.0])), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_3_vector_converts_without_its_fourth_element() {
    assert_eq!(cl_int3::from([1, 2, 3]).s, [1, 2, 3, 0]);
    assert_eq!(<[i32; 3]>::from(cl_int3 { s: [1, 2, 3, 99] }), [1, 2, 3]);
    assert_ne!(cl_int3 { s: [1, 2, 3, 99] }, cl_int3::from([1, 2, 3]));
}

#[test]
fn integer_vectors_can_be_keys() {
    assert_eq!(HashSet::from([[1, 2], [2, 1], [1, 2]].map(cl_long2::from)).len(), 2);
}

#[test]
fn structs_of_numbers_compare() {
    fn are_equal<T: Eq>(a: T, b: T) -> bool {
        a == b
    }
    let format = cl_image_format { image_channel_order: CL_R, image_channel_data_type: CL_FLOAT };
    assert!(are_equal(format, format));
    assert!(!are_equal(format, cl_image_format { image_channel_order: CL_A, ..format }));
    assert!(!are_equal(cl_buffer_region { origin: 0, size: 1 }, cl_buffer_region::default()));
}

fn record(version: cl_version, bytes: &[u8]) -> cl_name_version {
    let name = std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char));
    cl_name_version { version, name }
}

#[test]
fn a_name_is_text_up_to_its_zero() {
    assert_eq!(record(1, b"cl_a\0junk").name(), "cl_a");
    assert_eq!(record(1, b"a\xFF").name(), "a\u{FFFD}");
    assert_eq!(record(1, &[b'x'; 64]).name(), "x".repeat(64));
    assert_eq!(
        format!("{:?}", record(1, b"cl_a\0junk")),
        r#"cl_name_version { version: 1, name: "cl_a" }"#
    );
    assert_eq!(cl_queue_family_properties_intel::default().name(), "");
}

#[test]
fn what_follows_a_names_zero_does_not_count() {
    assert_eq!(record(1, b"cl_a\0junk"), record(1, b"cl_a"));
    assert_ne!(record(1, b"cl_a"), record(2, b"cl_a"));
    assert_ne!(record(1, b"a\xFF"), record(1, b"a\xFE"));
}

#[cfg(feature = "bytemuck")]
#[test]
fn plain_data_casts_to_bytes() {
    let vectors = [[1, 2], [3, 4]].map(cl_ushort2::from);
    assert_eq!(bytemuck::cast_slice::<_, u16>(&vectors), [1, 2, 3, 4]);
    assert_eq!(bytemuck::cast::<_, [usize; 2]>(cl_buffer_region { origin: 5, size: 6 }), [5, 6]);
    assert!(<cl_image_desc as bytemuck::Zeroable>::zeroed().buffer.is_null());
}

#[test]
fn a_sendable_handle_crosses_threads() {
    fn wrap<H: SendableHandle>(handle: H) -> Sendable<H> {
        Sendable::new(handle)
    }
    let (buffer, commands): (cl_mem, cl_command_buffer_khr) = (dangling_mut(), dangling_mut());
    let (moved, shared) = (Sendable::new(buffer), &wrap(commands));
    let back = std::thread::scope(|scope| scope.spawn(move || (moved, *shared)).join().unwrap());
    assert_eq!((back.0.get(), back.1.get()), (buffer, commands));
}

#[test]
#[allow(deprecated)]
fn vendors_and_retired_names_have_their_published_values() {
    let keys: [cl_device_info; 8] = [
        CL_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT_NV,
        CL_DEVICE_PCI_BUS_ID_NV,
        CL_DEVICE_PCI_SLOT_ID_NV,
        CL_DEVICE_PCI_DOMAIN_ID_NV,
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_QUEUES_AMD,
        CL_DEVICE_MAX_REAL_TIME_COMPUTE_UNITS_AMD,
        CL_DEVICE_NUM_P2P_DEVICES_AMD,
        CL_DEVICE_P2P_DEVICES_AMD,
    ];
    assert_eq!(keys, [0x4007, 0x4008, 0x4009, 0x400A, 0x404D, 0x404E, 0x4088, 0x4089]);
    let flags: [cl_bitfield; 4] = [
        CL_MEM_LOCATION_HOST_NV,
        CL_MEM_PINNED_NV,
        CL_MEM_USE_PERSISTENT_MEM_AMD,
        CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR,
    ];
    assert_eq!(flags, [1, 2, 64, 8]);
    let properties: [cl_context_properties; 2] =
        [CL_CONTEXT_OFFLINE_DEVICES_AMD, CL_CONTEXT_PROPERTY_USE_CGL_SHAREGROUP_APPLE];
    assert_eq!(properties, [0x403F, 0x1000_0000]);
    let others: [cl_uint; 3] = [
        CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD,
        CL_KHRONOS_VENDOR_ID_POCL,
        CL_COMMAND_BUFFER_STATE_INVALID_KHR,
    ];
    assert_eq!(others, [1, 0x10006, 3]);
}

#[test]
fn amds_topology_has_its_published_layout() {
    type Topology = cl_device_topology_amd;
    let offsets = [
        offset_of!(Topology, type_),
        offset_of!(Topology, bus),
        offset_of!(Topology, device),
        offset_of!(Topology, function),
    ];
    assert_eq!((size_of::<Topology>(), offsets), (24, [0, 21, 22, 23]));
}
