//! Shared libraries that stand in for OpenCL.

use crate::{cache, root, succeeds, write, Case};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where the linker finds `file`.
pub fn find_library(file: &str) -> Option<PathBuf> {
    let answer = succeeds(Command::new("cc").arg(format!("-print-file-name={file}")));
    Some(PathBuf::from(answer.trim())).filter(|path| path.is_absolute())
}

/// The system's ICD loader.
pub fn system_library() -> PathBuf {
    find_library("libOpenCL.so.1").expect("no ICD loader: run scripts/test")
}

impl Case {
    /// Runs the test with Khronos's ICD loader, which Windows has, in place of the system's.
    pub fn with_khronos_loader(self) -> Self {
        let folder = cache().join("khronos-loader");
        let installed = folder.join("libOpenCL.so.1").exists();
        self.prepare(move |command, _| _ = command.env("LD_LIBRARY_PATH", &folder))
            .needs("Khronos's ICD loader, which scripts/test --all installs with pip", installed)
    }
}

/// Without the pinned headers, the C compiler would quietly take the system's.
pub fn has_headers() -> bool {
    root().join("khronos-headers/CL/cl.h").exists()
}

pub const NO_HEADERS: &str = "The pinned OpenCL headers are missing: run scripts/setup.";

/// Compiles C into the shared library `output`, with the pinned headers at hand.
pub fn shared_library(source: &str, output: PathBuf) -> PathBuf {
    shared_library_with(&[], source, output)
}

/// As [`shared_library`], with more flags for the compiler.
pub fn shared_library_with(flags: &[&str], source: &str, output: PathBuf) -> PathBuf {
    assert!(has_headers() || !source.contains("<CL/"), "{NO_HEADERS}");
    let source = write(output.with_extension("c"), source);
    let mut command = Command::new("cc");
    command
        .args(["-shared", "-fPIC", "-O2", "-g", "-Wall", "-Werror", "-I"])
        .arg(root().join("khronos-headers"));
    command.arg(format!("-Wl,-soname,{}", output.file_name().unwrap().display()));
    succeeds(command.args(flags).arg(source).arg("-o").arg(&output));
    output
}

/// The OpenCL functions that `file` imports or exports, each with the version that ICD loaders tag
/// it with, as in `("clFinish", "1.0")`.
pub fn opencl_symbols(file: &Path) -> Vec<(String, String)> {
    let listing = succeeds(Command::new("nm").arg("--dynamic").arg(file));
    let symbols = listing.split_whitespace().filter_map(|symbol| symbol.split_once("@OPENCL_"));
    symbols.map(|(name, version)| (name.trim_end_matches('@').into(), version.into())).collect()
}

/// Builds `folder/libOpenCL.so.1`, with no symlink. It exports only what OpenCL 1.2 had, and passes
/// each call on to the system's ICD loader.
pub fn library_of_1_2(folder: &Path) -> PathBuf {
    let real = system_library();
    // No function has more than 14 arguments, and all are integers or pointers.
    let arguments = Vec::from_iter((0..14).map(|i| format!("a{i}"))).join(", ");
    let parameters = arguments.replace('a', "long a");
    let mut source = String::from("#include <dlfcn.h>\n");
    for (name, _) in opencl_symbols(&real).iter().filter(|(_, version)| version.as_str() <= "1.2") {
        source += &format!(
            "long {name}({parameters}) {{\n\
             long (*real)({parameters}) = dlsym(dlopen({real:?}, RTLD_NOW | RTLD_DEEPBIND), {name:?});\n\
             return real({arguments});\n}}\n"
        );
    }
    shared_library(&source, folder.join("libOpenCL.so.1"))
}
