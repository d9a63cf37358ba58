//! One of Oclgrind's messages, in the words of the kernel's source.

use super::buffers::{self, Buffer};
use super::log::{Message, Mistake, Site, Space};
use super::source::Source;
use super::tokens::{access_at, name_of};
use libopencl_sys::{CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY};
use protocol::launch::{Launch, Value};

/// Generated code may be one long line.
const LONGEST_LINE: usize = 160;

pub struct Wording<'a> {
    pub launch: &'a Launch,
    pub source: &'a Source,
    pub buffers: &'a [Buffer],
    pub declarations: &'a [String],
}

/// Where an address of global memory lies, seen from an argument.
pub struct InArgument {
    pub index: usize,
    byte: i64,
    size: usize,
}

impl Wording<'_> {
    /// What the kernel does, and the lines that go with that.
    pub fn describe(&self, message: &Message) -> (String, Vec<String>) {
        let site = &message.sites[0];
        let (who, line) = (self.who(site), self.line(site));
        let and_other = |what: &str| match message.sites.get(1) {
            Some(other) => vec![
                format!("{who} {what}"),
                line.clone(),
                "but the work-items before it were".into(),
                self.line(other),
            ],
            None => vec![who.clone(), line.clone()],
        };
        match message.mistake {
            Mistake::OutOfBounds { is_write, size, space, address } => {
                let verb = if is_write { "writes" } else { "reads" };
                let bytes = if size == 1 { "1 byte".into() } else { format!("{size} bytes") };
                if space == Space::Global && buffers::split(address).0 == 0 {
                    return (
                        format!("{verb} {bytes} through a null pointer"),
                        vec![format!("{who} does that"), line],
                    );
                }
                let memory = self.memory(site, space, address);
                let at = self.byte(site, space, address);
                (
                    format!("{verb} {bytes} outside {memory}"),
                    vec![format!("{who} {verb}{at}"), line],
                )
            }
            Mistake::BadIndex { index, length } => (
                "uses an index outside an array".into(),
                vec![
                    format!("{who} uses index {index}, and the array has {length} elements"),
                    line,
                ],
            ),
            Mistake::WriteToReadOnly => {
                let memory = self.with_flag(site, CL_MEM_READ_ONLY);
                (
                    format!("writes to {memory}, which is CL_MEM_READ_ONLY"),
                    vec![format!("{who} does that"), line],
                )
            }
            Mistake::ReadOfWriteOnly => {
                let memory = self.with_flag(site, CL_MEM_WRITE_ONLY);
                (
                    format!("reads {memory}, which is CL_MEM_WRITE_ONLY"),
                    vec![format!("{who} does that"), line],
                )
            }
            Mistake::Race { space, address, is_between_writes } => {
                self.race(site, &message.sites[1], space, address, is_between_writes)
            }
            Mistake::MissedBarrier { reached, of } => (
                "has a barrier that only some of a group's work-items reach".into(),
                vec![format!("in {who}, {reached} of {of} work-items reach it"), line],
            ),
            Mistake::DifferentBarriers => (
                "has a barrier that only some of a group's work-items reach".into(),
                and_other("waits at the barrier"),
            ),
            Mistake::DifferentCopies => (
                "has a group's copy whose arguments differ between its work-items".into(),
                and_other("starts a copy"),
            ),
            Mistake::UnawaitedCopy => {
                ("ends without a wait for a group's copy".into(), vec![format!("{who} ends"), line])
            }
            Mistake::Misaligned => (
                "uses a pointer that is not aligned for its type".into(),
                vec![format!("{who} does that"), line],
            ),
        }
    }

    fn race(
        &self,
        a: &Site,
        b: &Site,
        space: Space,
        address: u64,
        is_between_writes: bool,
    ) -> (String, Vec<String>) {
        let verb = |site: &Site, other: &Site| match () {
            _ if site.is_atomic() => "atomically changes",
            _ if is_between_writes || site.is_store() => "writes",
            _ if site.is_load() || other.is_store() => "reads",
            _ if other.is_load() => "writes",
            _ => "uses",
        };
        let named = if self.name(a).is_some() { a } else { b };
        let cause = match (a.group == b.group, space) {
            (false, _) => "they are in different groups, which nothing can order",
            (true, Space::Local) => "no barrier with CLK_LOCAL_MEM_FENCE lies between them",
            (true, _) => "no barrier with CLK_GLOBAL_MEM_FENCE lies between them",
        };
        let details = vec![
            format!("{} {}{}", self.who(a), verb(a, b), self.byte(named, space, address)),
            self.line(a),
            format!("{} {} there", self.who(b), verb(b, a)),
            self.line(b),
            cause.into(),
        ];
        (
            format!("has a race between work-items on {}", self.memory(named, space, address)),
            details,
        )
    }

    fn who(&self, site: &Site) -> String {
        let ids = |ids: [u64; 3]| match ids[..self.launch.sizes.global.len().min(3)] {
            [only] => only.to_string(),
            ref all => format!("({})", Vec::from_iter(all.iter().map(u64::to_string)).join(", ")),
        };
        match (site.work_item, site.group) {
            (Some(work_item), _) => format!("work-item {}", ids(work_item)),
            (None, Some(group)) => format!("group {}", ids(group)),
            (None, None) => "a work-item".into(),
        }
    }

    pub fn line(&self, site: &Site) -> String {
        let Some(position) = &site.position else { return "in a line that is not known".into() };
        let (file, text) = self.source.line(position);
        let place = format!("in line {} of {file}", position.line);
        let Some(text) = text else { return place };
        let skipped = match text.len() > LONGEST_LINE {
            true => position.column.saturating_sub(LONGEST_LINE / 2),
            false => 0,
        };
        let part = String::from_iter(text.chars().skip(skipped).take(LONGEST_LINE));
        let [start, end] =
            [skipped > 0, !text.ends_with(&part)].map(|is_cut| if is_cut { "…" } else { "" });
        format!("{place}: {start}{}{end}", part.trim())
    }

    /// The variable that the source names at that access.
    fn name<'a>(&'a self, site: &'a Site) -> Option<&'a str> {
        let position = site.position.as_ref()?;
        access_at(self.source.line(position).1?, position.column).map(name_of)
    }

    fn is_named(&self, index: usize, site: &Site) -> bool {
        let declared = self.declarations.get(index).and_then(|it| it.rsplit(' ').next());
        declared.is_some() && declared == self.name(site)
    }

    fn argument(&self, index: usize) -> String {
        format!("argument {index}, `{}`", self.declarations.get(index).map_or("", String::as_str))
    }

    pub fn in_argument(&self, site: &Site, address: u64) -> Option<InArgument> {
        let (number, offset) = buffers::split(address);
        let buffer = self.buffers.get(number.checked_sub(1)?)?;
        let named = buffer.arguments.iter().find(|(index, _)| self.is_named(*index, site));
        let (index, range) = named.unwrap_or(&buffer.arguments[0]);
        let byte = offset + buffer.range.start as i64 - range.start as i64;
        Some(InArgument { index: *index, byte, size: range.len() })
    }

    /// The argument for local memory that the source names there, and its size.
    fn local_argument(&self, site: &Site) -> Option<(usize, usize)> {
        self.launch.arguments.iter().enumerate().find_map(|(index, value)| match value {
            Value::Local(size) if self.is_named(index, site) => Some((index, *size)),
            _ => None,
        })
    }

    fn memory(&self, site: &Site, space: Space, address: u64) -> String {
        let (index, name) = match space {
            Space::Global => (self.in_argument(site, address).map(|it| it.index), "constant"),
            Space::Local => (self.local_argument(site).map(|(index, _)| index), "local"),
            Space::Private => (None, "private"),
        };
        match (index, self.name(site)) {
            (Some(index), _) => self.argument(index),
            (None, Some(variable)) => format!("`{variable}`, in {name} memory"),
            (None, None) => format!("a variable in {name} memory"),
        }
    }

    /// As in " at byte -4 of 1024".
    fn byte(&self, site: &Site, space: Space, address: u64) -> String {
        let byte = buffers::split(address).1;
        let (byte, size) = match space {
            Space::Global => match self.in_argument(site, address) {
                Some(it) if matches!(self.launch.arguments[it.index], Value::Image { .. }) => {
                    return " there".into()
                }
                Some(it) => (it.byte, Some(it.size)),
                None => (byte, None),
            },
            Space::Local => (byte, self.local_argument(site).map(|(_, size)| size)),
            // Its offsets have 32 bits.
            Space::Private => (i64::from(address as i32), None),
        };
        format!(" at byte {byte}{}", size.map(|size| format!(" of {size}")).unwrap_or_default())
    }

    /// Oclgrind gives no address with these.
    fn with_flag(&self, site: &Site, flag: u64) -> String {
        let has_it = |&index: &usize| match self.launch.arguments[index] {
            Value::Buffer { flags, .. } | Value::Image { flags, .. } => flags & flag != 0,
            _ => false,
        };
        let all = Vec::from_iter((0..self.launch.arguments.len()).filter(has_it));
        let named = all.iter().find(|&&index| self.is_named(index, site));
        match named.or(all.first().filter(|_| all.len() == 1)) {
            Some(&index) => self.argument(index),
            None => "an argument".into(),
        }
    }
}
