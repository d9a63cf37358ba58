//! Reads the strings that drivers give. None need be terminated, or UTF-8.

/// The part of `bytes` before the first zero, which is all that a C program would see.
#[inline]
pub(crate) fn terminated(bytes: &[u8]) -> &[u8] {
    core::ffi::CStr::from_bytes_until_nul(bytes).map_or(bytes, |string| string.to_bytes())
}

/// The names in an extension list. PoCL's list has runs of spaces.
#[inline]
pub(crate) fn names(list: &[u8]) -> impl Iterator<Item = &[u8]> {
    terminated(list).split(u8::is_ascii_whitespace).filter(|name| !name.is_empty())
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
