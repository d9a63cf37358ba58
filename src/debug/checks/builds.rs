//! Notes how each program is built, so that the mode can build a copy of it.

use crate::debug::call::{self, Call, Outcome};
use crate::debug::functions::{Action, Role, P};
use crate::debug::record::{Answer, Build, BuildState, Object, TranslationUnit};
use crate::debug::system::{includes, lock, word::read};
use alloc::{sync::Arc, vec::Vec};
use core::ffi::CStr;

pub(super) enum BuildCall {
    /// Or compiles.
    Builds(Arc<Object>),
    Links,
    Releases(Arc<Object>),
}

impl BuildCall {
    pub(super) fn select(call: &Call<'_>) -> Option<Self> {
        match call.function.action {
            Action::Builds | Action::Compiles => call.object(P::program).cloned().map(Self::Builds),
            Action::Links => Some(Self::Links),
            Action::Other => {
                let handle = call.handles.first()?;
                let has_build =
                    handle.object.program().is_some() || handle.object.kernel().is_some();
                let releases = has_build && matches!(handle.role, Role::Released(_));
                releases.then(|| Self::Releases(handle.object.clone()))
            }
            _ => None,
        }
    }

    /// A build's callback may make kernels.
    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        if let Self::Builds(program) = self {
            note(call, program, unit(call, program).map(|unit| [unit].into()));
        }
    }

    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &Outcome) {
        match (self, &outcome.made) {
            // Some of its devices may have the new build, and others an earlier one.
            (Self::Builds(program), _) if outcome.status.is_err() => note(call, program, None),
            (Self::Links, Some(program)) if outcome.status.is_ok() => {
                note(call, program, linked_units(call))
            }
            (Self::Releases(object), _) if !object.is_live() => {
                if let Some(program) = object.program() {
                    *lock(&program.build_state) = BuildState::default();
                }
                if let Some(kernel) = object.kernel() {
                    *lock(&kernel.build) = None;
                }
            }
            _ => {}
        }
    }
}

fn note(call: &Call<'_>, object: &Arc<Object>, units: Option<Vec<TranslationUnit>>) {
    let Some(program) = object.program() else { return };
    let (list, count) = (call.word(P::device_list), call.word(P::num_devices));
    let mut devices = Vec::from_iter(call::list(list.unwrap_or(0), count.unwrap_or(0)));
    if devices.is_empty() {
        devices.clone_from(&program.devices);
    }
    let mut build_state = lock(&program.build_state);
    let others =
        Vec::from_iter(build_state.built_for.iter().filter(|it| !devices.contains(it)).copied());
    let earlier = build_state.build.take();
    let holds_for_all = |units: &Vec<TranslationUnit>| {
        others.is_empty() || earlier.is_some_and(|it| it.units == *units)
    };
    devices.extend(&others);
    build_state.built_for.clone_from(&devices);
    build_state.build = units.filter(holds_for_all).map(|units| {
        Arc::new(Build {
            program: Arc::downgrade(object),
            context: program.context.clone(),
            devices,
            units,
            is_linked: !matches!(call.function.action, Action::Builds),
            kernels: Answer::default(),
            type_infos: Answer::default(),
        })
    });
}

fn unit(call: &Call<'_>, program: &Object) -> Option<TranslationUnit> {
    let source = program.program()?.source()?;
    let options = text(call.word(P::options)?).unwrap_or_default().to_bytes().into();
    let mut headers = Vec::new();
    for (index, header) in call.objects(P::input_headers).enumerate() {
        // SAFETY: the program passes a name for each header, or null.
        let name: usize = unsafe { read(call.word(P::header_include_names)?, index) }?;
        headers.push((text(name as u64)?.into(), header.program()?.source()?));
    }
    let is_whole = headers.len() == call.size(P::num_input_headers).unwrap_or(0);
    let unit = is_whole.then_some(TranslationUnit { source, options, headers, files: 0 })?;
    Some(TranslationUnit {
        files: includes::checksum(&includes::read(unit.texts(), &unit.options)?),
        ..unit
    })
}

/// A library counts as the units that it was linked from. No option of a link changes a type.
fn linked_units(call: &Call<'_>) -> Option<Vec<TranslationUnit>> {
    let recipes = call.objects(P::input_programs).map(|input| input.program()?.build());
    let recipes: Vec<_> = recipes.collect::<Option<_>>()?;
    let is_whole = recipes.len() == call.size(P::num_input_programs)?;
    is_whole.then(|| recipes.iter().flat_map(|build| build.units.clone()).collect())
}

/// A text that the program passes in this call.
fn text<'a>(address: u64) -> Option<&'a CStr> {
    // SAFETY: it ends in a zero, or is null.
    unsafe { read::<u8>(address, 0).map(|_| CStr::from_ptr(address as usize as _)) }
}
