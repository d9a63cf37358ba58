//! How each kind of answer reads. `generator/tables/shown-as.tsv` says which key takes which.

use crate::{headers::*, names};
use alloc::{format, string::String};
use core::fmt::{self, Debug, Display, UpperHex, Write};

/// A text that fails to grow where a `String` would abort.
struct Text(String);

impl Write for Text {
    #[inline]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.try_reserve(text.len()).or(Err(fmt::Error))?;
        self.0.write_str(text)
    }
}

#[inline]
pub(super) fn one<T, D: Display>(answer: T, form: impl Fn(T) -> D) -> Option<String> {
    each([answer], form)
}

#[inline]
pub(super) fn each<T, D: Display>(
    list: impl IntoIterator<Item = T>,
    form: impl Fn(T) -> D,
) -> Option<String> {
    let (mut text, mut list) = (Text(String::new()), list.into_iter().map(form));
    let Some(first) = list.next() else { return Some("none".into()) };
    write!(text, "{first}")
        .and_then(|()| list.try_for_each(|next| write!(text, ", {next}")))
        .ok()?;
    Some(text.0)
}

#[inline]
pub(super) fn plain<T: Display>(value: T) -> T {
    value
}

#[inline]
pub(super) fn debug(value: impl Debug) -> String {
    format!("{value:?}")
}

#[inline]
pub(super) fn hexadecimal(value: impl UpperHex) -> String {
    format!("{value:#X}")
}

#[inline]
pub(super) fn truth(value: bool) -> names::Name {
    names::cl_bool(value.into())
}

#[inline]
pub(super) fn versioned(record: cl_name_version) -> String {
    format!("{} {}", record.name(), names::cl_version(record.version))
}

#[inline]
pub(super) fn uuid(bytes: [u8; 16]) -> String {
    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")
}

#[inline]
pub(super) fn luid(bytes: [u8; 8]) -> String {
    format!("{:016x}", u64::from_be_bytes(bytes))
}

#[inline]
pub(super) fn pci_address(it: cl_device_pci_bus_info_khr) -> String {
    format!("{:04x}:{:02x}:{:02x}.{:x}", it.pci_domain, it.pci_bus, it.pci_device, it.pci_function)
}

#[inline]
pub(super) fn topology(it: cl_device_topology_amd) -> String {
    match it.type_ {
        CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD => {
            format!("{:02x}:{:02x}.{:x}", it.bus, it.device, it.function)
        }
        _ => debug(it),
    }
}

/// The kinds of dot product that are accelerated.
#[inline]
pub(super) fn accelerations(it: cl_device_integer_dot_product_acceleration_properties) -> String {
    let kinds = [
        ("signed", it.signed_accelerated),
        ("unsigned", it.unsigned_accelerated),
        ("mixed", it.mixed_signedness_accelerated),
        ("saturating signed", it.accumulating_saturating_signed_accelerated),
        ("saturating unsigned", it.accumulating_saturating_unsigned_accelerated),
        ("saturating mixed", it.accumulating_saturating_mixed_signedness_accelerated),
    ];
    kinds.map(|(kind, is_fast)| format!("{kind} {}", names::cl_bool(is_fast))).join(", ")
}

#[inline]
pub(super) fn queue_family(it: cl_queue_family_properties_intel) -> String {
    let properties = names::cl_command_queue_properties(it.properties);
    let capabilities = names::cl_command_queue_capabilities_intel(it.capabilities);
    format!("{} ({} queues; {properties}; {capabilities})", it.name(), it.count)
}

/// A context's key, or the 0 that ends a combination of them.
#[inline]
pub(super) fn interop(key: cl_uint) -> String {
    match key {
        0 => "0".into(),
        _ => format!("{}", names::cl_context_properties(key as cl_context_properties)),
    }
}

/// A way to partition a device. One that has none lists a 0.
#[inline]
pub(super) fn scheme(entry: cl_device_partition_property) -> String {
    match entry {
        0 => "CL_NONE".into(),
        _ => partition(entry),
    }
}

/// An entry of a partition. Only its scheme has a name: the small numbers are counts, compute units
/// or a domain.
#[inline]
pub(super) fn partition(entry: cl_device_partition_property) -> String {
    let scheme = names::cl_device_partition_property(entry).as_str().filter(|_| entry > 0);
    scheme.map_or_else(|| format!("{entry}"), String::from)
}

/// As [`partition`], for `cl_ext_device_fission`.
#[inline]
pub(super) fn fission(entry: cl_device_partition_property_ext) -> String {
    let is_scheme = (CL_DEVICE_PARTITION_EQUALLY_EXT..u64::MAX).contains(&entry);
    let scheme = names::cl_device_partition_property_ext(entry).as_str().filter(|_| is_scheme);
    scheme.map_or_else(|| format!("{}", entry as i64), String::from)
}
