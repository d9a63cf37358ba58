//! What is read from Rust's types, and the numbers that a kernel's types are held against.

use alloc::string::String;
use core::any::type_name;

/// A number, or a vector or list of numbers. Signedness is never judged.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct NumericType {
    pub is_float: bool,
    /// The bytes of one.
    pub width: usize,
    /// How many a vector has.
    pub components: usize,
}

impl NumericType {
    /// For a type of OpenCL C, such as `uint` or `float4`.
    pub(crate) fn of_kernel(name: &str) -> Option<Self> {
        let unsigned = name.strip_prefix("unsigned ").or(name.strip_prefix('u'));
        let name = unsigned.unwrap_or(name);
        let (scalar, components) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        let (is_float, width) = match scalar {
            "char" => (false, 1),
            "short" => (false, 2),
            "int" => (false, 4),
            "long" => (false, 8),
            "half" => (true, 2),
            "float" => (true, 4),
            "double" => (true, 8),
            _ => return None,
        };
        let is_a_vector = ["", "2", "3", "4", "8", "16"].contains(&components);
        let exists = is_a_vector && !(is_float && unsigned.is_some());
        exists.then(|| Self { is_float, width, components: components.parse().unwrap_or(1) })
    }

    fn of_rust(name: &str) -> Option<Self> {
        let (kind, width) = match name.as_bytes() {
            [kind, b'8'] => (kind, 1),
            [kind, b'1', b'6'] => (kind, 2),
            [kind, b'3', b'2'] => (kind, 4),
            [kind, b'6', b'4'] => (kind, 8),
            [kind, b'1', b'2', b'8'] => (kind, 16),
            [kind, b's', b'i', b'z', b'e'] => (kind, size_of::<usize>()),
            [b'*', ..] => return None,
            _ => {
                let ours = name.strip_prefix(concat!(env!("CARGO_CRATE_NAME"), "::"))?;
                return Self::of_kernel(ours.rsplit_once("::cl_")?.1);
            }
        };
        match kind {
            b'i' | b'u' | b'f' => Some(Self { is_float: *kind == b'f', width, components: 1 }),
            _ => None,
        }
    }
}

/// The type of the program's own values in a checked call.
#[derive(Clone, Copy)]
pub(crate) struct Type {
    name: &'static str,
    /// Of one element, if the values are a list.
    element_size: Option<usize>,
}

impl Type {
    #[cfg(feature = "checked")]
    pub(crate) fn value<V: ?Sized>() -> Self {
        Self { name: type_name::<V>(), element_size: None }
    }

    pub(crate) fn element<T>() -> Self {
        Self::named_element((type_name::<T>(), size_of::<T>()))
    }

    pub(crate) fn named_element((name, size): (&'static str, usize)) -> Self {
        Self { name, element_size: Some(size) }
    }

    /// Those inside any arrays and slices. Nothing for a list of bytes, which may hold anything.
    pub(crate) fn numbers(self) -> Option<NumericType> {
        let (numbers, is_list) = match self.name.as_bytes() {
            [b'[', ..] => {
                let inner = self.name.trim_start_matches('[').split([';', ']']).next()?;
                (NumericType::of_rust(inner)?, true)
            }
            _ => (NumericType::of_rust(self.name)?, self.element_size.is_some()),
        };
        (numbers.width > 1 || numbers.components > 1 || !is_list).then_some(numbers)
    }

    /// A pointer to bytes may be another library's handle.
    pub(crate) fn is_pointer_to_numbers(self) -> bool {
        let target = self.name.strip_prefix("*const ").or(self.name.strip_prefix("*mut "));
        target.and_then(|name| Self { name, ..self }.numbers()).is_some_and(|it| it.width > 1)
    }

    pub(crate) fn is(self, other: Self) -> bool {
        self.name == other.name && self.element_size == other.element_size
    }

    /// The size of one element, if that is a struct, a vector or an array of more than bytes.
    pub(crate) fn compound_size(self) -> Option<usize> {
        let inner = self.name.trim_start_matches('[').split(';').next()?;
        let is_compound = match NumericType::of_rust(inner) {
            Some(numbers) => numbers.width > 1 && (numbers.components > 1 || inner != self.name),
            // `MaybeUninit` and its like may hold a number, or only room.
            None => !inner.starts_with("core::") && !inner.starts_with('*'),
        };
        self.element_size.filter(|&size| is_compound && size > 0)
    }

    pub(crate) fn is_of_f64(self) -> bool {
        self.numbers().is_some_and(|it| it.is_float && it.width == 8)
    }

    /// As a person writes it, without the paths.
    pub(crate) fn short(self) -> String {
        let is_in_path = |c: char| c.is_alphanumeric() || c == '_' || c == ':';
        let pieces = self.name.split_inclusive(|c| !is_in_path(c));
        pieces.map(|piece| piece.rsplit("::").next().unwrap_or_default()).collect()
    }
}
