//! Makes reports of a replay: one for each line of the source and kind of mistake.

use super::buffers;
use super::doubts::Doubts;
use super::log::{Message, Mistake, Space};
use super::oclgrind::Replay;
use super::source::Source;
use super::wording::Wording;
use protocol::launch::{Launch, Value};
use protocol::{Kind, Report};
use std::collections::HashSet;

/// A program's constants come after our buffers, and there are fewer than this.
const CONSTANTS: usize = 4096;
/// An access through a null pointer is at most this far from 0.
const NEAR_NULL: u64 = 1 << 30;

pub struct Finding {
    pub report: Report,
    /// The arguments outside which its line writes.
    pub overruns: Vec<u32>,
    /// One for each line that it names.
    keys: Vec<Key>,
}

impl Finding {
    /// Whether it is a mistake that can crash a process or make a device fault.
    pub fn may_be_fatal(&self) -> bool {
        self.report.is_sure && self.keys.iter().any(|(_, class, _)| *class == Class::Bounds)
    }
}

/// A kernel, a kind of mistake, and a line with its text.
type Key = (String, Class, String);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Class {
    Bounds,
    Flags,
    Race,
    Divergence,
    Other,
}

fn class(mistake: Mistake) -> Class {
    match mistake {
        Mistake::OutOfBounds { .. } | Mistake::BadIndex { .. } => Class::Bounds,
        Mistake::WriteToReadOnly | Mistake::ReadOfWriteOnly => Class::Flags,
        Mistake::Race { .. } => Class::Race,
        Mistake::MissedBarrier { .. } | Mistake::DifferentBarriers | Mistake::DifferentCopies => {
            Class::Divergence
        }
        Mistake::UnawaitedCopy | Mistake::Misaligned => Class::Other,
    }
}

/// The lines that have had a report, with whether that was sure.
#[derive(Default)]
pub struct Reported(HashSet<(Key, bool)>);

impl Reported {
    /// A suspicion does not keep a sure report back.
    pub fn is_new(&mut self, finding: &Finding) -> bool {
        let is_sure = finding.report.is_sure;
        let is_known =
            |key: &Key| [true, is_sure].iter().any(|&it| self.0.contains(&(key.clone(), it)));
        let is_new = !finding.keys.iter().any(is_known);
        self.0.extend(finding.keys.iter().map(|key| (key.clone(), is_sure)));
        is_new
    }
}

/// The most telling come first. It fails with a reason if the replay was not faithful.
pub fn of(launch: &Launch, replay: &Replay) -> Result<Vec<Finding>, &'static str> {
    let messages = &replay.log.messages;
    if messages.is_empty() {
        return Ok(Vec::new());
    }
    let (source, buffers) = (Source::of(&launch.program), buffers::of(launch));
    if messages.iter().any(|message| has_foreign_pointer(message, launch, buffers.len())) {
        return Err("it follows a pointer that is stored in memory");
    }
    let declarations = &replay.progress.declarations;
    let wording = Wording { launch, source: &source, buffers: &buffers, declarations };
    let doubts = Doubts::new(&source, launch, replay.progress.chose_local_size);

    let mut seen = HashSet::new();
    let mut findings: Vec<Finding> = Vec::new();
    for message in messages {
        let site = &message.sites[0];
        let is_compilers =
            message.mistake == Mistake::ReadOfWriteOnly && doubts.is_part_of_a_store(site);
        let overrun = match message.mistake {
            Mistake::OutOfBounds { is_write: true, space: Space::Global, address, .. } => {
                wording.in_argument(site, address).map(|argument| argument.index as u32)
            }
            _ => None,
        };
        let instructions = Vec::from_iter(message.sites.iter().map(|site| &site.instruction));
        let is_in_one_group = message.sites.iter().all(|other| other.group == site.group);
        let variant = std::mem::discriminant(&message.mistake);
        let doubt = doubts.about(message);
        if is_compilers
            || !seen.insert((variant, instructions, overrun, is_in_one_group, doubt.is_some()))
        {
            continue;
        }

        let (does, mut details) = wording.describe(message);
        details.extend(doubt.iter().map(|doubt| format!("this is only a suspicion: {doubt}")));
        details.push(format!("launched by {}", launch.place));
        let report = Report {
            is_sure: doubt.is_none(),
            function: Some(launch.function.clone()),
            kernel: Some(launch.kernel.clone()),
            places: vec![launch.frames.clone()],
            pid: Some(launch.pid),
            ..Report::new(Kind::Kernel, &format!("kernel `{}` {does}", launch.kernel), &details)
        };
        let key = |site| (launch.kernel.clone(), class(message.mistake), wording.line(site));
        let keys = message.sites.iter().map(key).collect();
        findings.push(Finding { report, overruns: Vec::from_iter(overrun), keys });
    }

    findings.sort_by_key(|finding| (!finding.report.is_sure, finding.overruns.is_empty()));
    Ok(join_overruns(findings))
}

/// One line may write outside several arguments.
fn join_overruns(findings: Vec<Finding>) -> Vec<Finding> {
    let mut joined: Vec<Finding> = Vec::new();
    for finding in findings {
        match joined.iter_mut().find(|first| first.keys == finding.keys) {
            Some(first) => first.overruns.extend(finding.overruns),
            None => joined.push(finding),
        }
    }
    joined
}

/// An address of the real device means nothing in the simulator.
fn has_foreign_pointer(message: &Message, launch: &Launch, buffers: usize) -> bool {
    let Mistake::OutOfBounds { space: Space::Global, address, .. } = message.mistake else {
        return false;
    };
    let has_null = launch.arguments.iter().any(|value| matches!(value, Value::Null));
    match buffers::split(address) {
        (0, offset) => !(has_null && offset.unsigned_abs() < NEAR_NULL),
        (number, _) => number > buffers + CONSTANTS,
    }
}
