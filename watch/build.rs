//! Builds the two libraries that the command carries: the layer, and on Linux the shim. Stable Cargo
//! cannot depend on a library's file, so the layer gets a Cargo of its own.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(from_cargo("OUT_DIR"));
    let layer = variable("OPENCL_WATCH_PREBUILT_LAYER").unwrap_or_else(|| build_layer(&out));
    println!("cargo:rustc-env=LAYER={}", layer.display());
    println!("cargo:rustc-env=LAYER_NAME={}", layer_name());
    if from_cargo("CARGO_CFG_TARGET_OS") == "linux" {
        build_shim(&out);
    }
}

fn layer_name() -> &'static str {
    match from_cargo("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => "opencl_debug_layer.dll",
        _ => "libopencl_debug_layer.so",
    }
}

fn build_layer(out: &Path) -> PathBuf {
    let own = PathBuf::from(from_cargo("CARGO_MANIFEST_DIR"));
    // A checkout on Windows may lack the links through which a package gets its copy.
    let (manifest, sources, lock) = match own.join("Cargo.toml.orig").exists() {
        true => ("layer/manifest.toml", "layer/src", "Cargo.lock"),
        false => ("../layer/Cargo.toml", "../layer/src", "../Cargo.lock"),
    };
    let (manifest, sources) = (own.join(manifest), own.join(sources));
    let [binding, protocol] = [libopencl_sys::__SOURCE_FOLDER, protocol::SOURCE_FOLDER];
    let inputs = [binding, protocol].map(|folder| Path::new(folder).join("src"));
    for input in inputs.iter().chain([&manifest, &sources]) {
        println!("cargo:rerun-if-changed={}", input.display());
    }

    let library = format!("[lib]\npath = {:?}", sources.join("lib.rs"));
    let package = fs::read_to_string(manifest).unwrap().replacen("[lib]", &library, 1);
    let workspace = format!(
        r#"
        [workspace]
        resolver = "3"
        package = {{ edition = "2021", license = "Apache-2.0" }}

        [workspace.dependencies]
        libopencl-sys = {{ path = {binding:?}, default-features = false }}
        protocol = {{ package = "opencl-watch-protocol", path = {protocol:?} }}

        [profile.dev]
        debug = false
        package = {{ backtrace.opt-level = 2, gimli.opt-level = 2, miniz_oxide.opt-level = 2 }}
        "#
    );
    let project = out.join("layer");
    fs::create_dir_all(&project).unwrap();
    fs::write(project.join("Cargo.toml"), package + &workspace).unwrap();
    // Cargo keeps the versions that it finds there, and adds what is missing.
    fs::write(project.join("Cargo.lock"), fs::read(own.join(lock)).unwrap_or_default()).unwrap();

    let builds = variable("OPENCL_WATCH_LAYER_TARGET_DIR").unwrap_or(project.join("target"));
    let (target, profile) = (from_cargo("TARGET"), from_cargo("PROFILE"));
    let mut cargo = Command::new(from_cargo("CARGO"));
    cargo.args(["build", "--target", &target, "--manifest-path"]).arg(project.join("Cargo.toml"));
    cargo.args((profile == "release").then_some("--release"));
    // The outer Cargo has locked its own folders.
    cargo.env("CARGO_TARGET_DIR", &builds).env("CARGO_BUILD_BUILD_DIR", &builds);
    // Clippy sets this.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    assert!(cargo.status().unwrap().success(), "cannot build the layer");

    let layer = out.join(layer_name());
    fs::copy(builds.join(target).join(profile).join(layer_name()), &layer).unwrap();
    layer
}

/// It is in C, since rustc cannot give a library the versions that programs ask of an ICD loader.
fn build_shim(out: &Path) {
    println!("cargo:rerun-if-changed=shim");
    let table = Path::new(libopencl_sys::__SOURCE_FOLDER).join("src/generated/dispatch.rs");
    let table = fs::read_to_string(table).unwrap();
    let names = Vec::from_iter(table.split('"').skip(1).step_by(2));
    let entries = String::from_iter(names.iter().map(|name| format!("ENTRY({name})\n")));
    fs::write(out.join("entries.h"), entries).unwrap();
    println!("cargo:rustc-env=SHIM_ENTRIES={}", names.join(" "));

    let mut compiler = cc::Build::new().opt_level(2).debug(false).get_compiler().to_command();
    compiler.args(["-shared", "shim/shim.c", "-Wl,--version-script=shim/versions.map"]);
    compiler.args(["-Wl,-soname,libOpenCL.so.1,-z,nodelete", "-ldl", "-pthread", "-I"]).arg(out);
    let status = compiler.arg("-o").arg(out.join("shim.so")).status();
    assert!(status.unwrap().success(), "cannot build the shim");
}

/// A variable that the user sets.
fn variable(name: &str) -> Option<PathBuf> {
    println!("cargo:rerun-if-env-changed={name}");
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn from_cargo(name: &str) -> String {
    env::var(name).expect("Cargo sets this variable")
}
