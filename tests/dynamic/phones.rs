//! What phones need, on stand-ins.

use crate::support::*;
use kit::{cases, root, scratch, shared_library, succeeds, system_library, write, Case};
use libopencl_sys::*;
use std::ffi::{c_char, c_void};
use std::mem::transmute;
use std::path::PathBuf;
use std::process::Command;

pub fn cases() -> Vec<Case> {
    cases![
        a_pixels_library_serves_through_load_with,
        a_pixels_library_is_a_candidate_like_any_other,
        a_pixels_library_without_a_driver_is_rejected,
        each_phone_system_has_its_own_candidates,
    ]
}

/// Exports only two functions, and gives those of `driver` once it is enabled.
fn pixel_library(driver: PathBuf) -> PathBuf {
    let source = format!(
        "#include <dlfcn.h>
        static void *driver;
        void enableOpenCL(void) {{ driver = dlopen({driver:?}, RTLD_NOW); }}
        void *loadOpenCLPointer(const char *name) {{ return driver ? dlsym(driver, name) : 0; }}"
    );
    shared_library(&source, scratch().join("libOpenCL-pixel.so"))
}

fn a_pixels_library_serves_through_load_with() {
    type LookUp = unsafe extern "C" fn(*const c_char) -> *mut c_void;
    std::env::set_var(VARIABLE, scratch().join("absent.so"));
    let library = open(&pixel_library(system_library()));
    unsafe {
        transmute::<*mut c_void, extern "C" fn()>(dlsym(library, c"enableOpenCL".as_ptr()))();
        let look_up =
            transmute::<*mut c_void, LookUp>(dlsym(library, c"loadOpenCLPointer".as_ptr()));
        dynamic::load_with(|name| look_up(name.as_ptr())).unwrap();
    }
    assert_eq!(platform_name(), "Portable Computing Language");
}

fn a_pixels_library_is_a_candidate_like_any_other() {
    std::env::set_var(VARIABLE, pixel_library(system_library()));
    assert_eq!(platform_name(), "Portable Computing Language");
}

fn a_pixels_library_without_a_driver_is_rejected() {
    let library = pixel_library(scratch().join("absent.so"));
    let [(_, reason)] = &attempts(unsafe { dynamic::load_from(library) })[..] else {
        panic!("one attempt")
    };
    assert_eq!(reason, "its loadOpenCLPointer does not give clGetPlatformIDs");
}

/// The crate's list, compiled for this machine as if these `cfg`s held too.
fn candidates(settings: &[&str]) -> Vec<String> {
    let source = format!(
        r#"#[path = {:?}] mod list; fn main() {{ print!("{{}}", list::CANDIDATES.join(" ")) }}"#,
        root().join("src/dynamic/candidates.rs")
    );
    let (mut rustc, program) = (Command::new("rustc"), scratch().join("list"));
    rustc.arg(write(scratch().join("list.rs"), source)).arg("-o").arg(&program);
    rustc.args(["--edition=2021", "-Aexplicit_builtin_cfgs_in_flags"]);
    succeeds(rustc.args(settings.iter().map(|setting| format!("--cfg={setting}"))));
    succeeds(&mut Command::new(program)).split(' ').map(String::from).collect()
}

fn each_phone_system_has_its_own_candidates() {
    let android = r#"target_os="android""#;
    let expected: [(&[&str], &[&str]); 3] = [
        (
            &[android],
            &[
                "/system/vendor/lib64/egl/libGLES_mali.so",
                "/system/lib64/libOpenCL.so",
                "libOpenCL-pixel.so",
            ],
        ),
        (
            &[android, r#"target_pointer_width="32""#],
            &["/system/vendor/lib/egl/libGLES_mali.so", "/system/lib/libOpenCL.so"],
        ),
        (
            &[r#"target_env="ohos""#],
            &[
                "/vendor/lib64/chipsetsdk/libGLES_mali.so",
                "/vendor/lib64/chipsetsdk/libhvgr_v200.so",
            ],
        ),
    ];
    for (settings, names) in expected {
        let list = candidates(settings);
        assert!(names.iter().all(|&name| list.contains(&name.into())), "{settings:?}: {list:?}");
    }
}
