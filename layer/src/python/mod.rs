//! A Python script's place.

mod interpreter;
mod owners;

use interpreter::Interpreter;
use libopencl_sys::debug::__private::host::Frame;
use owners::Owner;
use std::sync::{Arc, OnceLock};

/// A recursion is cut off here.
const DEPTH: usize = 128;

/// The script's frames on this thread, innermost first. `None` if it runs no Python.
pub fn frames() -> Option<Arc<[Frame]>> {
    static INTERPRETER: OnceLock<Option<Interpreter>> = OnceLock::new();
    let interpreter = INTERPRETER.get_or_init(Interpreter::find).as_ref()?;
    let of = |owner: Owner| {
        // SAFETY: the frames are used at once, while this thread is still in its OpenCL call.
        let stack = unsafe { interpreter.stack() };
        let frames =
            stack.filter(|it| owners::of(&it.file()) == owner).take(DEPTH).map(|it| Frame {
                function: it.function().into(),
                file: Some(it.file().into()),
                line: it.line(),
                offset: 0,
                is_users: owner != Owner::Package,
            });
        Some(Arc::<[Frame]>::from_iter(frames)).filter(|frames| !frames.is_empty())
    };
    // The whole program may be an installed package.
    [Owner::User, Owner::Snippet, Owner::Package].into_iter().find_map(of)
}
