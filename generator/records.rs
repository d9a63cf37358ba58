//! Prints a struct, with the traits that its fields allow.

use super::rewrite::{Bindings, Definition, Member};

/// The macros are in `src/headers/plain.rs`.
pub fn print(name: &str, members: &[Member], bindings: &Bindings) -> String {
    let fields =
        String::from_iter(members.iter().map(|m| format!("    pub {}: {},\n", m.name, m.ty)));
    // With `usize` at each of its widths. A struct that holds a pointer has none.
    let layouts = [4, 8].map(|word| numbers(members, word, bindings));
    let (derives, mut macros) = match members {
        [others @ .., last] if last.name == "name" && last.ty.starts_with("[c_char;") => {
            let others = Vec::from_iter(others.iter().map(|member| &*member.name)).join(", ");
            ("", format!("\nnamed!({name}: {others});"))
        }
        _ if layouts[0].is_some() => ("#[derive(Debug, PartialEq, Eq)]\n", String::new()),
        _ => ("#[derive(Debug)]\n", String::new()),
    };
    if layouts.iter().all(|widths| widths.as_deref().is_some_and(is_unpadded)) {
        let types = Vec::from_iter(members.iter().map(|member| &*member.ty)).join(", ");
        macros += &format!("\nunpadded!({name}: {types});");
    }
    format!("#[repr(C)]\n{derives}pub struct {name} {{\n{fields}}}\nplain_data!({name});{macros}")
}

/// The width of each integer in `members`, if they hold nothing else.
fn numbers(members: &[Member], word: usize, bindings: &Bindings) -> Option<Vec<usize>> {
    let widths = members.iter().map(|member| widths(&member.ty, word, bindings));
    Some(widths.collect::<Option<Vec<_>>>()?.concat())
}

fn widths(ty: &str, word: usize, bindings: &Bindings) -> Option<Vec<usize>> {
    if let Some((element, length)) = ty.strip_prefix('[').and_then(|array| array.rsplit_once("; "))
    {
        return Some(
            widths(element, word, bindings)?.repeat(length.strip_suffix(']')?.parse().ok()?),
        );
    }
    Some(vec![match (ty, bindings.definition(ty)) {
        (_, Some(Definition::Alias(ty))) => return widths(ty, word, bindings),
        (_, Some(Definition::Struct(members))) => return numbers(members, word, bindings),
        ("i8" | "u8" | "c_char", _) => 1,
        ("i16" | "u16", _) => 2,
        ("i32" | "u32" | "c_int" | "c_uint", _) => 4,
        ("i64" | "u64", _) => 8,
        ("isize" | "usize", _) => word,
        _ => return None,
    }])
}

/// Whether each integer is aligned right after the one before, also in an array of the struct.
fn is_unpadded(widths: &[usize]) -> bool {
    let aligned = |offset: usize, &width| (offset % width == 0).then_some(offset + width);
    widths.repeat(2).iter().try_fold(0, aligned).is_some()
}
