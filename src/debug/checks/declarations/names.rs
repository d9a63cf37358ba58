//! The declarations of all the kernels of a program.

use super::copy::{self, Change};
use super::told;
use crate::debug::driver::Driver;
use crate::debug::record::{Declaration, Recipe};
use alloc::{format, string::String, vec, vec::Vec};

/// A name that no program has.
const UNUSED: &str = "libopencl_unused";

/// From the program itself if it tells them, and else from a copy.
pub(super) fn kernels(driver: Driver, recipe: &Recipe) -> Option<Vec<Declaration>> {
    let program = recipe.program.upgrade().filter(|program| program.is_live());
    match program.and_then(|program| listed(driver, program.address)) {
        Some(own) if own.iter().all(|kernel| !kernel.is_withheld) => Some(own),
        Some(own) => copied(driver, recipe, &own),
        // Once the program is released, only a plain copy can say which kernels have no arguments.
        None => copied(driver, recipe, &[]).or_else(|| {
            let plain = of_copy(driver, recipe, Change::default())?;
            plain.iter().any(has_no_arguments).then(|| copied(driver, recipe, &plain))?
        }),
    }
}

/// NVIDIA refuses the option if a kernel has no arguments, so a macro gives each such kernel one.
fn copied(driver: Driver, recipe: &Recipe, known: &[Declaration]) -> Option<Vec<Declaration>> {
    let define =
        |Declaration { name, .. }: &_| format!("#define {name}({UNUSED}) {name}(int {UNUSED}_)\n");
    let before = String::from_iter(known.iter().filter(|it| has_no_arguments(it)).map(define));
    of_copy(driver, recipe, Change { before, options: " -cl-kernel-arg-info", ..Change::default() })
}

fn of_copy(driver: Driver, recipe: &Recipe, change: Change) -> Option<Vec<Declaration>> {
    let changes = vec![change; recipe.units.len()];
    copy::ask(driver, recipe, &changes, |program| listed(driver, program))
}

fn has_no_arguments(kernel: &Declaration) -> bool {
    kernel.count == Some(0)
}

fn listed(driver: Driver, program: usize) -> Option<Vec<Declaration>> {
    let kernels = copy::kernels(driver, program)?;
    Some(kernels.iter().map(|kernel| told::kernel(driver, kernel.address, told::TELLS)).collect())
}
