//! When a table loads, and what is in it.

use crate::control::*;
use libopencl_sys::{ext::*, *};
use std::ffi::{c_void, CStr};
use std::ptr::{null, null_mut};

pub const USM: &str = "cl_intel_unified_shared_memory";
pub type Usm = IntelUnifiedSharedMemory;
const NOT_ADVERTISED: Option<LoadError> = Some(LoadError::NotAdvertised { extension: USM });

/// Exports a `clMemFreeINTEL` that returns its pointer argument.
unsafe fn export_free(mock: &Mock) {
    extern "system" fn free(_: cl_context, memory: *mut c_void) -> cl_int {
        memory as cl_int
    }
    mock.export(c"clMemFreeINTEL", free as *const ());
}

unsafe fn reaches_free(table: Usm, value: cl_int) {
    assert_eq!(table.clMemFreeINTEL(null_mut(), value as *mut c_void), value);
}

pub unsafe fn an_advertised_extension_may_lack_every_function(mock: &Mock) {
    mock.devices(["cl_intel_unified_shared_memory cl_arm_shared_virtual_memory"]);
    let (usm, svm) =
        (Usm::load(mock.platform).unwrap(), ArmSharedVirtualMemory::load(mock.platform).unwrap());
    assert!(!usm.provides("clMemFreeINTEL"));
    assert_eq!(usm.clMemFreeINTEL(null_mut(), null_mut()), CL_INVALID_OPERATION);
    let mut status = CL_SUCCESS;
    assert_eq!(usm.clHostMemAllocINTEL(null_mut(), null(), 8, 0, &mut status), null_mut());
    assert_eq!(status, CL_INVALID_OPERATION);
    assert_eq!(usm.clHostMemAllocINTEL(null_mut(), null(), 8, 0, null_mut()), null_mut());
    assert_eq!(svm.clSVMAllocARM(null_mut(), 0, 8, 0), null_mut());
    svm.clSVMFreeARM(null_mut(), null_mut());

    export_free(mock);
    let usm = Usm::load(mock.platform).unwrap();
    let names = ["clMemFreeINTEL", "clMemBlockingFreeINTEL", "clMemFree", "clMemFreeINTEL\0", ""];
    assert_eq!(names.map(|name| usm.provides(name)), [true, false, false, false, false]);
    kit::assert_contains(
        &format!("{usm:?}"),
        &[USM, r#""clMemFreeINTEL": true"#, r#""clHostMemAllocINTEL": false"#],
    );
}

pub unsafe fn functions_that_are_not_advertised_do_not_load(mock: &Mock) {
    export_free(mock);
    let [device] = mock.devices(["cl_khr_fp64"]);
    assert_eq!(Usm::load_for_device(device).err(), NOT_ADVERTISED);
    let message = Usm::load(mock.platform).unwrap_err().to_string();
    assert_eq!(
        message,
        "cl_intel_unified_shared_memory: neither the platform nor a device lists this extension"
    );
}

pub unsafe fn a_closure_loads_what_no_platform_advertises(mock: &Mock) {
    assert_eq!(
        LoaderInfo::load(mock.platform).err(),
        Some(LoadError::NotAdvertised { extension: "cl_loader_info" })
    );
    let table =
        LoaderInfo::load_with(None, |name| clGetExtensionFunctionAddress(name.as_ptr())).unwrap();
    let mut version = [0u8; 64];
    check(table.clGetICDLoaderInfoOCLICD(
        CL_ICDL_OCL_VERSION,
        64,
        version.as_mut_ptr().cast(),
        null_mut(),
    ))
    .unwrap();
    assert!(CStr::from_bytes_until_nul(&version).unwrap().to_bytes().starts_with(b"OpenCL "));
}

pub unsafe fn one_device_of_several_is_enough(mock: &Mock) {
    export_free(mock);
    let devices = mock.devices(["cl_khr_fp64", "", USM, "cl_khr_fp16"]);
    reaches_free(Usm::load(mock.platform).unwrap(), 7);
    assert_eq!(devices.map(|device| supports(device, USM).unwrap()), [false, false, true, false]);
    assert_eq!(
        devices.map(|device| Usm::load_for_device(device).err()),
        [NOT_ADVERTISED, NOT_ADVERTISED, None, NOT_ADVERTISED]
    );
    let names =
        Vec::from_iter(inspect(mock.platform).unwrap().into_iter().map(|report| report.name));
    assert_eq!(names, ["cl_khr_icd", "cl_khr_fp64", USM, "cl_khr_fp16"]);
}

pub unsafe fn a_custom_device_counts(mock: &Mock) {
    let devices = mock.devices([USM]);
    mock.script(mock.platform, CL_DEVICE_TYPE_ALL, &[failure(CL_DEVICE_NOT_FOUND)]);
    mock.script(mock.platform, CL_DEVICE_TYPE_CUSTOM, &[failure(CL_INVALID_VALUE)]);
    assert_eq!(Usm::load(mock.platform).err(), NOT_ADVERTISED);
    mock.script(mock.platform, CL_DEVICE_TYPE_CUSTOM, &[handles(&devices)]);
    assert_eq!(Usm::load(mock.platform).err(), None);
}

pub unsafe fn a_platform_needs_no_device(mock: &Mock) {
    export_free(mock);
    // Drivers say "none" in both ways.
    for none in [failure(CL_DEVICE_NOT_FOUND), bytes([])] {
        mock.script(mock.platform, CL_DEVICE_TYPE_ALL, &[none]);
        mock.script(mock.platform, CL_PLATFORM_EXTENSIONS, &[text("cl_khr_icd")]);
        assert_eq!(Usm::load(mock.platform).err(), NOT_ADVERTISED);
        mock.script(mock.platform, CL_PLATFORM_EXTENSIONS, &[text(USM)]);
        reaches_free(Usm::load(mock.platform).unwrap(), 7);
    }
}

pub unsafe fn only_a_whole_name_counts(mock: &Mock) {
    let [device] = mock.devices([
        "cl_intel_unified_shared_memory_preview  xcl_intel_unified_shared_memory cl_intel",
    ]);
    assert_eq!(Usm::load(mock.platform).err(), NOT_ADVERTISED);
    for name in [USM, "", " ", "xcl_intel_unified_shared_memory cl_intel", "cl_intel\0"] {
        assert_eq!(supports(device, name), Ok(false), "{name:?}");
    }
}

pub unsafe fn null_handles_are_refused(mock: &Mock) {
    // ocl-icd would take null for this platform.
    mock.devices([USM]);
    assert_eq!(Usm::load(null_mut()).err(), Some(LoadError::NullPlatform { extension: USM }));
    let error = Error(CL_INVALID_DEVICE);
    assert_eq!(
        Usm::load_for_device(null_mut()).err(),
        Some(LoadError::Query { extension: USM, query: "CL_DEVICE_PLATFORM", error })
    );
    assert_eq!(supports(null_mut(), USM), Err(error));
    assert_eq!(inspect(null_mut()).err(), Some(Error(CL_INVALID_PLATFORM)));
}

pub unsafe fn a_1_1_platform_gets_the_old_look_up(mock: &Mock) {
    export_free(mock);
    mock.devices([USM]);
    mock.script(mock.platform, CL_PLATFORM_VERSION, &[text("OpenCL 1.1 Vendor 2.0")]);
    mock.script(mock.platform, CL_DEVICE_TYPE_CUSTOM, &[failure(CL_INVALID_DEVICE_TYPE)]);
    (mock.forget_1_2)();
    let table = Usm::load(mock.platform).unwrap();
    assert_eq!(table.revision(), None);
    reaches_free(table, 7);
}

pub unsafe fn the_version_is_not_read_from_the_vendors_suffix(mock: &Mock) {
    mock.devices([USM]);
    mock.script(mock.platform, CL_PLATFORM_VERSION, &[text("OpenCL 2.0 Vendor 1.1")]);
    Usm::load(mock.platform).unwrap();
    assert_eq!(mock.calls(), [(LOOK_UP_FOR_PLATFORM, mock.platform.cast()); 12]);
}

pub unsafe fn sixteen_threads_load_and_call_at_once(mock: &Mock) {
    export_free(mock);
    mock.devices(["", USM]);
    let (platform, shared) = (mock.platform as usize, Usm::load(mock.platform).unwrap());
    let start = std::sync::Barrier::new(16);
    let work = |number| {
        start.wait();
        for _ in 0..50 {
            reaches_free(Usm::load(platform as cl_platform_id).unwrap(), number);
            reaches_free(shared, -number);
        }
    };
    std::thread::scope(|scope| (1..=16).for_each(|number| _ = scope.spawn(move || work(number))));
}

pub unsafe fn a_platform_and_its_device_each_answer_for_their_own_list(mock: &Mock) {
    let [device] = mock.devices([USM]);
    let answers = |name| (platform_supports(mock.platform, name), supports(device, name));
    assert_eq!(answers("cl_khr_icd"), (Ok(true), Ok(false)));
    assert_eq!(answers(USM), (Ok(false), Ok(true)));
    assert_eq!(answers("cl_khr"), (Ok(false), Ok(false)));
    assert_eq!(platform_supports(null_mut(), "cl_khr_icd"), Err(Error(CL_INVALID_PLATFORM)));
}
