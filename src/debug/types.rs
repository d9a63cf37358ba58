//! Numbers, as a kernel's types and as Rust's. Signedness, typedefs and structs are never judged.

use alloc::string::String;

/// A number, or a vector or list of numbers.
#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub is_float: bool,
    /// The bytes of one.
    pub width: usize,
    /// How many a vector has.
    pub lanes: usize,
}

const OF_KERNELS: [(&str, bool, usize); 7] = [
    ("char", false, 1),
    ("short", false, 2),
    ("int", false, 4),
    ("long", false, 8),
    ("half", true, 2),
    ("float", true, 4),
    ("double", true, 8),
];

/// For a type of OpenCL C, such as `uint` or `float4`.
pub(super) fn of_kernel(name: &str) -> Option<Numbers> {
    let name = name.strip_prefix("unsigned ").or(name.strip_prefix('u')).unwrap_or(name);
    let scalar = name.trim_end_matches(char::is_numeric);
    let &(_, is_float, width) = OF_KERNELS.iter().find(|it| it.0 == scalar)?;
    let lanes =
        ["", "2", "3", "4", "8", "16"].into_iter().find(|it| name[scalar.len()..] == **it)?;
    Some(Numbers { is_float, width, lanes: lanes.parse().unwrap_or(1) })
}

/// A Rust type, from `type_name`, less the reference or the slice pointer that it is passed by.
#[derive(Clone, Copy)]
pub(super) struct Rust<'a>(&'a str);

impl<'a> Rust<'a> {
    pub(super) fn new(name: &'a str) -> Self {
        let prefixes = ["&mut ", "&", "*const ", "*mut "];
        Self(prefixes.into_iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name))
    }

    /// The type inside any arrays, slices and `Vec`s.
    fn element(self) -> &'a str {
        let inner = self.0.trim_start_matches("alloc::vec::Vec<").trim_start_matches('[');
        inner.split([';', ']', '>', ',']).next().unwrap_or_default()
    }

    /// Nothing for a list of bytes, which may hold anything.
    pub(super) fn numbers(self) -> Option<Numbers> {
        let element = self.element();
        if let Some(vector) = element.strip_prefix(concat!(env!("CARGO_CRATE_NAME"), "::")) {
            return of_kernel(vector.rsplit_once("::cl_")?.1);
        }
        let (kind, bits) =
            element.split_at_checked(1).filter(|it| ["i", "u", "f"].contains(&it.0))?;
        let bits = if bits == "size" { usize::BITS as usize } else { bits.parse().ok()? };
        let is_bytes = bits == 8 && element != self.0;
        (!is_bytes).then_some(Numbers { is_float: kind == "f", width: bits / 8, lanes: 1 })
    }

    /// A pointer to bytes may be another library's handle.
    pub(super) fn is_pointer_to_numbers(self) -> bool {
        self.0.starts_with('*') && Self::new(self.0).numbers().is_some_and(|it| it.width > 1)
    }

    pub(super) fn is_of_f64(self) -> bool {
        self.numbers().is_some_and(|it| it.is_float && it.width == 8)
    }

    /// As a person writes it, without the paths.
    pub(super) fn short(self) -> String {
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        let pieces = self.0.split_inclusive(|c| !is_in_path(c));
        pieces.map(|piece| piece.rsplit("::").next().unwrap_or_default()).collect()
    }
}
