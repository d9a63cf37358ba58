//! A kernel's arguments: their types, and the objects that they hold until the launch.

mod elements;
mod objects;
mod values;

use super::{declarations, use_after_release::released};
use crate::debug::call::{Call, Outcome};
use crate::debug::functions::{action::ArgumentValue, Action, Class, P};
use crate::debug::order::Certainty;
use crate::debug::record::{
    foreign_objects, Argument, ArgumentKind, BlindSpot, Object, TypeInfo, RECORD,
};
use crate::debug::reports::{self, Detail, Finding, Header, Kind};
use crate::debug::rust_types::Type;
use crate::debug::system::memory;
use alloc::{format, string::String, sync::Arc, vec::Vec};

pub(super) use elements::judge_elements;

/// A call that sets an argument of a live kernel.
pub(super) struct SetArgument {
    kernel: Arc<Object>,
    index: u32,
    /// The size of the value, unless it is a pointer.
    size: Option<usize>,
    /// The value's bits, if they could be a handle.
    bits: Option<usize>,
    /// The buffer, image, sampler or allocation that the value is.
    object: Option<Arc<Object>>,
    is_reported: bool,
}

/// An argument of a live kernel, whose declaration is known.
struct DeclaredArgument<'a> {
    call: &'a Call<'a>,
    kernel: &'a Object,
    index: u32,
    argument: &'a Argument,
}

/// Why a value does not suit its argument.
struct Mismatch {
    certainty: Certainty,
    /// Whether only the Rust type shows it.
    needs_rust: bool,
    /// What the value is, as in "an i32".
    value: String,
    advice: Vec<Detail>,
}

impl SetArgument {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        let Action::SetsArgument(given) = call.function.action else { return None };
        let (kernel, index) = (call.first(Class::Kernel)?, call.word(P::arg_index)? as u32);
        let (mut size, mut bits, mut object) = (None, None, None);
        match given {
            ArgumentValue::Value => {
                size = call.size(P::arg_size);
                if size == Some(size_of::<usize>()) {
                    bits = call.target(P::arg_value);
                    object = bits.and_then(|bits| {
                        handle(call, DeclaredArgument::new(call, kernel, index).as_ref(), bits)
                    });
                }
            }
            // A freed allocation's address may be the program's own memory by now.
            ArgumentValue::Pointer => {
                object =
                    RECORD.allocation_at(call.size(P::arg_value)?).filter(|it| !it.is_destroyed());
            }
            ArgumentValue::Unknown => {}
        }
        Some(Self { kernel: kernel.clone(), index, size, bits, object, is_reported: false })
    }

    /// Unless the value is a pointer, or the declaration is not known.
    fn declared<'a>(&'a self, call: &'a Call<'a>) -> Option<DeclaredArgument<'a>> {
        self.size?;
        DeclaredArgument::new(call, &self.kernel, self.index)
    }

    pub(super) fn judge_arguments(&mut self, call: &Call<'_>) {
        if let Some(object) = self.object.as_ref().filter(|object| object.is_destroyed()) {
            return call.report_as(Kind::Released, foreign_objects::certainty(), || {
                let position = declarations::of(call, &self.kernel).position(self.index);
                released(call.name(), &format!("{position} is"), object, None)
            });
        }
        let Some(declared) = self.declared(call) else {
            if self.size.is_some() && declarations::of(call, &self.kernel).is_withheld {
                BlindSpot::UnknownTypes.count();
            }
            return;
        };
        let mismatch = match &self.object {
            Some(object) => objects::wrong_class(&declared, object)
                .or_else(|| objects::wrong_access(&declared, object)),
            None if self.is_foreign(&declared) => None,
            None => values::wrong_kind(&declared, self.bits).or_else(|| {
                values::is_easily_missed(&declared)
                    .then(|| values::wrong_size(&declared, self.size?, self.bits))?
            }),
        };
        if let Some(mismatch) = mismatch {
            declared.report(mismatch);
            self.is_reported = true;
        }
    }

    /// Whether the value is a memory object that the mode did not see made. Each object of a driver
    /// starts with the address of its dispatch table.
    fn is_foreign(&self, declared: &DeclaredArgument<'_>) -> bool {
        let table = |at: usize| memory::copy(&[at..at.checked_add(size_of::<usize>())?; 1]);
        let bits = self
            .bits
            .filter(|&it| it != 0 && self.object.is_none() && declared.argument.takes_memory());
        bits.and_then(table).is_some_and(|it| Some(it) == table(self.kernel.address))
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        let Some(kernel) = self.kernel.kernel().filter(|_| outcome.status.is_ok()) else { return };
        if let (None, Some(bits)) = (&self.object, self.bits) {
            if self.declared(call).is_some_and(|it| self.is_foreign(&it)) {
                foreign_objects::meet(Class::MemoryObject, bits);
            }
        }
        // A released object has had its report.
        let object = self.object.clone().filter(|object| !object.is_destroyed());
        kernel.set(self.index, object, || call.place().clone());
    }

    pub(super) fn judge_outcome(&self, call: &Call<'_>, outcome: &Outcome) {
        let is_open = outcome.status.is_ok() && !self.is_reported;
        let Some(declared) = self.declared(call).filter(|_| is_open) else { return };
        let mismatch = match &self.object {
            Some(object) => objects::read_only_for_a_writer(&declared, object),
            // Most drivers refuse a wrong size. On the others, the kernel gets a part of the value.
            None => self
                .size
                .and_then(|size| values::wrong_size(&declared, size, self.bits))
                .or_else(|| values::subnormal(&declared)),
        };
        if let Some(mismatch) = mismatch {
            declared.report(mismatch);
        }
    }
}

