//! A launch's sizes and arguments, in words.

use super::{Argument, MemoryKind, Range};

#[derive(Clone, Copy)]
enum Class {
    Signed,
    Unsigned,
    Float,
}

const SCALARS: [(&str, usize, Class); 11] = [
    ("char", 1, Class::Signed),
    ("uchar", 1, Class::Unsigned),
    ("short", 2, Class::Signed),
    ("ushort", 2, Class::Unsigned),
    ("int", 4, Class::Signed),
    ("uint", 4, Class::Unsigned),
    ("long", 8, Class::Signed),
    ("ulong", 8, Class::Unsigned),
    ("half", 2, Class::Float),
    ("float", 4, Class::Float),
    ("double", 8, Class::Float),
];

/// The size and the class of the built-in type in a declaration such as `global float4* out`.
fn element(declaration: &str) -> Option<(usize, Class)> {
    let (with_type, _name) = declaration.rsplit_once(' ')?;
    let type_name = with_type.rsplit(' ').next()?;
    let type_name = type_name.strip_suffix('*').unwrap_or(type_name);
    let scalar = type_name.trim_end_matches(|it: char| it.is_ascii_digit());
    let &(_, size, class) = SCALARS.iter().find(|(name, ..)| *name == scalar)?;
    let width = match &type_name[scalar.len()..] {
        "" => 1,
        "2" => 2,
        "3" | "4" => 4,
        "8" => 8,
        "16" => 16,
        _ => return None,
    };
    Some((size * width, class)).filter(|_| width == 1 || with_type.ends_with('*'))
}

pub fn element_size(declaration: &str) -> Option<usize> {
    element(declaration).map(|(size, _)| size)
}

pub fn noun(kind: MemoryKind) -> &'static str {
    match kind {
        MemoryKind::Buffer => "buffer",
        MemoryKind::SubBuffer => "sub-buffer",
        MemoryKind::Image => "image",
        MemoryKind::Pipe => "pipe",
        MemoryKind::Svm => "SVM allocation",
        MemoryKind::Usm => "USM allocation",
    }
}

pub fn bytes(count: usize) -> String {
    format!("{count} {}", if count == 1 { "byte" } else { "bytes" })
}

pub fn value(argument: Argument, declaration: Option<&str>) -> String {
    match argument {
        Argument::Unknown => "not known".into(),
        Argument::Null => "null".into(),
        Argument::Local(size) => format!("{} of local memory", bytes(size)),
        Argument::Sampler => "a sampler".into(),
        Argument::Memory { kind, size, .. } => {
            let article =
                if matches!(kind, MemoryKind::Image | MemoryKind::Svm) { "an" } else { "a" };
            format!("{article} {} of {}", noun(kind), bytes(size))
        }
        Argument::Value { size: size @ 1..=8, start } => {
            let unused = 64 - 8 * size;
            match declaration.and_then(element).filter(|&(declared, _)| declared == size) {
                Some((_, Class::Signed)) => ((start as i64) << unused >> unused).to_string(),
                Some((_, Class::Unsigned)) => start.to_string(),
                Some((4, Class::Float)) => format!("{:?}", f32::from_bits(start as u32)),
                Some((8, Class::Float)) => format!("{:?}", f64::from_bits(start)),
                _ => format!("{start:#x}"),
            }
        }
        Argument::Value { size, .. } => format!("a value of {}", bytes(size)),
    }
}

pub fn sizes(range: &Range) -> String {
    let list = |sizes: &[usize; 3], between| {
        Vec::from_iter(sizes.iter().take(range.dimensions).map(usize::to_string)).join(between)
    };
    let mut text = format!("its global size is {}", list(&range.global, " × "));
    if range.offset != [0; 3] {
        text += &format!(" from the offset ({})", list(&range.offset, ", "));
    }
    match &range.local {
        Some(local) => format!("{text}, and its local size {}", list(local, " × ")),
        None => format!("{text}, and the driver chose its local size"),
    }
}
