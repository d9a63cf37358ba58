//! Answers that fit in memory once, or not at all. An allocation that aborts ends the test.

use crate::allocator::within;
use crate::control::*;
use libopencl_sys::*;
use std::fmt::Debug;

const SIZE: usize = 1 << 14;

/// With any budget, `ask` gives its whole answer or says that memory is short. Gives the least
/// budget that was enough.
#[track_caller]
fn least_budget<T: Debug + PartialEq>(ask: impl Fn() -> Result<T, Error>) -> usize {
    let whole = Ok(ask().unwrap());
    // The budgets start above what the crate allocates whatever the driver says.
    let mut budgets = (1..).map(|step| step * SIZE / 4);
    let is_enough = |&budget: &usize| match within(budget, &ask) {
        Err(Error(CL_OUT_OF_HOST_MEMORY)) => false,
        outcome => {
            assert_eq!(outcome, whole, "with {budget} bytes");
            true
        }
    };
    budgets.find(is_enough).unwrap()
}

#[cfg(feature = "checked")]
pub unsafe fn valid_text_is_not_copied(mock: &Mock) {
    let device: cl_device_id = mock.handle(0);
    mock.script(device, CL_DEVICE_NAME, &[text(&"x".repeat(SIZE - 1))]);
    assert_eq!(least_budget(|| checked::info::<CL_DEVICE_NAME>(device)), SIZE);
}

#[cfg(feature = "checked")]
pub unsafe fn an_answer_that_does_not_fit_is_an_error(mock: &Mock) {
    let (device, program): (cl_device_id, cl_program) = (mock.handle(0), mock.handle(1));
    mock.script(device, CL_DEVICE_NAME, &[bytes([0xFF; SIZE])]);
    assert_eq!(least_budget(|| checked::info::<CL_DEVICE_NAME>(device)), 4 * SIZE);

    let long = std::ffi::CString::new([b'x'; SIZE]).unwrap();
    for names in [vec![long.as_ptr()], vec![c"".as_ptr(); SIZE / 8]] {
        mock.script(device, CL_DEVICE_SPIRV_EXTENSIONS, &[values(&names)]);
        assert!(least_budget(|| checked::info::<CL_DEVICE_SPIRV_EXTENSIONS>(device)) > SIZE);
    }
    mock.script(program, CL_PROGRAM_NUM_DEVICES, &[values(&[SIZE as u32 / 8])]);
    for key in [CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BINARIES] {
        mock.script(program, key, &[values(&[1_usize; SIZE / 8])]);
    }
    assert!(least_budget(|| checked::info::<CL_PROGRAM_BINARIES>(program)) > 4 * SIZE);
}

pub unsafe fn a_report_that_does_not_fit_is_an_error(mock: &Mock) {
    let many = String::from_iter((0..SIZE / 16).map(|number| format!("cl_{number} ")));
    for list in [many, "x".repeat(SIZE)] {
        mock.devices([&list]);
        let count = || ext::inspect(mock.platform).map(|reports| reports.len());
        // A list that does not fit is passed over, which leaves the platform's own extension.
        let whole =
            || count().and_then(|n| (n > 1).then_some(n).ok_or(Error(CL_OUT_OF_HOST_MEMORY)));
        assert!(least_budget(whole) > SIZE);
    }
}

pub unsafe fn a_list_of_devices_that_does_not_fit_is_an_error(mock: &Mock) {
    let [device] = mock.devices(["cl_khr_il_program"]);
    mock.script(mock.platform, CL_DEVICE_TYPE_ALL, &[handles(&[device; SIZE / 8])]);
    let error = Error(CL_OUT_OF_HOST_MEMORY);
    for budget in [SIZE / 2, 2 * SIZE] {
        assert_eq!(
            within(budget, || ext::KhrIlProgram::load(mock.platform)).err(),
            Some(ext::LoadError::Query {
                extension: "cl_khr_il_program",
                query: "clGetDeviceIDs",
                error
            })
        );
    }
    let devices = [device; SIZE / 8];
    assert_eq!(within(SIZE / 2, || queue::create_all(mock.handle(1), &devices, false)), Err(error));
    ext::KhrIlProgram::load(mock.platform).unwrap();
}
