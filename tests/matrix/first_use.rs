//! Threads whose first use of OpenCL comes at the same moment. These have no session, which would
//! start the driver.

use crate::session::*;
use kit::drivers::Driver;
use libopencl_sys::{ext::*, *};
use std::ptr::null_mut;

type Use = unsafe fn(cl_platform_id) -> String;
pub type Test = unsafe fn(&Driver);

pub const TESTS: &[(&str, Test)] = &[
    ("threads_load_a_table", |driver| unsafe {
        assert_eq!(race(&[load])[0].starts_with("Ok"), driver.command_buffer.is_some());
    }),
    ("threads_inspect", |_| unsafe { _ = race(&[list_extensions]) }),
    #[cfg(feature = "checked")]
    ("threads_list_devices", |_| unsafe { assert_eq!(race(&[count_devices]), ["Ok(1)"]) }),
    #[cfg(feature = "checked")]
    ("threads_make_contexts", |_| unsafe { assert_eq!(race(&[make_context]), ["Ok(1)"]) }),
    #[cfg(feature = "checked")]
    ("threads_do_different_things", |_| unsafe {
        race(&[load, list_extensions, count_devices, make_context]);
    }),
];

/// Shares `uses` among eight threads. Each must get what it gets later, alone, which is returned.
unsafe fn race(uses: &[Use]) -> Vec<String> {
    let start = std::sync::Barrier::new(8);
    let run = |call: Use| {
        let mut platform = null_mut();
        ok(clGetPlatformIDs(1, &mut platform, null_mut()));
        call(platform)
    };
    let racing = |&call: &Use| {
        start.wait();
        run(call)
    };
    let answers = std::thread::scope(|scope| {
        let threads = uses.iter().cycle().take(8).map(|call| scope.spawn(|| racing(call)));
        Vec::from_iter(Vec::from_iter(threads).into_iter().map(|thread| thread.join().unwrap()))
    });
    let alone = Vec::from_iter(uses.iter().copied().map(run));
    assert_eq!(answers, Vec::from_iter(alone.iter().cycle().take(8).cloned()));
    alone
}

unsafe fn load(platform: cl_platform_id) -> String {
    format!("{:?}", KhrCommandBuffer::load(platform).map(|table| table.revision()))
}

unsafe fn list_extensions(platform: cl_platform_id) -> String {
    format!("{:?}", inspect(platform).unwrap())
}

#[cfg(feature = "checked")]
unsafe fn count_devices(platform: cl_platform_id) -> String {
    format!("{:?}", checked::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL).map(|list| list.len()))
}

#[cfg(feature = "checked")]
unsafe fn make_context(platform: cl_platform_id) -> String {
    let properties = [CL_CONTEXT_PLATFORM, platform as cl_context_properties];
    let context = checked::clCreateContextFromType(&properties, CL_DEVICE_TYPE_ALL, None);
    format!("{:?}", context.and_then(|context| checked::info::<CL_CONTEXT_NUM_DEVICES>(context)))
}