/// The object that a value is. A number may happen to be an object's address.
fn handle(
    call: &Call<'_>,
    declared: Option<&DeclaredArgument<'_>>,
    bits: usize,
) -> Option<Arc<Object>> {
    let memory = RECORD.find(Class::MemoryObject, bits);
    let sampler = RECORD.find(Class::Sampler, bits);
    let live = memory.iter().chain(&sampler).find(|object| object.is_live()).cloned();
    if memory.is_none() && sampler.is_none() {
        return None;
    }
    // A released object of another class says nothing, since its address may be in use again.
    match declared.map(DeclaredArgument::kind) {
        Some(ArgumentKind::Buffer | ArgumentKind::Image | ArgumentKind::Pipe) => live.or(memory),
        Some(ArgumentKind::Sampler) => live.or(sampler),
        None if call.data().and_then(Type::numbers).is_none() => live.or(memory).or(sampler),
        _ => None,
    }
}

impl<'a> DeclaredArgument<'a> {
    fn new(call: &'a Call<'a>, kernel: &'a Object, index: u32) -> Option<Self> {
        let argument = declarations::of(call, kernel).argument(index)?;
        Some(Self { call, kernel, index, argument })
    }

    /// For a type of the program's own, the first such question costs a build.
    fn type_info(&self) -> Option<&'a TypeInfo> {
        declarations::type_info(self.call, self.kernel, self.argument)
    }

    /// Also through a typedef.
    fn kind(&self) -> ArgumentKind {
        match self.argument.kind {
            ArgumentKind::Value if self.type_info().is_some_and(TypeInfo::is_sampler) => {
                ArgumentKind::Sampler
            }
            kind => kind,
        }
    }

    /// What a typedef of a built-in type stands for.
    fn meaning(&self) -> Option<String> {
        let (name, type_info) = (self.argument.element(), self.argument.type_info.get()?.as_ref()?);
        let built_in = type_info.built_in.as_ref().filter(|&built_in| built_in != name)?;
        Some(format!("`{name}` is `{built_in}`"))
    }

    fn report(&self, Mismatch { certainty, needs_rust, value, advice }: Mismatch) {
        // A replay has no kernel among its arguments.
        let kernel = Some(declarations::of(self.call, self.kernel).name.clone());
        reports::report(
            Header { needs_rust, kernel, ..self.call.header(Kind::Argument, certainty) },
            || {
                let position = declarations::of(self.call, self.kernel).position(self.index);
                let (name, quoted) = (self.call.name(), self.argument.quoted());
                Finding::from(format!("{name}: {position} is {quoted}, but the value is {value}"))
                    .with(self.meaning())
                    .with(advice)
            },
        );
    }
}

impl Mismatch {
    fn sure(value: String) -> Self {
        Self { certainty: Certainty::Sure, needs_rust: false, value, advice: Vec::new() }
    }

    fn likely(value: String) -> Self {
        Self { certainty: Certainty::Likely, ..Self::sure(value) }
    }

    fn with(mut self, advice: impl IntoIterator<Item = impl Into<Detail>>) -> Self {
        self.advice.extend(advice.into_iter().map(Into::into));
        self
    }
}
