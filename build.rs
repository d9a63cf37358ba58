//! Tells Cargo how to link OpenCL and, with feature `bindgen`, generates the bindings.

#[cfg(feature = "bindgen")]
mod generator;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    println!("cargo:rerun-if-changed=build.rs");
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("libopencl-sys: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), String> {
    #[cfg(feature = "bindgen")]
    generator::run(
        from_cargo("CARGO_MANIFEST_DIR").as_ref(),
        variable("OPENCL_HEADERS_DIR").as_deref().map(Path::new),
        from_cargo("OUT_DIR").as_ref(),
    )?;
    if cfg!(feature = "dynamic") {
        return Ok(());
    }
    link(&from_cargo("CARGO_CFG_TARGET_OS"))
}

/// `os` is the target's. `cfg!(target_os)` would be the host's.
fn link(os: &str) -> Result<(), String> {
    // src/calls/linked.rs imports straight from OpenCL.dll, so there is no file to find.
    if os == "windows" {
        return Ok(());
    }
    // The linker would take the shared library, and the program would crash at its start. Without
    // it, only a program that calls OpenCL fails to link, and `cargo check` still works.
    if os == "linux" && is_static() {
        let cause = "OpenCL cannot be linked into a static program, so its functions will be \
            undefined. Build with -C target-feature=-crt-static.";
        println!("cargo:warning={cause}");
        // Cargo hides the warning of a crate from a registry, but a failed link shows its folders.
        println!("cargo:rustc-link-search=native={cause}");
        return Ok(());
    }
    // The versioned name comes with every driver; the plain one only with a development package.
    let (default, files): (&str, &[&str]) = match os {
        "macos" => ("framework=OpenCL", &["libOpenCL.dylib"]),
        "android" => ("dylib=OpenCL", &["libOpenCL.so"]),
        _ => ("dylib:+verbatim=libOpenCL.so.1", &["libOpenCL.so.1", "libOpenCL.so"]),
    };
    if let Some(folder) = variable("OPENCL_LIB_DIR").map(PathBuf::from) {
        // A relative path would mean another folder to the linker than to this script.
        if folder.is_absolute() && link_from(&folder, files) {
            return Ok(());
        }
        return Err(format!(
            "OPENCL_LIB_DIR is {folder:?}. Set it to the absolute path of a folder that holds \
             one of {files:?}, or unset it to use the system's library."
        ));
    }
    #[cfg(feature = "pkg-config")]
    if os != "macos" {
        let mut config = pkg_config::Config::new();
        let found = config.cargo_metadata(false).print_system_libs(false).probe("OpenCL");
        let folders = found.map(|library| library.link_paths).unwrap_or_default();
        if folders.iter().any(|folder| link_from(folder, files)) {
            return Ok(());
        }
    }
    println!("cargo:rustc-link-lib={default}");
    Ok(())
}

/// Whether programs get their own copy of the C library.
fn is_static() -> bool {
    if from_cargo("CARGO_CFG_TARGET_ENV") != "musl" {
        let features = env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default();
        return features.split(',').any(|feature| feature == "crt-static");
    }
    // Cargo's list leaves the feature out where it is the target's default, as on most of musl's.
    let flags = from_cargo("CARGO_ENCODED_RUSTFLAGS");
    let mut rustc = Command::new(from_cargo("RUSTC"));
    rustc.args(["--print=cfg", "--target", &from_cargo("TARGET")]);
    rustc.args(flags.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.output().is_ok_and(|cfg| String::from_utf8_lossy(&cfg.stdout).contains("\"crt-static\""))
}

/// Links the first of `files` that is in `folder`, and says whether there was one.
fn link_from(folder: &Path, files: &[&str]) -> bool {
    for file in files {
        if folder.join(file).exists() {
            println!("cargo:rustc-link-search=native={}", folder.display());
            // Apple's linker takes no verbatim names.
            match file.ends_with(".dylib") {
                true => println!("cargo:rustc-link-lib=dylib=OpenCL"),
                false => println!("cargo:rustc-link-lib=dylib:+verbatim={file}"),
            }
            return true;
        }
    }
    false
}

/// A variable that the user sets. An empty one counts as unset.
fn variable(name: &str) -> Option<OsString> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty())
}

fn from_cargo(name: &str) -> String {
    env::var(name).expect("Cargo sets this variable")
}
