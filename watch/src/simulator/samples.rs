//! Which launches are saved, and what has become of each kernel's.

use crate::summary::count;
use protocol::launch::{Candidate, Sizes, SAMPLES_OF_A_KERNEL};
use protocol::Aim;
use std::collections::{BTreeMap, BTreeSet};

const OF_A_LAUNCH: u64 = 256 << 20;
const OF_ALL_THAT_WAIT: u64 = 2 << 30;
/// How many kernels a line of the summary names.
const NAMED: usize = 5;

/// Its name, and its program unless the layer could not offer the launch.
type KernelId = (String, Option<u64>);

#[derive(Default)]
struct Kernel {
    sizes: Vec<Sizes>,
    is_simulated: bool,
    /// Why a launch was not.
    reasons: BTreeSet<String>,
}

/// A launch that is being saved, waits, or is being replayed.
pub struct Sample {
    pub candidate: Candidate,
    pub is_aimed: bool,
}

#[derive(Default)]
pub struct Samples {
    kernels: BTreeMap<KernelId, Kernel>,
    /// Those of `--simulate` that no launch has met yet.
    aims: Vec<Aim>,
    bytes: u64,
}

fn aim_at(candidate: &Candidate) -> Aim {
    Aim { kernel: candidate.kernel.clone(), launch: candidate.number }
}

impl Samples {
    pub fn new(aims: &[Aim]) -> Self {
        Self { aims: aims.into(), ..Self::default() }
    }

    fn kernel(&mut self, candidate: &Candidate) -> &mut Kernel {
        self.kernels.entry((candidate.kernel.clone(), Some(candidate.program))).or_default()
    }

    pub fn accept(&mut self, candidate: Candidate) -> Option<Sample> {
        let is_aimed = self.aims.contains(&aim_at(&candidate));
        self.aims.retain(|aim| *aim != aim_at(&candidate));
        let has_room = self.bytes + candidate.bytes <= OF_ALL_THAT_WAIT;
        let kernel = self.kernel(&candidate);
        if !is_aimed {
            if kernel.sizes.contains(&candidate.sizes) || kernel.sizes.len() >= SAMPLES_OF_A_KERNEL
            {
                return None;
            }
            if candidate.bytes > OF_A_LAUNCH {
                let reason = format!(
                    "its memory has more than {} MiB. --simulate has no such limit",
                    OF_A_LAUNCH >> 20
                );
                kernel.reasons.insert(reason);
                return None;
            }
            if !has_room {
                kernel
                    .reasons
                    .insert(format!("{} GiB of launches were waiting", OF_ALL_THAT_WAIT >> 30));
                return None;
            }
        }
        kernel.sizes.push(candidate.sizes.clone());
        self.bytes += candidate.bytes;
        Some(Sample { candidate, is_aimed })
    }

    /// As if it had never been offered.
    pub fn withdraw(&mut self, Sample { candidate, is_aimed }: &Sample) {
        self.bytes -= candidate.bytes;
        self.kernel(candidate).sizes.retain(|sizes| *sizes != candidate.sizes);
        self.aims.extend(is_aimed.then(|| aim_at(candidate)));
    }

    pub fn end(&mut self, Sample { candidate, .. }: &Sample, failure: Option<String>) {
        self.bytes -= candidate.bytes;
        let kernel = self.kernel(candidate);
        kernel.is_simulated |= failure.is_none();
        kernel.reasons.extend(failure);
    }

    pub fn add_unsaved(&mut self, kernel: String, reason: String) {
        self.kernels.entry((kernel, None)).or_default().reasons.insert(reason);
    }

    /// A kernel counts once, even if only some of its launches could be offered.
    fn counted(&self) -> impl Iterator<Item = (&str, &Kernel)> {
        let offered = self.kernels.keys().filter(|(_, program)| program.is_some());
        let offered = BTreeSet::from_iter(offered.map(|(name, _)| name));
        let all = self.kernels.iter().filter(|(_, it)| it.is_simulated || !it.reasons.is_empty());
        all.filter(move |((name, program), _)| program.is_some() || !offered.contains(name))
            .map(|((name, _), kernel)| (name.as_str(), kernel))
    }

