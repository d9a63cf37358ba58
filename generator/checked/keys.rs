//! Prints the keys that have a known answer, under the function that takes them.

use super::Function;
use crate::generator::rewrite::Bindings;
use crate::generator::{answers, look_up, unclassified, Result};

/// Keys whose answer is read through another type, which is in `src/checked/irregular.rs`.
const IRREGULAR: &[(&str, &str)] = &[
    ("CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "Widened"),
    ("CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR", "LanguageVersion"),
    ("CL_PROGRAM_BINARIES", "Binaries"),
    ("CL_PROGRAM_BINARY_SIZES", "BinarySizes"),
    ("CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE", "WidenedSize"),
    ("CL_QUEUE_DEVICE_DEFAULT", "WidenedQueue"),
];

pub fn print(functions: &[Function<'_>], bindings: &Bindings) -> Result<String> {
    let (mut text, mut seen) = (String::new(), Vec::new());
    for Function { form, table, .. } in functions {
        let mut rows = String::new();
        for (key, value) in &bindings.constants {
            let Some(row) = answers::of(key).filter(|row| row.function == form.name) else {
                continue;
            };
            let (Some(answer), Ok(number)) = (row.rust_type(), value.literal.parse::<u32>()) else {
                continue;
            };
            // A key that moved into the core has two names, and the first stands for both.
            match seen.iter().find(|(place, _)| *place == (table, number)) {
                None => seen.push(((table, number), form.name)),
                Some((_, function)) if *function == form.name => continue,
                Some((_, function)) => {
                    let what = format!("{key}, whose value is also a key of {function}");
                    return Err(unclassified(
                        &what,
                        "make its answer `?` in generator/query-answers.tsv",
                    ));
                }
            }
            let wire = look_up(IRREGULAR, key).or((answer == "Vec<String>").then_some("Names"));
            let wire = wire.map(|wire| format!(" as {wire}")).unwrap_or_default();
            rows += &format!("    {key} = {number:#X} => {answer}{wire};\n");
        }
        if !rows.is_empty() {
            let object = form.parameters().into_iter().take_while(|p| p.name != "param_name");
            let object = object.map(|p| format!("{}: {}", p.name, p.ty.replace('&', "&'a ")));
            let table = table.as_ref().map(|table| format!(" of {table}")).unwrap_or_default();
            let object = Vec::from_iter(object).join(", ");
            text += &format!("keys! {{\n    fn {}({object}){table};\n{rows}}}\n", form.name);
        }
    }
    Ok(text)
}
