//! What `opencl-watch` and its layer say to each other. The command carries its own layer, so both
//! are always of one version, and anything here may change.

#![warn(clippy::undocumented_unsafe_blocks, unsafe_op_in_unsafe_fn)]

// Each module imports only from those above it.
pub mod build_options;
mod report;

pub mod device;
pub mod includes;

pub mod launch;

mod counters;
mod settings;

pub mod channel;

pub use counters::Counters;
pub use report::{printable, Frame, Kind, Report};
pub use settings::{Aim, Settings};

/// Names the run's private folder.
pub const FOLDER_VARIABLE: &str = "OPENCL_WATCH_FOLDER";

/// For the command's build script, which builds the layer from the same sources as the command.
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
