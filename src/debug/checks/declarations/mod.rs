//! How a kernel is declared. What the driver does not tell comes from a private copy of its program.

mod argument_info;
mod complete_types;
mod private_copy;
mod program_kernels;
mod type_probes;

use super::callback_threads;
use crate::debug::call::Call;
use crate::debug::driver::Driver;
use crate::debug::record::{
    Answer, Argument, Build, Declaration, Kernel, Object, Postponed, TypeInfo,
};
use crate::debug::system::{lock, worker};
use alloc::{string::String, sync::Arc, vec::Vec};

static UNKNOWN: Declaration =
    Declaration { name: String::new(), count: None, arguments: Vec::new(), is_withheld: false };

/// Asks once for each kernel, which is live. In a callback, the arguments may be missing for now.
pub(super) fn of<'a>(call: &Call<'_>, kernel: &'a Object) -> &'a Declaration {
    let Some(state) = kernel.kernel() else { return &UNKNOWN };
    let from_driver = match state.from_driver.get() {
        Some(from_driver) => from_driver,
        None => {
            let from_driver =
                argument_info::kernel(call.driver, kernel.address, kernel.inherited.version);
            state.from_driver.get_or_init(|| from_driver)
        }
    };
    if !from_driver.is_withheld {
        return from_driver;
    }
    let from_copy = state.from_copy.get().or_else(|| from_copy(call, state, from_driver));
    from_copy.unwrap_or(from_driver)
}

fn from_copy<'a>(
    call: &Call<'_>,
    kernel: &'a Kernel,
    from_driver: &Declaration,
) -> Option<&'a Declaration> {
    let build = lock(&kernel.build).clone()?;
    let all = answer(call, &build, &build.kernels, program_kernels::kernels)?;
    let same = all.iter().find(|it| it.name == from_driver.name && it.count == from_driver.count);
    Some(kernel.from_copy.get_or_init(|| same.unwrap_or(from_driver).clone()))
}

/// What an argument of the live `kernel` is or points to. This may build a copy.
pub(super) fn type_info<'a>(
    call: &Call<'_>,
    kernel: &Object,
    argument: &'a Argument,
) -> Option<&'a TypeInfo> {
    if let Some(known) = argument.type_info.get() {
        return known.as_ref();
    }
    let build = lock(&kernel.kernel()?.build).clone()?;
    answer(call, &build, &build.kernels, program_kernels::kernels)?;
    let type_infos = answer(call, &build, &build.type_infos, type_probes::type_infos)?;
    let type_info = type_infos.get(&(of(call, kernel).name.clone(), argument.element().into()));
    argument.type_info.get_or_init(|| type_info.cloned()).as_ref()
}

/// Has `ask` give the answer, once. A callback neither asks nor waits for that.
fn answer<'a, T: Default + Send + 'static>(
    call: &Call<'_>,
    build: &Arc<Build>,
    answer: &'a Answer<T>,
    ask: fn(Driver, &Build) -> Option<T>,
) -> Option<&'a T> {
    if answer.get().is_some() || callback_threads::may_be_in_one(call) || worker::is_loader_locked()
    {
        return answer.get();
    }
    answer.get_or_ask(|| {
        let (driver, build) = (call.driver, build.clone());
        worker::run(move || ask(driver, &build).unwrap_or_default()).ok_or(Postponed)
    })
}
