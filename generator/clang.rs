//! Runs bindgen.

use super::constants::{Constant, STRING};
use super::error::{unclassified, Result};
use super::index::Macro;
use bindgen::callbacks::{ItemInfo, ParseCallbacks};
use std::panic;
use std::path::Path;

/// One fixed target and no system header, so that the output is the same on every machine.
/// aarch64 has no SIMD members in the vector unions, and `_WIN32` brings in the Direct3D parts.
const ARGUMENTS: [&str; 5] = [
    "--target=aarch64-unknown-linux-gnu",
    "-nostdinc",
    "-D_WIN32",
    "-DCL_API_CALL=",
    "-DCL_CALLBACK=",
];

/// bindgen drops or mistypes many macros, so clang evaluates each as a variable with this prefix.
const PREFIX: &str = "RS_";

/// Matches the vector types, which are in `src/headers/vector.rs`.
const VECTORS: &str = "cl_(u?(char|short|int|long)|half|float|double)(2|3|4|8|16)(__bindgen.*)?";

#[derive(Debug)]
struct StripPrefix;

impl ParseCallbacks for StripPrefix {
    fn item_name(&self, item: ItemInfo<'_>) -> Option<String> {
        item.name.strip_prefix(PREFIX).map(String::from)
    }
}

/// Returns bindgen's output, unformatted.
pub fn generate(
    root: &Path,
    headers: &Path,
    vendors: &str,
    constants: &[Constant],
) -> Result<String> {
    require_libclang()?;
    let mut source = String::from(include_str!("../wrapper.h")) + vendors;
    source.extend(constants.iter().map(variable));
    let stubs = root.join("generator/include");
    println!("cargo:rerun-if-changed={}", stubs.display());
    let bindings = bindgen::builder()
        .header_contents("wrapper.h", &source)
        .clang_args(ARGUMENTS)
        .clang_args([&stubs, headers].map(|folder| format!("-I{}", folder.display())))
        .detect_include_paths(false)
        .allowlist_function(".*")
        .allowlist_type("_?cl.*|CL.*|pfn_.*")
        .allowlist_var(format!("{PREFIX}.*"))
        .blocklist_type(VECTORS)
        .parse_callbacks(Box::new(StripPrefix))
        .override_abi(bindgen::Abi::System, ".*")
        .prepend_enum_name(false)
        .generate_comments(false)
        .generate_cstr(true)
        .layout_tests(false)
        .use_core()
        .formatter(bindgen::Formatter::None)
        .generate()
        .map_err(|e| {
            let remedy =
                "follow clang's message. A header that they include goes in generator/include/";
            unclassified(&format!("the headers in {}: {e}", headers.display()), remedy)
        })?;
    Ok(bindings.to_string())
}

/// Declares a constant's variable, and asserts that an integer's type does not change its value.
fn variable(Constant { definition, ty }: &Constant) -> String {
    let Macro { name, body, place, .. } = definition;
    let declaration = format!("static const {ty} {PREFIX}{name} = {name};\n");
    if matches!(&**ty, STRING | "cl_float" | "cl_double") {
        return declaration;
    }
    // A shift into the sign of an `int` makes a bit pattern, not a negative number.
    let sign = if body.contains("<<") {
        "1".into()
    } else {
        format!("(({ty})({name}) < 0) == (({name}) < 0)")
    };
    let message = format!(
        "{name} ({place}) does not fit {ty}: add its type to generator/tables/types-by-name.tsv"
    );
    format!("{declaration}_Static_assert(({ty})({name}) == ({name}) && {sign}, {message:?});\n")
}

/// bindgen panics when it finds no libclang. This makes an error of that.
fn require_libclang() -> Result<()> {
    println!("cargo:rerun-if-env-changed=LIBCLANG_PATH");
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let version = panic::catch_unwind(bindgen::clang_version);
    panic::set_hook(hook);
    version.map(drop).map_err(|cause| {
        format!(
            "feature `bindgen` needs libclang. Install it (Debian and Ubuntu: libclang-dev), or \
             set LIBCLANG_PATH to its folder, or turn the feature off to use the committed \
             bindings.\n{}",
            cause.downcast_ref::<String>().map_or("", String::as_str)
        )
    })
}
