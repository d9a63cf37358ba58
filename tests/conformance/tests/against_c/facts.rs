use conformance::{Topic, FACTS};
use libopencl_sys::*;

/// `at_least` guards against an oracle that has gone blind.
fn all_agree(topic: Topic, at_least: usize) {
    let facts: Vec<_> = FACTS.iter().filter(|fact| fact.topic == topic).collect();
    println!("{} facts", facts.len());
    assert!(facts.len() >= at_least, "only {} facts", facts.len());
    let wrong = facts.iter().filter(|fact| fact.rust != fact.c);
    let wrong: Vec<_> =
        wrong.map(|f| format!("{}: Rust has {}, C has {}", f.what, f.rust, f.c)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_constant_has_its_c_value() {
    all_agree(Topic::Value, 1600);
}

#[test]
fn every_type_has_its_c_size_and_alignment() {
    all_agree(Topic::Layout, 750);
}

#[test]
fn every_number_type_has_its_c_sign() {
    all_agree(Topic::Sign, 330);
}

#[test]
fn every_field_has_its_c_offset() {
    all_agree(Topic::Offset, 270);
}

#[test]
fn values_that_other_bindings_mistyped_are_right() {
    assert_eq!(CL_COMMAND_BUFFER_MUTABLE_DISPATCH_ASSERTS_KHR, 0x12B7_u64);
    assert_eq!(CL_COMMAND_SVM_UNMAP_ARM, 0x40BE_u32);
    assert_eq!(CL_PARTITION_BY_NAMES_LIST_END_EXT, u64::MAX);
    assert_eq!(CL_PARTITION_BY_NAMES_LIST_END_INTEL, -1_isize);
    assert_eq!(CL_CHAR_MIN, -128_i8);
    assert_eq!((size_of::<cl_float2>(), align_of::<cl_float2>()), (8, 8));
    assert_eq!((size_of::<cl_double16>(), align_of::<cl_double16>()), (128, 128));
}

#[test]
fn constants_need_no_cast_where_they_are_used() {
    let keys: [cl_context_properties; 3] =
        [CL_CONTEXT_PLATFORM, CL_GL_CONTEXT_KHR, CL_CONTEXT_D3D11_DEVICE_KHR];
    assert_eq!(keys, [0x1084, 0x2008, 0x401D]);
    let flags: cl_mem_flags = CL_MEM_READ_ONLY | CL_MEM_PROTECTED_ALLOC_ARM;
    assert_eq!(flags, 4 | 1 << 36);
    let statuses: [cl_int; 3] = [CL_SUCCESS, CL_COMPLETE, CL_INVALID_VALUE];
    assert_eq!(statuses, [0, 0, -30]);
    assert_eq!([0u8; CL_UUID_SIZE].len(), 16);
}

#[test]
fn every_negative_code_has_a_name() {
    let no_codes = [
        "_MIN",
        "_EXP",
        "_END_INTEL",
        "CL_NAN",
        "CL_BUILD_NONE",
        "CL_BUILD_ERROR",
        "CL_BUILD_IN_PROGRESS",
    ];
    let negative = FACTS.iter().filter(|fact| fact.topic == Topic::Value && fact.c < 0);
    let codes: Vec<_> =
        negative.filter(|f| !no_codes.iter().any(|end| f.what.ends_with(end))).collect();
    assert!(codes.len() >= 105, "only {} codes", codes.len());
    for code in &codes {
        let name = error_name(code.c as cl_int);
        assert!(
            codes.iter().any(|same| same.c == code.c && Some(same.what) == name),
            "{}: {name:?}",
            code.what
        );
    }
    assert_eq!(error_name(-1010), Some("CL_INVALID_DX9_MEDIA_ADAPTER_KHR"));
    assert_eq!(error_name(0x40D5), Some("CL_INVALID_GRALLOC_OBJECT_IMG"));
    assert_eq!(error_name(0), Some("CL_SUCCESS"));
    assert_eq!(error_name(1), None);
}