    /// As in "2 of 3 kernels were simulated".
    pub fn tally(&self) -> Option<String> {
        let simulated = self.counted().filter(|(_, kernel)| kernel.is_simulated).count();
        let all = self.counted().count() as u64;
        let verb = if all == 1 { "was" } else { "were" };
        (all > 0)
            .then(|| format!("{simulated} of {} {verb} simulated", count(all, "kernel", "kernels")))
    }

    /// For the summary's list of what was not checked.
    pub fn gaps(&self) -> Vec<String> {
        let mut by_reason = BTreeMap::<_, BTreeSet<_>>::new();
        let simulated = self.counted().filter(|(_, kernel)| kernel.is_simulated);
        let simulated = BTreeSet::from_iter(simulated.map(|(name, _)| name));
        for ((name, program), kernel) in &self.kernels {
            let is_partly = kernel.is_simulated || program.is_none() && simulated.contains(&**name);
            for reason in &kernel.reasons {
                by_reason.entry((is_partly, reason)).or_default().insert(name.as_str());
            }
        }
        let failed = by_reason.iter().map(|((is_partly, reason), names)| {
            let what = if *is_partly { "one of the sampled launches" } else { "the inside" };
            format!("{what} of {}, since {reason}", list(names))
        });
        let missed = self.aims.iter().map(|Aim { kernel, launch }| {
            format!("launch {launch} of kernel `{kernel}`, since no such launch could be saved")
        });
        failed.chain(missed).collect()
    }
}

fn list(names: &BTreeSet<&str>) -> String {
    let named = Vec::from_iter(names.iter().take(NAMED).map(|name| format!("`{name}`"))).join(", ");
    match names.len() {
        1 => format!("kernel {named}"),
        ..=NAMED => format!("each of the kernels {named}"),
        all => format!("each of the kernels {named} and {} more", all - NAMED),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn candidate(program: u64, size: usize, bytes: u64) -> Candidate {
        let sizes = Sizes { offset: vec![0], global: vec![size], local: None };
        Candidate { kernel: "k".into(), program, sizes, number: size as u64, bytes }
    }

    #[test]
    fn each_of_three_sizes_is_saved_once_and_an_aim_besides() {
        let mut samples = Samples::new(&[Aim { kernel: "k".into(), launch: 5 }]);
        let accepted =
            [1, 1, 2, 3, 4, 5, 5].map(|size| samples.accept(candidate(0, size, 1)).is_some());
        assert_eq!(accepted, [true, false, true, true, false, true, false]);
    }

    #[test]
    fn what_waits_is_bounded_and_an_end_makes_room() {
        let mut samples = Samples::default();
        let waiting =
            Vec::from_iter((0..9).filter_map(|it| samples.accept(candidate(it, 1, OF_A_LAUNCH))));
        assert_eq!(waiting.len(), 8);
        assert_eq!(
            samples.gaps(),
            ["the inside of kernel `k`, since 2 GiB of launches were waiting"]
        );
        samples.end(&waiting[0], None);
        assert!(samples.accept(candidate(9, 1, OF_A_LAUNCH + 1)).is_none());
        assert!(samples.accept(candidate(10, 1, OF_A_LAUNCH)).is_some());
    }

    #[test]
    fn a_launch_that_was_not_saved_is_listed_beside_a_simulated_one_of_its_name() {
        let mut samples = Samples::default();
        let sample = samples.accept(candidate(0, 1, 1)).unwrap();
        samples.end(&sample, None);
        samples.add_unsaved("k".into(), "it comes from a binary".into());
        assert_eq!(
            samples.gaps(),
            ["one of the sampled launches of kernel `k`, since it comes from a binary"]
        );
    }

    #[test]
    fn a_withdrawn_launch_leaves_no_trace() {
        let mut samples = Samples::default();
        let sample = samples.accept(candidate(0, 1, 1)).unwrap();
        samples.withdraw(&sample);
        assert_eq!((samples.tally(), samples.gaps().len()), (None, 0));
        assert!(samples.accept(candidate(0, 1, 1)).is_some());
    }
}
