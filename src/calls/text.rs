//! Reads the strings that drivers give. None need be terminated, or UTF-8.

use super::{error::Error, room::no_room};
use alloc::string::String;

/// The part of `bytes` before the first zero, which is all that a C program would see.
#[inline]
pub(crate) fn before_zero(bytes: &[u8]) -> &[u8] {
    core::ffi::CStr::from_bytes_until_nul(bytes).map_or(bytes, |string| string.to_bytes())
}

/// The text in `bytes`, which is not copied unless it has to be mended.
#[cfg(feature = "checked")]
#[inline]
pub(crate) fn into_string(mut bytes: alloc::vec::Vec<u8>) -> Result<String, Error> {
    bytes.truncate(before_zero(&bytes).len());
    String::from_utf8(bytes).or_else(|invalid| to_string(invalid.as_bytes()))
}

/// As `String::from_utf8_lossy`, which would abort where memory is short.
#[inline]
pub(crate) fn to_string(bytes: &[u8]) -> Result<String, Error> {
    let pieces = || {
        let chunks = bytes.utf8_chunks();
        chunks.flat_map(|it| [it.valid(), if it.invalid().is_empty() { "" } else { "\u{FFFD}" }])
    };
    let mut text = String::new();
    let size = pieces().map(str::len).fold(0, usize::saturating_add);
    text.try_reserve_exact(size).map_err(no_room)?;
    text.extend(pieces());
    Ok(text)
}

/// The names in an extension list. PoCL's list has runs of spaces.
#[inline]
pub(crate) fn names(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    before_zero(list).split(u8::is_ascii_whitespace).filter(|name| !name.is_empty())
}

/// The major and minor number in `OpenCL 2.0 Vendor 1.1`.
#[inline]
pub(crate) fn version(text: &[u8]) -> Option<(u32, u32)> {
    version_after("OpenCL ", text)
}

#[inline]
pub(crate) fn version_after(prefix: &str, text: &[u8]) -> Option<(u32, u32)> {
    let (major, rest) =
        number(text.trim_ascii_start().strip_prefix(prefix.as_bytes())?.trim_ascii_start())?;
    let (minor, _) = number(rest.strip_prefix(b".")?)?;
    Some((major, minor))
}

/// The decimal number that `text` starts with, and what follows it.
#[inline]
fn number(text: &[u8]) -> Option<(u32, &[u8])> {
    let (digits, rest) =
        text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count());
    Some((core::str::from_utf8(digits).ok()?.parse().ok()?, rest))
}
