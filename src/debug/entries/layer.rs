//! The mode as an OpenCL layer, which the crate in `layer/` makes of it.

use crate::debug::checks::{Substitute, SUBSTITUTE};
use crate::debug::reports;

/// From now on, `substitute` is asked about each extension function that the program looks up, and
/// the exit says how many calls were watched.
pub fn become_layer(substitute: Substitute) {
    _ = SUBSTITUTE.set(substitute);
    reports::hide_own_library();
    crate::debug::checks::answer_for_this_process();
}

/// Does now what the exit would.
pub fn end_layer() {
    super::process::end();
}
