//! The simulator is not the device. These are the reasons why a finding may be no mistake there.

use super::log::{Message, Mistake, Site};
use super::macros;
use super::source::{reachable, Source};
use super::tokens::access_at;
use protocol::launch::Launch;

/// What the names contain through which a kernel can tell how it is cut into groups.
const OF_GROUPS: [&str; 4] = ["_local_", "get_num_groups", "group_", "barrier"];

pub struct Doubts<'a> {
    source: &'a Source,
    /// It holds for every finding.
    of_the_launch: Option<String>,
    has_locks: bool,
    signals_between_groups: bool,
}

impl<'a> Doubts<'a> {
    pub fn new(source: &'a Source, launch: &Launch, chose_local_size: bool) -> Self {
        let tokens = source.tokens();
        let code = reachable(&tokens, &launch.kernel);
        let is_of_groups = |word: &&str| {
            ["local", "__local"].contains(word) || OF_GROUPS.iter().any(|it| word.contains(it))
        };
        let of_the_launch = match macros::first_that_differs(&tokens, launch) {
            Some(name) => {
                Some(format!("the source tests `{name}`, which may differ on the device"))
            }
            None => (chose_local_size && code.iter().any(is_of_groups)).then(|| {
                "it may depend on the local size, which the program left to the driver".into()
            }),
        };
        let is_atomic = |word: &str| word.starts_with("atom_") || word.starts_with("atomic_");
        let starts_a_statement = |before: &str| [";", "{", "}", ")", "else"].contains(&before);
        let reads_an_atomic =
            code.windows(2).any(|it| is_atomic(it[1]) && !starts_a_statement(it[0]));
        Self {
            source,
            of_the_launch,
            has_locks: code.iter().any(|word| is_atomic(word) && word.ends_with("xchg")),
            signals_between_groups: reads_an_atomic
                || code.iter().any(|word| *word == "volatile" || word.ends_with("mem_fence")),
        }
    }

    pub fn about(&self, message: &Message) -> Option<String> {
        let own = match (message.mistake, &message.sites[..]) {
            (Mistake::Race { .. }, [a, b, ..]) => self.about_race(a, b).or(self.about_race(b, a)),
            (Mistake::BadIndex { .. }, _) => {
                Some("the access is still inside the variable or buffer")
            }
            (Mistake::Misaligned, _) => Some("some devices allow that"),
            (Mistake::UnawaitedCopy, _) => Some("most devices finish the copy all the same"),
            _ => None,
        };
        own.map(String::from).or(self.of_the_launch.clone())
    }

    fn about_race(&self, a: &Site, b: &Site) -> Option<&'static str> {
        let is_one_access = self.access(a).is_some() && self.access(a) == self.access(b);
        if a.is_volatile() {
            Some(
                "the memory is volatile, so the kernel may rely on work-items that run in lockstep",
            )
        } else if a.is_atomic() && b.is_load() {
            Some("the kernel may not mind an old value of what it changes atomically")
        } else if a.stores_a_constant() && b.is_load() && is_one_access {
            Some("it looks like a flag that many work-items test and set to one value")
        } else if self.is_part_of_a_store(a) {
            Some("the work-items may write different components of the vector")
        } else if self.has_locks || self.signals_between_groups && a.group != b.group {
            Some("the kernel may order the two through atomics or fences, which the simulator does not follow")
        } else {
            None
        }
    }

    fn access<'b>(&'b self, site: &'b Site) -> Option<&'b str> {
        let position = site.position.as_ref()?;
        access_at(self.source.line(position).1?, position.column)
    }

    /// To set some components, as in `v[i].xy = a`, the compiler loads and stores the whole vector.
    pub fn is_part_of_a_store(&self, site: &Site) -> bool {
        let Some(position) = &site.position else { return false };
        let line = self.source.line(position).1.unwrap_or_default();
        let (before, from) =
            line.split_at_checked(position.column.saturating_sub(1)).unwrap_or_default();
        let component = before.trim_end().trim_end_matches(char::is_alphanumeric);
        let is_vector = ["load <", "store <"].iter().any(|it| site.instruction.contains(it));
        is_vector && from.starts_with('=') && component.ends_with('.')
    }
}
