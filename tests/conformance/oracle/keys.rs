//! Writes a typed query for each key with a known answer.
//!
//! The headers do not say what a key answers, so the types here are the generator's own. C gives
//! only each key's value, and the size of the type that the table names. That shows that the crate
//! follows the table, not that the table is right: only a driver's answer shows that, in
//! `tests/matrix/checked/keys.rs`.

use super::calls::functions;
use super::checked::{receiver, Form, Types};
use super::parse::Item;

const ANSWERS: &str = include_str!("../../../generator/query-answers.tsv");

/// Each key, its function, and its answer's type in C.
fn rows() -> impl Iterator<Item = [&'static str; 3]> {
    let lines = ANSWERS.lines().filter(|line| line.starts_with("CL_") && !line.ends_with('?'));
    lines.map(|line| Vec::from_iter(line.split('\t')).try_into().unwrap())
}

/// C that gives each row's key, and the size of its answer or, for a list, of one element.
pub fn facts() -> String {
    let row =
        |[key, _, answer]: [&str; 3]| format!("{{{key}, sizeof({})}},\n", answer.replace("[]", ""));
    format!(
        "static const size_t keys[][2] = {{\n{}}};\n\
         size_t c_key(size_t row) {{ return keys[row][0]; }}\n\
         size_t c_size(size_t row) {{ return keys[row][1]; }}\n",
        rows().map(row).collect::<String>()
    )
}

pub fn table(items: &[Item]) -> String {
    let call = |(row, [key, name, answer]): (usize, [&str; 3])| {
        let (function, _, table) = functions(items).find(|(it, ..)| it.name == name).expect(name);
        let mut form = Form::new(function, key, Types::First);
        let position = form.find("param_name").unwrap();
        form.take(position);
        form.statements += &format!("given({position}, c_key({row}) as u32); ");
        let (i, size) = (position + 1, format!("c_size({row})"));
        let outcome = match (answer, answer.strip_suffix("[]")) {
            _ if key == "CL_PROGRAM_BINARY_SIZES" => format!("binary_sizes({i}, c_key({row}), "),
            ("cl_bool", _) => format!("truth({i}, {size}, "),
            ("char[]", _) => format!("string({i}, "),
            ("char*[]", _) => format!("string_list({i}, "),
            ("cl_uchar[][]", _) => format!("binary_list({i}, c_key({row}), "),
            (_, Some(element)) => format!("elements::<{}>({i}, {size}, ", rust(element)),
            (_, None) => format!("fixed::<{}>({i}, {size}, ", rust(answer)),
        };
        let object = form.arguments.join(", ");
        form.row(&outcome, &format!("{}info::<{{ {key} as u32 }}>(({object}))", receiver(&table)))
    };
    format!("&[\n{}]\n", rows().enumerate().map(call).collect::<String>())
}

fn rust(ty: &str) -> String {
    match (ty, ty.split_once('[')) {
        (_, Some((element, length))) => format!("[{}; {length}", rust(element)),
        ("size_t", _) => "usize".into(),
        ("void", _) => "c_void".into(),
        _ => ty.strip_suffix('*').map_or(ty.into(), |target| format!("*mut {}", rust(target))),
    }
}
