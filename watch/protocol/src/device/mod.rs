//! The checks on the device, as far as the layer and the command share them. The layer reports what
//! it finds while the process lives, and the command what is left in the log after that.

// Each module imports only from those above it.
mod gaps;
mod records;

pub mod log;

mod arguments;
pub mod reports;

pub use gaps::Gap;
pub use records::*;
