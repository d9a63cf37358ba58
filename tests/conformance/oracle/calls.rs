//! Writes, for each function, a C stub, a Rust call of it, and an assertion of its Rust type.

use super::parse::{Declaration, Item, Shape};

/// Each function, its prototype, and its table unless it is a core function.
pub fn functions(items: &[Item]) -> impl Iterator<Item = (&Declaration, &str, Option<String>)> {
    items.iter().filter_map(|item| match &item.shape {
        Shape::Function { declaration, prototype, extension } => {
            Some((declaration, &**prototype, extension.as_deref().map(table_of)))
        }
        _ => None,
    })
}

/// The path of an extension's table.
pub fn table_of(extension: &str) -> String {
    let capitalized = |word: &str| word[..1].to_uppercase() + &word[1..];
    let words = extension.replace("APPLE", "apple");
    format!("ext::{}", words.split('_').skip(1).map(capitalized).collect::<String>())
}

/// Each stub defines a function that the headers declare, so C rejects another prototype.
pub fn stubs(items: &[Item]) -> String {
    let mut text =
        String::from("#include \"headers.h\"\n#include \"support.h\"\n#include <string.h>\n");
    let mut look_up = String::from("void *stub_address(const char *name) {\n");
    for (Declaration { name, parameters, result, .. }, prototype, _) in functions(items) {
        text += &format!("{prototype} {{ ENTER();");
        text.extend(parameters.iter().map(|parameter| format!(" NOTE({});", parameter.name)));
        text += &if result == "void" {
            " finish(); }\n".into()
        } else {
            format!(" RETURN({result}); }}\n")
        };
        look_up += &format!("if (!strcmp(name, {name:?})) return (void *){name};\n");
    }
    text + &look_up + "return NULL; }\n"
}

/// The arguments' types are inferred, so they are the crate's and not the oracle's.
pub fn table(items: &[Item]) -> String {
    let mut text = String::from("&[\n");
    for (Declaration { name, parameters, result, .. }, _, table) in functions(items) {
        let callee = match &table {
            Some(table) => {
                format!("{table}::load_with(Some(u32::MAX), probe.resolve).unwrap().{name}")
            }
            None => name.clone(),
        };
        let arguments = vec!["probe.argument()"; parameters.len()].join(", ");
        text += &format!(
            "Call {{ name: {name:?}, result: {result:?}, is_core: {}, run: |probe| unsafe {{ \
             let result = {callee}({arguments}); probe.note(&result) }} }},\n",
            table.is_none()
        );
    }
    text + "]\n"
}

/// Code that compiles only if each function, function type and field has the headers' type.
pub fn signatures(items: &[Item]) -> String {
    let mut text = String::new();
    for Item { name, shape } in items {
        match shape {
            Shape::Function { declaration, extension: None, .. } => {
                text += &format!("const _: fn() -> {} = || Some({name});\n", declaration.rust);
            }
            Shape::Function { declaration, extension: Some(extension), .. } => {
                let table = table_of(extension);
                let method = declaration.rust.replacen(
                    "extern \"system\" fn(",
                    &format!("fn(&{table}, "),
                    1,
                );
                text += &format!("const _: {method} = Some({table}::{name});\n");
            }
            Shape::FunctionType { rust } => text += &format!("const _: {name} = None as {rust};\n"),
            Shape::Struct { fields } => {
                for Declaration { name: field, rust, .. } in fields {
                    let field = if field == "type" { "type_" } else { field };
                    text += &format!("const _: fn({name}) -> {rust} = |record| record.{field};\n");
                }
            }
            Shape::MacroFunction | Shape::InlineFunction => {
                text += &format!("use libopencl_sys::{name} as _;\n")
            }
            _ => {}
        }
    }
    text
}
