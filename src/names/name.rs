//! A value with the constants that may name it, and how it prints.

use crate::headers::{cl_version, CL_VERSION_MAJOR, CL_VERSION_MINOR, CL_VERSION_PATCH};
use core::fmt::{self, Alignment, Write};

pub(super) type Constant = (u64, &'static str);

/// A value that prints by name, with `{}` or `{:?}`. It allocates nothing, and honours a width.
///
/// ```
/// use libopencl_sys::*;
///
/// let kind = names::cl_device_type(CL_DEVICE_TYPE_GPU);
/// assert_eq!(format!("[{kind:20}]"), "[CL_DEVICE_TYPE_GPU  ]");
/// ```
#[derive(Clone, Copy)]
pub struct Name {
    first: Part,
    /// An image format has two.
    second: Option<Part>,
}

#[derive(Clone, Copy)]
enum Part {
    Value(Named),
    Flags(Named),
    Version(cl_version),
}

#[derive(Clone, Copy)]
pub(super) struct Named {
    value: u64,
    /// The bits that the value's type has. A negative value has more in a `u64`.
    mask: u64,
    constants: &'static [Constant],
}

impl Named {
    #[inline]
    pub(super) fn new(value: u64, size: usize, constants: &'static [Constant]) -> Self {
        Self { value, mask: u64::MAX >> (64 - 8 * size), constants }
    }

    #[inline]
    fn name_of(self, value: u64) -> Option<&'static str> {
        self.constants.iter().find(|constant| constant.0 == value).map(|constant| constant.1)
    }

    #[inline]
    fn write_flags(self, out: &mut dyn Write) -> fmt::Result {
        let (mut unknown, mut separator) = (0, "");
        for bit in (0..u64::BITS).map(|shift| 1 << shift).filter(|bit| self.value & bit != 0) {
            match self.name_of(bit) {
                Some(name) => write!(out, "{}{name}", core::mem::replace(&mut separator, " | "))?,
                None => unknown |= bit,
            }
        }
        match (self.value, unknown) {
            (0, _) => out.write_str("0"),
            (_, 0) => Ok(()),
            _ => write!(out, "{separator}{unknown:#X}"),
        }
    }
}

impl Part {
    #[inline]
    fn as_str(self) -> Option<&'static str> {
        match self {
            Self::Value(named) | Self::Flags(named) => named.name_of(named.value),
            Self::Version(_) => None,
        }
    }

    #[inline]
    fn write(self, out: &mut dyn Write) -> fmt::Result {
        match (self.as_str(), self) {
            (Some(name), _) => out.write_str(name),
            (_, Self::Value(named)) => write!(out, "{:#X}", named.value & named.mask),
            (_, Self::Flags(named)) => named.write_flags(out),
            (_, Self::Version(v)) => {
                write!(
                    out,
                    "{}.{}.{}",
                    CL_VERSION_MAJOR(v),
                    CL_VERSION_MINOR(v),
                    CL_VERSION_PATCH(v)
                )
            }
        }
    }
}

impl Name {
    #[inline]
    pub(super) fn value(named: Named) -> Self {
        Self { first: Part::Value(named), second: None }
    }

    #[inline]
    pub(super) fn flags(named: Named) -> Self {
        Self { first: Part::Flags(named), second: None }
    }

    #[inline]
    pub(super) fn version(version: cl_version) -> Self {
        Self { first: Part::Version(version), second: None }
    }

    #[inline]
    pub(super) fn pair(first: Self, second: Self) -> Self {
        Self { first: first.first, second: Some(second.first) }
    }

    /// The name of the constant, if the value is exactly one.
    #[inline]
    pub fn as_str(&self) -> Option<&'static str> {
        self.first.as_str().filter(|_| self.second.is_none())
    }

    #[inline]
    fn write(&self, out: &mut dyn Write) -> fmt::Result {
        self.first.write(out)?;
        self.second.map_or(Ok(()), |second| out.write_str(" ").and_then(|()| second.write(out)))
    }
}

/// Counts what is written. Names are ASCII.
struct Length(usize);

impl Write for Length {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text.len();
        Ok(())
    }
}

impl fmt::Display for Name {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `Formatter::pad` would need the whole text in memory.
        let mut length = Length(0);
        self.write(&mut length)?;
        let (padding, fill) = (f.width().unwrap_or(0).saturating_sub(length.0), f.fill());
        let before = match f.align() {
            Some(Alignment::Right) => padding,
            Some(Alignment::Center) => padding / 2,
            Some(Alignment::Left) | None => 0,
        };
        (0..before).try_for_each(|_| f.write_char(fill))?;
        self.write(f)?;
        (before..padding).try_for_each(|_| f.write_char(fill))
    }
}

impl fmt::Debug for Name {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
