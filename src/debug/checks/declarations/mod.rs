//! How a kernel is declared. What the driver does not tell comes from a private copy of its program.

mod copy;
mod names;
mod probes;
mod told;

use super::callbacks;
use crate::debug::call::Call;
use crate::debug::driver::Driver;
use crate::debug::record::{
    Answer, Argument, Declaration, Kernel, Object, Postponed, Recipe, Shape,
};
use crate::debug::system::{lock, worker};
use alloc::{string::String, sync::Arc, vec::Vec};

static UNKNOWN: Declaration =
    Declaration { name: String::new(), count: None, arguments: Vec::new(), is_withheld: false };

/// Asks once for each kernel, which is live. In a callback, the arguments may be missing for now.
pub(super) fn of<'a>(call: &Call<'_>, kernel: &'a Object) -> &'a Declaration {
    let Some(state) = kernel.kernel() else { return &UNKNOWN };
    let told = match state.told.get() {
        Some(told) => told,
        None => {
            let told = told::kernel(call.driver, kernel.address, kernel.origin.version);
            state.told.get_or_init(|| told)
        }
    };
    if !told.is_withheld {
        return told;
    }
    let copied = state.copied.get().or_else(|| copied(call, state, told));
    copied.unwrap_or(told)
}

fn copied<'a>(call: &Call<'_>, kernel: &'a Kernel, told: &Declaration) -> Option<&'a Declaration> {
    let recipe = lock(&kernel.recipe).clone()?;
    let all = answer(call, &recipe, &recipe.kernels, names::kernels)?;
    let same = all.iter().find(|it| it.name == told.name && it.count == told.count);
    Some(kernel.copied.get_or_init(|| same.unwrap_or(told).clone()))
}

/// What an argument of the live `kernel` is or points to. This may build a copy.
pub(super) fn shape<'a>(
    call: &Call<'_>,
    kernel: &Object,
    argument: &'a Argument,
) -> Option<&'a Shape> {
    if let Some(known) = argument.shape.get() {
        return known.as_ref();
    }
    let recipe = lock(&kernel.kernel()?.recipe).clone()?;
    answer(call, &recipe, &recipe.kernels, names::kernels)?;
    let shapes = answer(call, &recipe, &recipe.shapes, probes::shapes)?;
    let shape = shapes.get(&(of(call, kernel).name.clone(), argument.element().into()));
    argument.shape.get_or_init(|| shape.cloned()).as_ref()
}

/// Has `ask` give the answer, once. A callback neither asks nor waits for that.
fn answer<'a, T: Default + Send + 'static>(
    call: &Call<'_>,
    recipe: &Arc<Recipe>,
    answer: &'a Answer<T>,
    ask: fn(Driver, &Recipe) -> Option<T>,
) -> Option<&'a T> {
    if answer.get().is_some() || callbacks::may_be_in_one(call) || worker::is_loader_locked() {
        return answer.get();
    }
    answer.get_or_ask(|| {
        let (driver, recipe) = (call.driver, recipe.clone());
        worker::run(move || ask(driver, &recipe).unwrap_or_default()).ok_or(Postponed)
    })
}
