//! A Python script's place.

mod interpreter;
mod owners;

use interpreter::Interpreter;
use libopencl_sys::debug::__private::host::Frame;
use owners::Owner;
use std::sync::{Arc, OnceLock};
use std::{env, path::Path};

/// A recursion is cut off here.
const DEPTH: usize = 128;

/// The script's frames on this thread, innermost first. `None` if it runs no Python.
pub fn frames() -> Option<Arc<[Frame]>> {
    static INTERPRETER: OnceLock<Option<Interpreter>> = OnceLock::new();
    let interpreter = INTERPRETER.get_or_init(Interpreter::find).as_ref()?;
    let current = env::current_dir().unwrap_or_default();
    let of = |owner: Owner| {
        // SAFETY: the frames are used at once, while this thread is still in its OpenCL call.
        let stack = unsafe { interpreter.stack() };
        let frames =
            stack.filter(|it| owners::of(&it.file()) == owner).take(DEPTH).map(|it| Frame {
                function: it.function().into(),
                file: Some(from_folder(&it.file(), &current)),
                line: it.line(),
                offset: 0,
                is_users: owner != Owner::Package,
            });
        Some(Arc::<[Frame]>::from_iter(frames)).filter(|frames| !frames.is_empty())
    };
    // The whole program may be an installed package.
    [Owner::User, Owner::Snippet, Owner::Package].into_iter().find_map(of)
}

/// As in other places, a file below the current folder is named from there.
fn from_folder(file: &str, folder: &Path) -> String {
    let below = Path::new(file).strip_prefix(folder).ok().filter(|_| folder.parent().is_some());
    below.and_then(Path::to_str).unwrap_or(file).into()
}
