//! Descriptions of old, odd and faulty drivers.

use super::*;
use crate::old_driver::of_1_1;
use kit::Random;
use libopencl_sys::checked as cl;

/// How the device's answer to `key` is described, if at all.
unsafe fn described(mock: &Mock, key: cl_device_info, reply: Reply) -> Option<String> {
    let (device, name) = (mock.handle(0), names::cl_device_info(key).as_str());
    mock.script(device, key, &[reply]);
    cl::describe_device(device).into_iter().find(|row| Some(row.0) == name).map(|row| row.1)
}

pub unsafe fn an_old_driver_is_described_by_what_it_answers(mock: &Mock) {
    let device = of_1_1(mock);
    let keys =
        |rows: Vec<(&'static str, String)>| Vec::from_iter(rows.into_iter().map(|row| row.0));
    assert_eq!(
        keys(cl::describe_platform(mock.platform)),
        ["CL_PLATFORM_VERSION", "CL_PLATFORM_EXTENSIONS", "CL_PLATFORM_ICD_SUFFIX_KHR"]
    );
    assert_eq!(
        keys(cl::describe_device(device)),
        ["CL_DEVICE_VERSION", "CL_DEVICE_EXTENSIONS", "CL_DEVICE_PLATFORM"]
    );
}

pub unsafe fn each_kind_of_answer_has_its_form(mock: &Mock) {
    let family = [&values(&[2_u64, 0x100]).bytes[..], &record(b"copy", 4)].concat();
    let topology = [&[1, 0, 0, 0][..], &[0; 17], &[0x3B, 2, 1]].concat();
    let cases = [
        (CL_DEVICE_VENDOR_ID, values(&[0x10DE_u32]), "0x10DE"),
        (CL_DEVICE_ID_INTEL, values(&[0x56A0_u32]), "0x56A0"),
        (CL_DEVICE_AVAILABLE, values(&[CL_FALSE]), "CL_FALSE"),
        (CL_DEVICE_ILS_WITH_VERSION, bytes([]), "none"),
        (CL_DEVICE_PCI_BUS_INFO_KHR, values(&[0_u32, 0x3B, 0x1E, 1]), "0000:3b:1e.1"),
        (CL_DEVICE_TOPOLOGY_AMD, bytes(topology), "3b:02.1"),
        (CL_DEVICE_LUID_VALID, values(&[CL_TRUE]), "CL_TRUE"),
        (CL_DEVICE_LUID, bytes([0, 1, 2, 3, 4, 5, 6, 0xFF]), "00010203040506ff"),
        (
            CL_DEVICE_PARTITION_TYPE,
            values(&[0x1087_isize, 2, 0, 0]),
            "CL_DEVICE_PARTITION_BY_COUNTS, 2, 0, 0",
        ),
        (
            CL_DEVICE_PARTITION_STYLE_EXT,
            values(&[0x4052_i64, 1, -1]),
            "CL_DEVICE_PARTITION_BY_NAMES_EXT, 1, -1",
        ),
        (CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL, values(&[0x2008_u32, 0]), "CL_GL_CONTEXT_KHR, 0"),
        (
            CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL,
            bytes([&family[..], &[0; 4]].concat()),
            "copy (4 queues; CL_QUEUE_PROFILING_ENABLE; CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL)",
        ),
        (
            CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT,
            values(&[1_u32, 0, 0, 0, 0, 1]),
            "signed CL_TRUE, unsigned CL_FALSE, mixed CL_FALSE, saturating signed CL_FALSE, \
             saturating unsigned CL_FALSE, saturating mixed CL_TRUE",
        ),
    ];
    for (key, reply, text) in cases {
        assert_eq!(described(mock, key, reply).as_deref(), Some(text));
    }
}

pub unsafe fn a_key_that_fails_or_gives_garbage_is_left_out(mock: &Mock) {
    let cases = [
        (CL_DEVICE_NAME, failure(CL_OUT_OF_RESOURCES)),
        (CL_DEVICE_TYPE, values(&[2_u32])),
        (CL_DEVICE_MAX_WORK_ITEM_SIZES, bytes([1; 12])),
        (CL_DEVICE_VENDOR, Reply { claimed: usize::MAX, ..text("a") }),
        (CL_DEVICE_LUID, bytes([7; 8])),
    ];
    for (key, reply) in cases {
        assert_eq!(described(mock, key, reply), None, "{key:#X}");
    }
}

pub unsafe fn pointers_are_followed_only_where_the_device_knows_the_key(mock: &Mock) {
    let key = CL_DEVICE_SPIRV_EXTENSIONS;
    let lists = [("3.0", "", false), ("3.0", "cl_khr_spirv_queries", true), ("3.1", "", true)];
    for (version, extensions, is_known) in lists {
        mock.script(
            mock.devices([extensions])[0],
            CL_DEVICE_VERSION,
            &[text(&format!("OpenCL {version}"))],
        );
        let name = if is_known { c"SPV_KHR_a".as_ptr() } else { 8 as _ };
        assert_eq!(
            described(mock, key, values(&[name])).as_deref(),
            is_known.then_some("SPV_KHR_a")
        );
    }
}

pub unsafe fn arbitrary_answers_never_panic(mock: &Mock) {
    let (mut random, mut answered) = (Random(71), 0);
    for _ in 0..ROUNDS / 4 {
        let size = random.pick(&[0, 1, 4, 8, 16, 24, 68, 88]);
        let noise = bytes(Vec::from_iter((0..size).map(|_| random.pick(&[0, 1, 0x40, 0xFF]))));
        mock.script(mock.handle::<()>(0), ANY_KEY, &[noise]);
        answered += cl::describe_device(mock.handle(0)).len();
    }
    assert!(answered > 10 * ROUNDS, "{answered}");
}
