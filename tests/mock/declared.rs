//! Tables from `extension!`.

use crate::control::*;
use libopencl_sys::{ext::LoadError, *};
use std::ffi::{c_char, c_void};
use std::ptr::{null, null_mut};

const NAME: &str = "cl_test_widgets";

extension! {
    struct Widgets = "cl_test_widgets" {
        fn clAddTEST(a: cl_int, b: cl_ulong) -> cl_int;
        fn clCreateTEST(context: cl_context, errcode_ret: *mut cl_int) -> cl_mem;
        fn clAllocateTEST(size: usize, status: *mut cl_int) -> *mut c_void;
        fn clNameTEST(results: *mut cl_int, index: cl_uint) -> *const c_char;
        fn clCountTEST(result: *mut cl_int) -> cl_int;
        fn clResetTEST();
    }

    /// A revision that the crate's own table refuses.
    struct OldDispatch = "cl_khr_command_buffer_mutable_dispatch" {
        fn clUpdateMutableCommandsKHR(buffer: cl_command_buffer_khr, config: *const c_void) -> cl_int;
    }
}

extern "system" fn add(a: cl_int, b: cl_ulong) -> cl_int {
    a + (b >> 32) as cl_int
}

pub unsafe fn a_declared_table_loads_where_it_is_listed(mock: &Mock) {
    fn shared<T: Copy + Send + Sync>(table: T) -> T {
        table
    }
    let [without, with] = mock.devices(["cl_test", NAME]);
    mock.export(c"clAddTEST", add as _);
    mock.revision(with, NAME, CL_MAKE_VERSION(0, 3, 1));
    let table = shared(Widgets::load(mock.platform).unwrap());
    assert_eq!(
        (table.clAddTEST(2, 40 << 32), table.revision()),
        (42, Some(CL_MAKE_VERSION(0, 3, 1)))
    );
    assert_eq!(["clAddTEST", "clResetTEST"].map(|name| table.provides(name)), [true, false]);
    kit::assert_contains(&format!("{table:?}"), &["cl_test_widgets 0.3.1", r#""clAddTEST": true"#]);
    assert_eq!(Widgets::load_for_device(with).unwrap().clAddTEST(1, 0), 1);
    assert_eq!(
        Widgets::load_for_device(without).err(),
        Some(LoadError::NotAdvertised { extension: NAME })
    );
    assert_eq!(Widgets::load_with(None, |_| add as _).unwrap().clAddTEST(3, 0), 3);
}

pub unsafe fn a_declared_tables_missing_functions_refuse(mock: &Mock) {
    mock.devices([NAME]);
    let (table, mut numbers) = (Widgets::load(mock.platform).unwrap(), [7; 4]);
    let [created, allocated, named, counted] = numbers.each_mut();
    assert_eq!(table.clCreateTEST(null_mut(), created), null_mut());
    assert_eq!(table.clCreateTEST(null_mut(), null_mut()), null_mut());
    assert_eq!(table.clAllocateTEST(8, allocated), null_mut());
    assert_eq!(table.clNameTEST(named, 0), null());
    assert_eq!(table.clCountTEST(counted), CL_INVALID_OPERATION);
    table.clResetTEST();
    assert_eq!(numbers, [CL_INVALID_OPERATION, CL_INVALID_OPERATION, 7, 7]);
}

pub unsafe fn a_declared_table_takes_any_revision(mock: &Mock) {
    let name = "cl_khr_command_buffer_mutable_dispatch";
    mock.revision(mock.devices([name])[0], name, CL_MAKE_VERSION(0, 9, 1));
    assert!(ext::KhrCommandBufferMutableDispatch::load(mock.platform).is_err());
    assert_eq!(
        OldDispatch::load(mock.platform).unwrap().revision(),
        Some(CL_MAKE_VERSION(0, 9, 1))
    );
}
