//! The environment's variables. Each is read once.

use std::{env::var_os, sync::LazyLock};

pub(crate) static TRACES: LazyLock<bool> = LazyLock::new(|| is_one("OPENCL_TRACE"));

pub(crate) static IS_STRICT: LazyLock<bool> = LazyLock::new(|| is_one("OPENCL_STRICT"));

pub(crate) static WANTS_STACK: LazyLock<bool> = LazyLock::new(|| {
    var_os("RUST_BACKTRACE").is_some_and(|value| value != "0" && !value.is_empty())
});

fn is_one(name: &str) -> bool {
    var_os(name).is_some_and(|value| value == "1")
}
