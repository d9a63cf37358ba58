//! Prints the generated files: types, constants, and the lists that the macros in `src/` expand.

use super::constants::Constant;
use super::index::{Index, Source};
use super::rewrite::{Bindings, Definition, Signature, Value};
use super::{docs, records, unclassified, Result};

/// The functions that had no `properties` before revision 0.9.5 of `cl_khr_command_buffer`.
/// `src/ext/revision.rs` has their adapter.
const ADAPTED: [&str; 10] = [
    "clCommandBarrierWithWaitListKHR",
    "clCommandCopyBufferKHR",
    "clCommandCopyBufferRectKHR",
    "clCommandCopyBufferToImageKHR",
    "clCommandCopyImageKHR",
    "clCommandCopyImageToBufferKHR",
    "clCommandFillBufferKHR",
    "clCommandFillImageKHR",
    "clCommandSVMMemcpyKHR",
    "clCommandSVMMemFillKHR",
];

/// Returns each file's name and text.
pub fn files(
    index: &Index,
    constants: &[Constant<'_>],
    bindings: &Bindings,
) -> Result<[(&'static str, String); 6]> {
    Ok([
        ("types.rs", types(index, bindings)?),
        ("constants.rs", values(index, constants, bindings)?),
        ("errors.rs", errors(constants, bindings)),
        ("functions.rs", core_functions(index, bindings)?),
        ("extensions.rs", tables(index, bindings)?),
        ("reference.rs", docs::reference::print(index, bindings)?),
    ])
}

fn types(index: &Index, bindings: &Bindings) -> Result<String> {
    let mut text = String::new();
    let is_struct = |name| matches!(bindings.definition(name), Some(Definition::Struct(_)));
    for (name, definition) in &bindings.types {
        // C has `typedef struct _x {…} x`. Here `x` is the struct, so that messages and docs show
        // the name that people write, and `_x` is the alias.
        let item = match definition {
            Definition::Alias(tag) if is_struct(tag) && tag[1..] == *name => {
                format!("pub type {tag} = {name};")
            }
            Definition::Alias(ty) => format!("pub type {name} = {ty};"),
            Definition::Opaque if name.starts_with("_cl_") => {
                format!("#[repr(C)] pub struct {name}(Opaque);\nimpl Handle for *mut {name} {{}}")
            }
            Definition::Opaque => format!("#[repr(C)] pub struct {name}(Opaque);"),
            Definition::Struct(members) => {
                records::print(name.strip_prefix('_').unwrap_or(name), members, bindings)
            }
        };
        let (docs, members) = (docs::item(index, name)?, docs::groups::members(name, bindings));
        text += &format!("{docs}\n{members}{item}\n");
    }
    Ok(text)
}

fn values(index: &Index, constants: &[Constant<'_>], bindings: &Bindings) -> Result<String> {
    for Constant { definition, .. } in constants {
        if !bindings.constants.iter().any(|(name, _)| *name == definition.name) {
            let what =
                format!("{} ({}), which clang cannot evaluate", definition.name, definition.place);
            return Err(unclassified(&what, "write it by hand and name it in generator/skip.rs"));
        }
    }
    let mut text = String::new();
    for (name, value) in &bindings.constants {
        let constant = constants.iter().find(|c| c.definition.name == *name);
        let literal = literal(value, constant.map_or("", |c| &c.definition.body));
        let (docs, ty) = (docs::item(index, name)?, &value.ty);
        let purpose = docs::groups::purpose(name, ty, constant, bindings);
        text += &format!("{docs} {purpose}\npub const {name}: {ty} = {literal};\n");
    }
    Ok(text)
}

/// Prints a value in the base that suits its C definition `body`.
fn literal(Value { ty, literal }: &Value, body: &str) -> String {
    let is_bits = ["0x", "<<", "|", "CL_MAKE_VERSION"].iter().any(|mark| body.contains(mark));
    match (ty.as_str(), literal.parse::<u64>(), literal.parse::<f64>()) {
        ("cl_float" | "cl_double", _, Ok(float)) if !float.is_finite() => {
            format!("{ty}::{literal}")
        }
        ("cl_float", _, Ok(float)) => format!("{:?}", float as f32),
        ("cl_double", _, Ok(float)) => format!("{float:?}"),
        (_, Ok(integer), _) if is_bits => format!("{integer:#X}"),
        _ => literal.clone(),
    }
}

fn errors(constants: &[Constant<'_>], bindings: &Bindings) -> String {
    let (mut text, mut seen) = (String::from("error_codes! {\n"), Vec::new());
    for (name, value) in &bindings.constants {
        let is_error = constants.iter().any(|c| c.definition.name == *name && c.is_error_code());
        // Two extensions share some codes. The first name, which is Khronos's own, stands for both.
        if is_error && !seen.contains(&&value.literal) {
            seen.push(&value.literal);
            text += &format!("    {name}\n");
        }
    }
    text + "}\n"
}

fn core_functions(index: &Index, bindings: &Bindings) -> Result<String> {
    let mut text = String::from("core_functions! {\n");
    for (name, signature) in &bindings.functions {
        let origin = index.origin(name)?;
        if let Source::Core(_) = origin.source {
            let (docs, kind) = (docs::function(origin, name), kind(name, signature, bindings)?);
            text += &format!("    {docs}\n    [{kind}] fn {name}{signature};\n");
        }
    }
    Ok(text + "}\n")
}

fn tables(index: &Index, bindings: &Bindings) -> Result<String> {
    let mut tables: Vec<(&Source, &str, Vec<String>)> = Vec::new();
    for (name, signature) in &bindings.functions {
        let origin = index.origin(name)?;
        let Source::Extension { name: extension, .. } = &origin.source else { continue };
        let at = tables.iter().position(|table| table.1 == extension).unwrap_or_else(|| {
            tables.push((&origin.source, extension, Vec::new()));
            tables.len() - 1
        });
        let rows = &mut tables[at].2;
        let (docs, kind) = (docs::function(origin, name), kind(name, signature, bindings)?);
        rows.push(format!(
            "        {docs}\n        {} [{kind}] fn {name}{signature};\n",
            rows.len()
        ));
    }
    let mut text = String::from("extension_tables! {\n");
    for (source, extension, rows) in tables {
        let (docs, name) = (docs::table(source), table_name(extension));
        text += &format!(
            "    {docs}\n    {name} {extension:?} {} {{\n{}    }}\n",
            rows.len(),
            rows.concat()
        );
    }
    Ok(text + "}\n")
}

/// How a function reports failure. `src/calls/missing.rs` answers for each kind.
fn kind(name: &str, signature: &Signature, bindings: &Bindings) -> Result<&'static str> {
    let parameters: Vec<_> = signature.parameters.iter().map(|p| p.name.as_str()).collect();
    let is_pointer = |ty: &str| {
        ty.starts_with("*mut")
            || matches!(bindings.definition(ty), Some(Definition::Alias(t)) if t.starts_with("*mut"))
    };
    Ok(match (signature.result.as_deref(), &parameters[..]) {
        (None, _) => "void",
        (Some("cl_int"), _) if name == "clGetPlatformIDs" => "platforms num_platforms",
        (Some("cl_int"), _) if ADAPTED.contains(&name) => "adapted",
        (Some("cl_int"), _) => "status",
        (Some(ty), [.., "errcode_ret"]) if is_pointer(ty) => "object errcode_ret",
        (Some(ty), _) if is_pointer(ty) => "pointer",
        (Some(ty), _) => {
            let remedy =
                "say in generator/emit.rs and src/calls/missing.rs what it answers when missing";
            return Err(unclassified(&format!("{name}, which returns {ty}"), remedy));
        }
    })
}

/// `cl_khr_d3d10_sharing` gives `KhrD3d10Sharing`, and `cl_APPLE_SetMemObjectDestructor` gives
/// `AppleSetMemObjectDestructor`.
pub fn table_name(extension: &str) -> String {
    let mut name = String::new();
    for word in extension.split('_').skip(1) {
        let is_mixed = word.contains(|c: char| c.is_ascii_lowercase());
        let word = if is_mixed { word.to_owned() } else { word.to_ascii_lowercase() };
        name.extend(
            word.chars().take(1).map(|c| c.to_ascii_uppercase()).chain(word.chars().skip(1)),
        );
    }
    name
}
