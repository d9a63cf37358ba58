//! The declarations of all the kernels of a program.

use super::argument_info;
use super::private_copy::{self, SourceEdit};
use crate::debug::driver::{about, Driver};
use crate::debug::record::{Build, Declaration};
use crate::headers::{cl_uint, CL_DEVICE_VENDOR_ID};
use alloc::{format, string::String, vec, vec::Vec};

const NVIDIA: cl_uint = 0x10DE;
/// A name that no program has.
const UNUSED: &str = "libopencl_unused";

/// From the program itself if it tells them, and else from a copy.
pub(super) fn kernels(driver: Driver, build: &Build) -> Option<Vec<Declaration>> {
    let program = build.program.upgrade().filter(|program| program.is_live());
    match program.and_then(|program| listed(driver, program.address)) {
        Some(own) if own.iter().all(|kernel| !kernel.is_withheld) => Some(own),
        Some(own) => from_copy(driver, build, &own),
        // Once the program is released, only a plain copy can say which kernels have no arguments.
        None => from_copy(driver, build, &[]).or_else(|| {
            let plain = of_copy(driver, build, SourceEdit::default())?;
            plain.iter().any(has_no_arguments).then(|| from_copy(driver, build, &plain))?
        }),
    }
}

/// NVIDIA refuses the option if a kernel has no arguments, so a macro gives each such kernel one.
/// That would break a call of such a kernel, and other compilers print their errors.
fn from_copy(driver: Driver, build: &Build, known: &[Declaration]) -> Option<Vec<Declaration>> {
    let define =
        |Declaration { name, .. }: &_| format!("#define {name}({UNUSED}) {name}(int {UNUSED}_)\n");
    let device = *build.devices.first()?;
    let vendor = about!(driver, clGetDeviceInfo(device)).number(CL_DEVICE_VENDOR_ID);
    let refused = known.iter().filter(|it| has_no_arguments(it) && vendor == Some(NVIDIA));
    let before = String::from_iter(refused.map(define));
    of_copy(
        driver,
        build,
        SourceEdit { before, options: " -cl-kernel-arg-info", ..SourceEdit::default() },
    )
}

fn of_copy(driver: Driver, build: &Build, edit: SourceEdit) -> Option<Vec<Declaration>> {
    let edits = vec![edit; build.units.len()];
    private_copy::ask(driver, build, &edits, |program| listed(driver, program))
}

fn has_no_arguments(kernel: &Declaration) -> bool {
    kernel.count == Some(0)
}

fn listed(driver: Driver, program: usize) -> Option<Vec<Declaration>> {
    let kernels = private_copy::kernels(driver, program)?;
    Some(
        kernels
            .iter()
            .map(|kernel| {
                argument_info::kernel(driver, kernel.address, argument_info::HAS_ARGUMENT_INFO)
            })
            .collect(),
    )
}
