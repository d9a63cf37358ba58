//! Sharing with OpenGL, on a stand-in for Apple's framework.

use crate::cargo::{at, project};
use kit::{assert_contains, cases, root, scratch, shared_library, succeeds, Case};

pub fn cases() -> Vec<Case> {
    cases![gl_sharing_loads_from_a_library_of_apples_shape_in_both_modes]
}

/// It lists sharing under its own name, exports the functions, and hands out no address.
const FRAMEWORK: &str = r#"#include <string.h>
    static int answer(const void *bytes, size_t length, size_t size, void *value, size_t *written) {
        if (value) memcpy(value, bytes, size < length ? size : length);
        *written = length;
        return 0;
    }
    #define TEXT(text) answer(text, sizeof text, size, value, written)
    int clGetPlatformIDs(void) { return 0; }
    int clGetPlatformInfo(long platform, int key, size_t size, void *value, size_t *written) {
        return key == 0x901 ? TEXT("OpenCL 1.2 (Stand-in)") : key == 0x904 ? TEXT("cl_APPLE_clut") : -30;
    }
    int clGetDeviceIDs(long platform, long type, int room, long *devices, int *count) {
        if (room) *devices = 8;
        *count = 1;
        return 0;
    }
    int clGetDeviceInfo(long device, int key, size_t size, void *value, size_t *written) {
        if (key == 0x1031) return answer(&(long){16}, sizeof(long), size, value, written);
        return key != 0x1030 ? -30 : device == 8 ? TEXT("cl_APPLE_gl_sharing cl_khr_fp64") : TEXT("cl_khr_fp64");
    }
    void *clGetExtensionFunctionAddress(void) { return 0; }
    void *clGetExtensionFunctionAddressForPlatform(void) { return 0; }
    long clCreateFromGLBuffer(long context, long flags, int name, int *status) { return *status = 0, name; }
    int clEnqueueAcquireGLObjects(long queue, int count) { return -count; }"#;

const PROGRAM: &str = r#"use libopencl_sys::{ext::*, *};
    use std::ptr::null_mut;
    fn main() {
        unsafe {
            for gl in [KhrGlSharing::load(16 as _), KhrGlSharing::load_for_device(8 as _)] {
                let gl = gl.unwrap().checked();
                let buffer = gl.clCreateFromGLBuffer(null_mut(), 0, 42).unwrap();
                assert_eq!(buffer as usize, 42);
                assert_eq!(gl.clEnqueueAcquireGLObjects(null_mut(), &[buffer; 2], &[], None), Err(Error(-2)));
                assert_eq!(gl.info::<CL_DEVICES_FOR_GL_CONTEXT_KHR>(&[]), Err(Error(CL_INVALID_OPERATION)));
            }
            println!("{}", KhrGlSharing::load_for_device(24 as _).unwrap_err());
            println!("{}", KhrEglImage::load(16 as _).unwrap_err());
        }
    }"#;

fn gl_sharing_loads_from_a_library_of_apples_shape_in_both_modes() {
    let folder = scratch().join("framework");
    shared_library(FRAMEWORK, folder.join("libOpenCL.so.1"));
    for features in ["'checked'", "'checked', 'dynamic'"] {
        let mut command = project(&format!("{}, features = [{features}]", at(root())), PROGRAM);
        command.arg("run").env("OPENCL_LIB_DIR", &folder).env("LD_LIBRARY_PATH", &folder);
        assert_contains(
            &succeeds(&mut command),
            &["cl_khr_gl_sharing: neither", "cl_khr_egl_image: neither"],
        );
    }
}
