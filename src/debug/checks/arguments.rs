//! A kernel's arguments: their types, and the objects that they hold until the launch.

use super::{declarations, lifetimes::released, Check};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{action::Given, Action, Class, P};
use crate::debug::record::{Argument, Object, Value, RECORD};
use crate::debug::reports::{with_article, Kind};
use crate::debug::{rust::Type, system::lock};
use alloc::{format, string::String, sync::Arc};

/// A call that sets an argument of a live kernel.
pub(super) struct Setting {
    kernel: Arc<Object>,
    index: u32,
    /// The value's bits, if they could be a handle.
    bits: Option<usize>,
    /// The buffer, image, sampler or allocation that the value is.
    object: Option<Arc<Object>>,
    is_accused: bool,
}

impl Check for Setting {
    fn validate(call: &Call<'_>) -> Option<Self> {
        let Action::SetsArgument(given) = call.function.action else { return None };
        let (kernel, index) = (call.first(Class::Kernel)?.clone(), call.word(P::arg_index)? as u32);
        let mut setting = Self { kernel, index, bits: None, object: None, is_accused: false };
        match given {
            Given::Value if call.size(P::arg_size)? == size_of::<usize>() => {
                setting.bits = call.target(P::arg_value);
                setting.object = setting.handle(call);
            }
            // A freed allocation's address may be the program's own memory by now.
            Given::Pointer => {
                setting.object =
                    RECORD.allocation_at(call.size(P::arg_value)?).filter(|it| !it.is_gone());
            }
            _ => {}
        }
        match &setting.object {
            Some(object) if object.is_gone() => call.report(Kind::Released, || {
                let position = declarations::of(call, &setting.kernel).position(index);
                released(call.name(), &format!("{position} is"), object, None)
            }),
            _ => setting.is_accused = setting.report_if(call, Self::wrong_kind),
        }
        Some(setting)
    }

    fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
        if outcome.status.is_err() {
            return;
        }
        if !self.is_accused {
            self.report_if(call, Self::wrong_size);
            if let Some(memory) = self.object.as_ref().and_then(|object| object.memory()) {
                // Its values have served, and it may now be used for others.
                *lock(&memory.storage.elements) = None;
            }
        }
        // A released object has had its report.
        let object = self.object.filter(|object| !object.is_gone());
        if let Some(kernel) = self.kernel.kernel() {
            kernel.set(self.index, Value { object });
        }
    }
}

/// Says what the value is, if it does not suit the argument.
type Mistake = fn(&Setting, &Call<'_>, Type, &Argument) -> Option<String>;

impl Setting {
    fn handle(&self, call: &Call<'_>) -> Option<Arc<Object>> {
        let bits = self.bits?;
        let found = RECORD.find(Class::MemoryObject, bits);
        let found = found.or_else(|| RECORD.find(Class::Sampler, bits))?;
        // A number may happen to be an object's address.
        let is_meant = match declarations::of(call, &self.kernel).argument(self.index) {
            Some(argument) => argument.takes_memory() || argument.type_name == "sampler_t",
            None => call.data().and_then(Type::numbers).is_none(),
        };
        is_meant.then_some(found)
    }

    /// Only the checked form has a Rust type to judge.
    fn report_if(&self, call: &Call<'_>, mistake: Mistake) -> bool {
        let Some(rust) = call.data() else { return false };
        let declaration = declarations::of(call, &self.kernel);
        let Some(argument) = declaration.argument(self.index) else { return false };
        let Some(value) = mistake(self, call, rust, argument) else { return false };
        call.report(Kind::Argument, || {
            let (name, position) = (call.name(), declaration.position(self.index));
            format!("{name}: {position} is {}, but the value is {value}", argument.quoted()).into()
        });
        true
    }

    fn wrong_kind(&self, _: &Call<'_>, rust: Type, argument: &Argument) -> Option<String> {
        let value = || with_article(&rust.short());
        if let Some(buffer) = &self.object {
            let element = argument.numbers.filter(|_| argument.is_pointer)?;
            let held = (*lock(&buffer.memory()?.storage.elements))?;
            let is_wrong = element.is_float && element.width == 4 && held.is_of_f64();
            return is_wrong.then(|| "a buffer of f64 values".into());
        }
        if argument.takes_memory() && rust.is_pointer_to_numbers() && self.bits != Some(0) {
            return Some(format!("{}, and no buffer", value()));
        }
        let given = rust.numbers()?;
        if argument.takes_memory() {
            let is_null = self.bits == Some(0) && !given.is_float;
            return (!is_null).then(|| format!("{}, and no buffer", value()));
        }
        let wanted = argument.numbers.filter(|_| !argument.is_pointer)?;
        // `cl_half` is an integer to Rust.
        let is_half = wanted.width == 2 && given.width == 2;
        (wanted.is_float != given.is_float && !is_half).then(value)
    }

    /// Some drivers take a value of any size, and the kernel then gets a part of it.
    fn wrong_size(&self, call: &Call<'_>, rust: Type, argument: &Argument) -> Option<String> {
        let (wanted, size) = (argument.numbers?, call.size(P::arg_size)?);
        let is_right = argument.is_pointer
            || size == wanted.lanes * wanted.width
            || size == wanted.lanes.next_power_of_two() * wanted.width
            || rust.numbers().is_none();
        (!is_right).then(|| format!("{} of {size} bytes", with_article(&rust.short())))
    }
}
