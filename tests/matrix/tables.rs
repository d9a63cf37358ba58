//! Which tables load on which driver.

use crate::session::*;
use crate::{command_buffer, host_pipe};
use kit::drivers::{Driver, Revision};
use libopencl_sys::{ext::*, *};
use std::ptr::null_mut;

/// Checks one table against what the driver should have, and gives it.
macro_rules! expect {
    ($session:expr, $table:ident, $extension:literal, $expected:expr) => {{
        assert_eq!(supports($session.device, $extension), Ok($expected), $extension);
        let refusal = (!$expected).then_some(LoadError::NotAdvertised { extension: $extension });
        assert_eq!($table::load_for_device($session.device).err(), refusal);
        let table = $table::load($session.platform);
        assert_eq!(table.err(), refusal);
        table.ok()
    }};
}

fn packed(revision: Option<Revision>) -> Option<cl_version> {
    revision.map(|(major, minor, patch)| CL_MAKE_VERSION(major, minor, patch))
}

pub unsafe fn load_exactly_where_expected(s: &Session) {
    let Driver { command_buffer, mutable_dispatch, .. } = *s.driver;
    let table = expect!(s, KhrCommandBuffer, "cl_khr_command_buffer", command_buffer.is_some());
    assert_eq!(table.and_then(|table| table.revision()), packed(command_buffer));
    let table = expect!(
        s,
        KhrCommandBufferMutableDispatch,
        "cl_khr_command_buffer_mutable_dispatch",
        mutable_dispatch.is_some()
    );
    assert_eq!(table.and_then(|table| table.revision()), packed(mutable_dispatch));
    expect!(s, IntelUnifiedSharedMemory, "cl_intel_unified_shared_memory", s.driver.usm);
    expect!(s, IntelProgramScopeHostPipe, "cl_intel_program_scope_host_pipe", s.driver.host_pipes);
    expect!(s, KhrSemaphore, "cl_khr_semaphore", s.driver.semaphores);
    assert_eq!(supports(s.device, "cl_khr_command"), Ok(false));
}

pub unsafe fn stubs_of_the_icd_loader_are_not_support(s: &Session) {
    assert!(!clGetExtensionFunctionAddressForPlatform(
        s.platform,
        c"clCreateFromEGLImageKHR".as_ptr()
    )
    .is_null());
    expect!(s, KhrEglImage, "cl_khr_egl_image", false);
}

pub unsafe fn inspect_agrees_with_the_device(s: &Session) {
    let reports = inspect(s.platform).unwrap();
    for name in text(clGetDeviceInfo, s.device, CL_DEVICE_EXTENSIONS).split_whitespace() {
        assert_eq!(reports.iter().filter(|report| report.name == name).count(), 1, "{name}");
    }
    let report = reports.iter().find(|report| report.name == "cl_khr_command_buffer");
    assert_eq!(report.and_then(|report| report.revision), packed(s.driver.command_buffer));
    let resolved = report
        .map(|report| report.functions.iter().flatten().filter(|function| function.1).count());
    assert_eq!(
        resolved,
        s.driver.command_buffer.map(|revision| if revision < (0, 9, 4) { 15 } else { 17 })
    );
}

pub unsafe fn sixteen_threads_load_and_call_at_once(s: &Session) {
    let start = std::sync::Barrier::new(16);
    std::thread::scope(|scope| {
        for number in 0..16 {
            let start = &start;
            scope.spawn(move || {
                start.wait();
                load_exactly_where_expected(s);
                if s.driver.command_buffer.is_some() {
                    command_buffer::fill_through_a_table(s, number);
                }
            });
        }
    });
}

/// Loads in the order given, and then uses the first platform after the second has loaded.
pub unsafe fn each_platform_has_its_own_tables(drivers: [&'static Driver; 2]) {
    let sessions = drivers.map(|driver| Session::open(driver));
    assert_ne!(sessions[0].platform, sessions[1].platform);
    sessions.iter().for_each(|s| load_exactly_where_expected(s));
    for s in &sessions {
        match s.driver.host_pipes {
            true => host_pipe::numbers_make_the_round_trip(s),
            false => command_buffer::fill_through_a_table(s, 7),
        }
    }
}

pub fn no_driver_is_no_platform() {
    let mut count = 99;
    let status = unsafe { clGetPlatformIDs(0, null_mut(), &mut count) };
    assert_eq!(
        (Error(status).to_string().as_str(), count),
        ("CL_PLATFORM_NOT_FOUND_KHR (-1001)", 0)
    );
}
