//! The simulator is not the device. These are the reasons why a finding may be no mistake there.

use super::components::{leaves_out, selector_at};
use super::log::{Message, Mistake, Site, Space};
use super::macros;
use super::source::{self, expand, reachable, Definitions, Source};
use super::tokens::{access_at, is_name, Tokens};
use protocol::launch::Launch;

/// What the names contain through which a kernel can tell how it is cut into groups.
const OF_GROUPS: [&str; 4] = ["_local_", "get_num_groups", "group_", "barrier"];

pub struct Doubts<'a> {
    source: &'a Source,
    macros: Definitions<'a>,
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
            macros: source::macros(&tokens),
            of_the_launch,
            has_locks: code.iter().any(|word| is_atomic(word) && word.ends_with("xchg")),
            signals_between_groups: reads_an_atomic
                || code.iter().any(|word| *word == "volatile" || word.ends_with("mem_fence")),
        }
    }

    pub fn about(&self, message: &Message) -> Option<String> {
        let own = match (message.mistake, &message.sites[..]) {
            (Mistake::Race { space: Space::Global, .. }, [a, b, ..])
                if self.reads_before_a_barrier(a, b) || self.reads_before_a_barrier(b, a) =>
            {
                Some("a barrier comes between the read and the write, so the read has probably ended")
            }
            (Mistake::Race { address, .. }, [a, b, ..]) => {
                self.about_race(a, b, address).or(self.about_race(b, a, address))
            }
            (Mistake::BadIndex { .. }, _) => {
                Some("the access is still inside the variable or buffer")
            }
            (Mistake::Misaligned, _) => Some("some devices allow that"),
            (Mistake::UnawaitedCopy, _) => Some("most devices finish the copy all the same"),
            _ => None,
        };
        own.map(String::from).or(self.of_the_launch.clone())
    }

    fn about_race(&self, a: &Site, b: &Site, address: u64) -> Option<&'static str> {
        let is_one_access = self.access(a).is_some() && self.access(a) == self.access(b);
        if a.is_volatile() {
            Some(
                "the memory is volatile, so the kernel may rely on work-items that run in lockstep",
            )
        } else if a.is_atomic() && b.is_load() {
            Some("the kernel may not mind an old value of what it changes atomically")
        } else if a.stores_a_constant() && b.is_load() && is_one_access {
            Some("it looks like a flag that many work-items test and set to one value")
        } else if self.is_part_of_a_store(a)
            || self.may_select_in_a_macro(a)
            || !b.is_of_a_vector() && self.leaves_out(a, address)
        {
            Some("the work-items may use different components of the vector")
        } else if self.has_locks || self.signals_between_groups && a.group != b.group {
            Some("the kernel may order the two through atomics or fences, which the simulator does not follow")
        } else {
            None
        }
    }

    /// As in a transform in place, whose barriers fence only the local memory that the values pass through.
    fn reads_before_a_barrier(&self, read: &Site, write: &Site) -> bool {
        let Some((from, to)) = read.position.as_ref().zip(write.position.as_ref()) else {
            return false;
        };
        let mut between = Tokens::default();
        self.source.lines_between(from, to).for_each(|line| between.add(line));
        read.is_load()
            && read.group == write.group
            && expand(&self.macros, &between.code).contains(&"barrier")
    }

    fn column_in_line<'b>(&'b self, site: &'b Site) -> Option<(&'b str, usize)> {
        let position = site.position.as_ref()?;
        Some((self.source.line(position).1?, position.column))
    }

    fn access<'b>(&'b self, site: &'b Site) -> Option<&'b str> {
        self.column_in_line(site).and_then(|(line, column)| access_at(line, column))
    }

    /// Whether a load of a vector is only for other components than the one at that address.
    fn leaves_out(&self, site: &Site, address: u64) -> bool {
        let selector =
            self.column_in_line(site).and_then(|(line, column)| selector_at(line, column));
        selector.and_then(|it| leaves_out(it, &site.instruction, address)) == Some(true)
    }

    /// All that a macro does has the column of its name, so there the components are not known.
    fn may_select_in_a_macro(&self, site: &Site) -> bool {
        let rest = self.column_in_line(site).and_then(|(line, at)| line.get(at.checked_sub(1)?..));
        let mut tokens = Tokens::default();
        tokens.add(rest.unwrap_or_default());
        let selects = |pair: &[&str]| [".", ">"].contains(&pair[0]) && is_name(pair[1]);
        site.is_of_a_vector()
            && tokens.code.first().is_some_and(|name| self.macros.contains_key(name))
            && expand(&self.macros, &tokens.code).windows(2).any(selects)
    }

    /// To set some components, as in `v[i].xy = a`, the compiler loads and stores the whole vector.
    pub fn is_part_of_a_store(&self, site: &Site) -> bool {
        let Some((line, column)) = self.column_in_line(site) else { return false };
        let is_assignment =
            line.get(column.saturating_sub(1)..).is_some_and(|it| it.starts_with('='));
        site.is_of_a_vector() && is_assignment && selector_at(line, column).is_some()
    }
}
