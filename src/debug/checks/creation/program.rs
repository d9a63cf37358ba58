//! The state of a new program.

use crate::debug::call::Call;
use crate::debug::driver::about;
use crate::debug::functions::{Action, P};
use crate::debug::record::{BuildState, Program, Source};
use crate::debug::system::word::read;
use crate::headers::CL_CONTEXT_DEVICES;
use alloc::vec::Vec;
use core::{ffi::CStr, slice};
use std::sync::Mutex;

/// For a call that takes a source, or links.
pub(super) fn new(call: &Call<'_>) -> Program {
    let devices =
        |context| about!(call.driver, clGetContextInfo(context)).list::<usize>(CL_CONTEXT_DEVICES);
    let source = matches!(call.function.action, Action::TakesSource).then(|| source(call));
    Program {
        context: call.object(P::context).cloned(),
        devices: call.size(P::context).and_then(devices).unwrap_or_default(),
        build_state: Mutex::new(BuildState { source: source.flatten(), ..BuildState::default() }),
    }
}

fn source(call: &Call<'_>) -> Option<Source> {
    let (strings, lengths, mut text) = (call.word(P::strings)?, call.word(P::lengths)?, Vec::new());
    for index in 0..call.size(P::count)? {
        // SAFETY: the driver has just taken these texts, each with its length or else a zero.
        text.extend_from_slice(unsafe {
            let start = read::<usize>(strings, index).filter(|&start| start != 0)?;
            match read(lengths, index) {
                None | Some(0) => CStr::from_ptr(start as _).to_bytes(),
                Some(length) => slice::from_raw_parts(start as _, length),
            }
        });
    }
    while text.last() == Some(&0) {
        text.pop();
    }
    // Some drivers stop at a zero, and others skip it.
    (!text.contains(&0)).then(|| text.into())
}
