//! Arguments as text.

use super::{entry, list, Call};
use crate::debug::functions::{Parameter, Role};
use crate::debug::system::word::read;
use crate::{headers::*, names};
use alloc::{format, string::String, vec::Vec};
use core::fmt::{self, Debug};

/// How many entries of a list are shown.
const ENTRIES: usize = 8;
/// How many bytes of a text are shown.
const BYTES: usize = 200;

/// The start of a list, which may be of any length.
pub(crate) struct List<'a, T>(pub &'a [T]);

impl<T: Debug> Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.0.iter().map(|entry| format!("{entry:?}"));
        f.write_str(&bracketed(entries, self.0.len()))
    }
}

fn bracketed(entries: impl Iterator<Item = String>, length: usize) -> String {
    let mut shown = Vec::from_iter(entries.take(ENTRIES));
    shown.extend((shown.len() < length).then(|| "…".into()));
    format!("[{}]", shown.join(", "))
}

pub(in crate::debug) fn address(word: u64) -> String {
    match word {
        0 => "null".into(),
        _ => format!("{word:#x}"),
    }
}

/// A text of the program's, which may lack its zero.
pub(in crate::debug) fn string(address: u64) -> Option<String> {
    // SAFETY: the program passes a text, or null.
    let byte = |index| unsafe { read::<u8>(address, index) };
    byte(0)?;
    let bytes = Vec::from_iter((0..BYTES).map_while(|index| byte(index).filter(|&byte| byte != 0)));
    Some(
        String::from_utf8_lossy(&bytes).into_owned()
            + if bytes.len() == BYTES { "…" } else { "" },
    )
}

/// Each as `name = value`. After a success, the place for an object shows the object.
pub(in crate::debug) fn arguments(call: &Call<'_>, has_succeeded: bool) -> Vec<String> {
    let shown = |(&Parameter { name, key, role }, word): (&Parameter, u64)| {
        let value = match role {
            Role::ErrorCode | Role::Total => return None,
            Role::Number => Some(format!("{word}")),
            Role::Signed => Some(format!("{}", word as i32)),
            Role::Named(name_of) => Some(format!("{}", name_of(word))),
            Role::Unknown => Some("…".into()),
            Role::Text => string(word).map(|text| format!("{text:?}")),
            Role::Format => call.target(key?).map(|it| format!("{}", names::cl_image_format(it))),
            Role::Descriptor => call.target(key?).map(descriptor),
            Role::Sizes => call.sizes(key?).map(|sizes| format!("{sizes:?}")),
            Role::Triple => call.target(key?).map(|sizes: [usize; 3]| format!("{sizes:?}")),
            Role::Properties(name_of, size) => properties(word, name_of, size),
            Role::UsedList(_, count) | Role::FreedList(count) if word != 0 => {
                let length = call.words[count].get() as usize;
                let handles = list(word, call.words[count].get()).chain([0]).take(length);
                Some(bracketed(handles.map(|it| address(it as u64)), length))
            }
            Role::MadeOne(_) if has_succeeded => {
                call.target(key?).map(|made: usize| format!("&{made:#x}"))
            }
            _ => None,
        };
        Some(format!("{name} = {}", value.unwrap_or_else(|| address(word))))
    };
    call.arguments().filter_map(shown).collect()
}

fn descriptor(it: cl_image_desc) -> String {
    let sizes = [
        ("width", it.image_width),
        ("height", it.image_height),
        ("depth", it.image_depth),
        ("array size", it.image_array_size),
        ("row pitch", it.image_row_pitch),
        ("slice pitch", it.image_slice_pitch),
    ];
    let sizes =
        sizes.into_iter().filter(|it| it.1 != 0).map(|(what, size)| format!("; {what} {size}"));
    format!("({}{})", names::cl_mem_object_type(it.image_type), String::from_iter(sizes))
}

/// A list's pairs, up to an unknown key. The list may lack its terminator, and a driver stops there.
fn properties(list: u64, name_of: fn(u64) -> names::Name, size: usize) -> Option<String> {
    let entry = |index| entry(list, size, index);
    let mut shown = Vec::new();
    for index in (0..2 * ENTRIES).step_by(2) {
        let key = entry(index)?;
        if key == 0 {
            break;
        }
        let name = name_of(key);
        // An inner list is not made of pairs either.
        if name.as_str().is_none_or(|name| name.contains("_BY_") || name.contains("_LIST")) {
            shown.push(format!("{name}, …"));
            break;
        }
        shown.push(format!("{name}, {:#x}", entry(index + 1)?));
    }
    Some(format!("[{}]", shown.join(", ")))
}
