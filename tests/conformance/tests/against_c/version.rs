use libopencl_sys::*;

extern "C" {
    fn c_versions(a: cl_uint, b: cl_uint, c: cl_uint, out: &mut [cl_uint; 8]);
}

#[test]
fn the_version_macros_agree_with_c() {
    const _: () = assert!(CL_MAKE_VERSION(0, 9, 8) == CL_KHR_COMMAND_BUFFER_EXTENSION_VERSION);
    for bits in crate::numbers(1).take(10_000).chain([0, u64::MAX]) {
        let [a, b, c] = [bits, bits >> 16, bits >> 32].map(|part| part as cl_uint);
        let mut expected = [0; 8];
        unsafe { c_versions(a, b, c, &mut expected) };
        let core = [
            CL_MAKE_VERSION(a, b, c),
            CL_VERSION_MAJOR(a),
            CL_VERSION_MINOR(a),
            CL_VERSION_PATCH(a),
        ];
        let khr = [
            CL_MAKE_VERSION_KHR(a, b, c),
            CL_VERSION_MAJOR_KHR(a),
            CL_VERSION_MINOR_KHR(a),
            CL_VERSION_PATCH_KHR(a),
        ];
        assert_eq!([core, khr].concat(), expected);
    }
}
