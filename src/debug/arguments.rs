//! A kernel's arguments: their types, and the objects that they hold until the launch.

use super::function::{ALLOCATION, KERNEL, MEMORY, SAMPLER};
use super::objects::{self, Argument, Object};
use super::report::{report, Kind};
use super::types::{self, Rust};
use super::{call::Call, declaration, lifetimes::report_released, look_ups, text::with_article};
use alloc::{format, string::String, sync::Arc, vec::Vec};

/// A call that sets an argument of a live kernel.
pub(super) struct Setting<'a> {
    call: &'a Call<'a>,
    kernel: &'a Arc<Object>,
    index: u32,
    /// The value's bits, if they could be a handle.
    bits: Option<usize>,
    /// The buffer, image, sampler or allocation that the value is.
    object: Option<Arc<Object>>,
}

impl<'a> Setting<'a> {
    pub(super) fn of(call: &'a Call<'a>) -> Option<Self> {
        let (kernel, index) = (call.first(KERNEL)?, call.word("arg_index")? as u32);
        let has_a_handles_size = call.size("arg_size") == Some(size_of::<usize>());
        let bits = has_a_handles_size.then(|| call.target("arg_value")).flatten();
        let found =
            bits.and_then(|it| objects::find(MEMORY, it).or_else(|| objects::find(SAMPLER, it)));
        // A number may happen to be an object's address.
        let object = found.filter(|_| match declaration::of(kernel).argument(index) {
            Some(argument) => argument.takes_memory() || argument.type_name == "sampler_t",
            None => Rust::new(call.data).numbers().is_none(),
        });
        // A freed allocation's address may be the program's own memory by now.
        let pointer = call.size("arg_value").filter(|_| call.word("arg_size").is_none());
        let allocation = || objects::find(ALLOCATION, pointer?).filter(|it| it.is_live());
        Some(Self { call, kernel, index, bits, object: object.or_else(allocation) })
    }

    /// Before the driver's call, which may crash.
    pub(super) fn check(&self) {
        if let Some(object) = self.object.as_ref().filter(|object| !object.is_live()) {
            let position = declaration::of(self.kernel).position(self.index);
            return report_released(self.call, &format!("{position} is"), object);
        }
        self.report_if(|argument| self.wrong_kind(argument));
    }

    /// After the driver has accepted the value.
    pub(super) fn note(self) {
        self.report_if(|argument| {
            self.wrong_size(argument).filter(|_| self.wrong_kind(argument).is_none())
        });
        let declaration = self.kernel.state().declaration.clone();
        let is_double = |it: &Argument| it.type_name.starts_with("double");
        if let Some(buffer) = self.object.as_ref().filter(|_| {
            declaration.is_some_and(|it| it.argument(self.index).is_some_and(is_double))
        }) {
            // Its values have served, and it may now be used for others.
            buffer.state().holds_f64 = false;
        }
        // A released object has had its report.
        let object = self.object.filter(|object| object.is_live());
        let _earlier = self.kernel.state().arguments.insert(self.index, object);
    }

    /// Only the checked form has a Rust type to judge.
    fn report_if(&self, mistake: impl Fn(&Argument) -> Option<String>) {
        let Some(declaration) = (!self.call.data.is_empty()).then(|| declaration::of(self.kernel))
        else {
            return;
        };
        let Some(argument) = declaration.argument(self.index) else { return };
        if let Some(value) = mistake(argument) {
            let (name, position) = (self.call.name, declaration.position(self.index));
            let headline =
                format!("{name}: {position} is {}, but the value is {value}", argument.quoted());
            report(Kind::Argument, name, &headline, Vec::new());
        }
    }

    fn wrong_kind(&self, argument: &Argument) -> Option<String> {
        let rust = Rust::new(self.call.data);
        let value = || with_article(&rust.short());
        if let Some(buffer) = &self.object {
            let element = types::of_kernel(argument.type_name.strip_suffix('*')?)?;
            let is_wrong = element.is_float && element.width == 4 && buffer.state().holds_f64;
            return is_wrong.then(|| "a buffer of f64 values".into());
        }
        if rust.is_pointer_to_numbers() && argument.takes_memory() && self.bits != Some(0) {
            return Some(format!("{}, and no buffer", value()));
        }
        let given = rust.numbers()?;
        if argument.takes_memory() {
            let is_null = self.bits == Some(0) && !given.is_float;
            return (!is_null).then(|| format!("{}, and no buffer", value()));
        }
        let wanted = types::of_kernel(&argument.type_name)?;
        // `cl_half` is an integer to Rust.
        let is_half = wanted.width == 2 && given.width == 2;
        (wanted.is_float != given.is_float && !is_half).then(value)
    }

    /// Some drivers take a value of any size, and the kernel then gets a part of it.
    fn wrong_size(&self, argument: &Argument) -> Option<String> {
        let (rust, size) = (Rust::new(self.call.data), self.call.size("arg_size")?);
        let (wanted, _) = (types::of_kernel(&argument.type_name)?, rust.numbers()?);
        let lanes = [wanted.lanes, wanted.lanes.next_power_of_two()];
        let is_wrong = lanes.into_iter().all(|lanes| size != lanes * wanted.width);
        is_wrong.then(|| format!("{} of {size} bytes", with_article(&rust.short())))
    }
}

/// A kernel does not retain its arguments, so one may have been released since it was set.
pub(super) fn check_launch(call: &Call<'_>) {
    let Some(kernel) = call.first(KERNEL).filter(|_| !look_ups::may_hide(KERNEL)) else { return };
    let dead = |(&index, object): (&u32, &Option<Arc<Object>>)| {
        Some((index, object.as_ref().filter(|object| !object.is_live())?.clone()))
    };
    let dead = Vec::from_iter(kernel.state().arguments.iter().filter_map(dead));
    // A pointer is right again once another allocation has its address.
    let is_renewed = |it: &Object| {
        it.class == ALLOCATION
            && objects::find(ALLOCATION, it.address).is_none_or(|now| now.is_live())
    };
    for (index, object) in dead.into_iter().filter(|(_, object)| !is_renewed(object)) {
        report_released(call, &format!("{} is", declaration::of(kernel).position(index)), &object);
    }
}

/// After a command that may have changed a buffer's values.
pub(super) fn note_write(call: &Call<'_>) {
    if let Some(buffer) = call.object("buffer").or(call.object("dst_buffer")) {
        buffer.state().holds_f64 &= Rust::new(call.data).is_of_f64();
    }
}
