//! Finds and reads the headers that `wrapper.h` includes.

use super::error::Result;
use std::fs;
use std::path::{Path, PathBuf};

pub struct Headers {
    /// The folder that holds `CL/`.
    pub folder: PathBuf,
    pub files: Vec<Header>,
}

pub struct Header {
    pub name: &'static str,
    pub text: String,
    /// Whether it is from outside the Khronos headers.
    pub is_vendors: bool,
}

const REMEDY: &str = "Run scripts/setup in a checkout of libopencl-sys, or set OPENCL_HEADERS_DIR \
    to a folder that holds the CL/ of Khronos OpenCL-Headers v2026.05.29 or newer, or turn off \
    feature `bindgen` to use the committed bindings.";

pub fn read(root: &Path, other: Option<&Path>) -> Result<Headers> {
    let folder = root.join(other.unwrap_or("khronos-headers".as_ref()));
    let files = include_str!("../wrapper.h")
        .lines()
        .filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>'))
        .map(|name| read_one(&folder, name))
        .collect::<Result<_>>()?;
    Ok(Headers { folder, files })
}

fn read_one(folder: &Path, name: &'static str) -> Result<Header> {
    let path = folder.join(name);
    println!("cargo:rerun-if-changed={}", path.display());
    let text = fs::read_to_string(&path)
        .map_err(|e| format!("cannot read the OpenCL header {}: {e}.\n{REMEDY}", path.display()))?;
    // Older headers would drop names that programs and the hand-written code rely on.
    if name == "CL/cl_version.h" && !text.contains("CL_VERSION_3_1") {
        return Err(format!("{} is older than OpenCL 3.1.\n{REMEDY}", path.display()));
    }
    Ok(Header { name, text, is_vendors: false })
}
