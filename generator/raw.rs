//! Prints the raw form: types, constants, and the lists that the macros in `src/` expand.

use super::docs::{functions, groups, origins, reference};
use super::index::Source;
use super::rewrite::{Definition, Value};
use super::{error::Result, missing, model::Model, naming::table_name, records};

/// Returns each file's name and text.
pub fn files(model: &Model) -> Result<[(&'static str, String); 7]> {
    Ok([
        ("types.rs", types(model)?),
        ("constants.rs", constants(model)?),
        ("errors.rs", errors(model)),
        ("functions.rs", core_functions(model)?),
        ("extensions.rs", extension_tables(model)?),
        ("dispatch.rs", dispatch_entries(model)?),
        ("reference.rs", reference::print(model)?),
    ])
}

fn types(model @ Model { bindings, .. }: &Model) -> Result<String> {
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
        let (docs, members) = (origins::item(name, model)?, groups::members(name, model));
        text += &format!("{docs}\n{members}{item}\n");
    }
    Ok(text)
}

fn constants(model: &Model) -> Result<String> {
    let (mut text, purposes) = (String::new(), groups::Purposes::new(model)?);
    for (name, value @ Value { ty, .. }) in &model.bindings.constants {
        let literal = literal(value, model.macros.get(name).map_or("", |it| &it.definition.body));
        let (docs, purpose) = (origins::item(name, model)?, purposes.of(name, ty)?);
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

fn errors(Model { bindings, macros, .. }: &Model) -> String {
    let (mut text, mut seen) = (String::from("error_codes! {\n"), Vec::new());
    for (name, value) in &bindings.constants {
        let is_error = macros.get(name).is_some_and(|constant| constant.is_error_code());
        // Two extensions share some codes. The first name, which is Khronos's own, stands for both.
        if is_error && !seen.contains(&&value.literal) {
            seen.push(&value.literal);
            text += &format!("    {name}\n");
        }
    }
    text + "}\n"
}

fn core_functions(model @ Model { index, bindings, .. }: &Model) -> Result<String> {
    let mut text = String::from("core_functions! {\n");
    for (name, signature) in &bindings.functions {
        let origin = index.origin(name)?;
        if let Source::Core(_) = origin.source {
            let docs = functions::raw(name, &signature.parameters, model)?.replace('\n', "\n    ");
            let kind = missing::kind(name, signature, model)?;
            text += &format!("    {docs}\n    [{kind}] fn {name}{signature};\n");
        }
    }
    Ok(text + "}\n")
}

fn extension_tables(model @ Model { index, bindings, .. }: &Model) -> Result<String> {
    let mut tables: Vec<(&Source, &str, Vec<String>)> = Vec::new();
    for (name, signature) in &bindings.functions {
        let origin = index.origin(name)?;
        let Source::Extension { name: extension, .. } = &origin.source else { continue };
        let at = tables.iter().position(|table| table.1 == extension).unwrap_or_else(|| {
            tables.push((&origin.source, extension, Vec::new()));
            tables.len() - 1
        });
        let rows = &mut tables[at].2;
        let docs = functions::raw(name, &signature.parameters, model)?.replace('\n', "\n        ");
        let kind = missing::kind(name, signature, model)?;
        rows.push(format!(
            "        {docs}\n        {} [{kind}] fn {name}{signature};\n",
            rows.len()
        ));
    }
    let mut text = String::from("extension_tables! {\n");
    for (source, extension, rows) in tables {
        let (docs, name) = (origins::table(source), table_name(extension));
        text += &format!(
            "    {docs}\n    {name} {extension:?} {} {{\n{}    }}\n",
            rows.len(),
            rows.concat()
        );
    }
    Ok(text + "}\n")
}

/// The names in a dispatch table, in order, for `layer/`.
fn dispatch_entries(model: &Model) -> Result<String> {
    let Some(Definition::Struct(members)) = model.bindings.definition("cl_icd_dispatch") else {
        return Err("the headers have no struct cl_icd_dispatch".into());
    };
    let names = members.iter().map(|member| format!("    c{:?},\n", member.name));
    Ok(format!("[\n{}]\n", String::from_iter(names)))
}
