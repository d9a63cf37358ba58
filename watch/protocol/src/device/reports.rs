//! Which launches are to blame, and the words for that.

use super::arguments::{self, element_size, noun};
use super::{Argument, Check, Hit, Launch, Occasion, PlaceText, Side, Texts, ZONE_SIZE};
use crate::{Kind, Report};
use std::collections::{BTreeMap, BTreeSet};

/// How many launches a report describes. It counts the rest.
const MOST_NAMED: usize = 8;

/// The hits that are mistakes of their own. A write that runs through one zone and on into the next
/// allocation's is one mistake.
pub fn distinct(mut hits: Vec<Hit>) -> Vec<Hit> {
    if hits.iter().any(|hit| hit.zone.side == Side::Back && hit.last >= ZONE_SIZE - 4) {
        hits.retain(|hit| hit.zone.side == Side::Back || hit.first >= 4);
    }
    hits
}

/// The launches that may have made a hit of `check`: its own, and those that use the allocation and
/// may have run at the same time. `others` are the checks that had not ended when it was enqueued.
pub fn suspects<'a>(check: &'a Check, hit: &Hit, others: &[&'a Check]) -> Vec<&'a Check> {
    let mut others = others.to_vec();
    others.retain(|other| other.position.order != check.position.order);
    others.sort_by_key(|other| other.position.order);
    let (before, after) =
        others.split_at(others.partition_point(|it| it.position.order < check.position.order));
    let mut suspects = Vec::from_iter(check.launch().map(|_| check));
    suspects.extend(unordered(check, before.iter().rev(), |known, it| known.follows(it)));
    suspects.extend(unordered(check, after.iter(), |known, it| it.follows(known)));
    suspects.retain(|it| std::ptr::eq(*it, check) || uses(it, hit.zone.allocation));
    suspects.sort_by_key(|it| it.position.order);
    without_repeats(suspects)
}

/// Those of `others` to which no chain of `is_linked` leads from `check`.
fn unordered<'a, 'b>(
    check: &'a Check,
    others: impl Iterator<Item = &'b &'a Check>,
    is_linked: fn(&super::Position, &super::Position) -> bool,
) -> Vec<&'a Check>
where
    'a: 'b,
{
    let (mut ordered, mut rest) = (vec![&check.position], Vec::new());
    // The limit keeps a long backlog from making this slow.
    for &other in others.take(1024) {
        match ordered.iter().rev().any(|known| is_linked(known, &other.position)) {
            true => ordered.push(&other.position),
            false => rest.push(other),
        }
    }
    rest
}

fn uses(check: &Check, allocation: u64) -> bool {
    check.launch().is_some_and(|launch| {
        index_of(launch, allocation).is_some()
            || check.zones.iter().any(|zone| zone.allocation == allocation)
    })
}

fn index_of(launch: &Launch, wanted: u64) -> Option<u32> {
    let is_it = |it: &Argument| matches!(*it, Argument::Memory { allocation, .. } if allocation == Some(wanted));
    launch.arguments.iter().position(is_it).map(|index| index as u32)
}

/// Keeps the first launch of each kernel from each place on each queue.
fn without_repeats(mut checks: Vec<&Check>) -> Vec<&Check> {
    let mut seen = BTreeSet::new();
    checks.retain(|check| {
        check.launch().is_some_and(|it| seen.insert((it.kernel, it.place, check.position.queue)))
    });
    checks
}

/// Of the checks that have not finished, those whose launch waits for none of the others.
pub fn running(unfinished: &[Check]) -> Vec<&Check> {
    let mut launches = Vec::from_iter(unfinished.iter().filter(|it| it.launch().is_some()));
    launches.sort_by_key(|it| it.position.order);
    let orders = BTreeSet::from_iter(launches.iter().map(|it| it.position.order));
    let mut first_epochs = BTreeMap::new();
    launches.retain(|Check { position, .. }| {
        *first_epochs.entry(position.queue).or_insert(position.epoch) >= position.epoch
            && !position.after.iter().any(|order| orders.contains(order))
    });
    without_repeats(launches)
}

/// The same for all hits that are one mistake.
pub fn key(hit: &Hit, suspects: &[&Check]) -> String {
    let launches = suspects.iter().filter_map(|check| check.launch());
    let launches = BTreeSet::from_iter(
        launches.map(|it| (it.kernel, it.place, index_of(it, hit.zone.allocation))),
    );
    format!("{launches:?} {:?} {:?}", hit.zone.side, launches.is_empty().then_some(hit.zone.made))
}

/// A launch with its texts.
struct Named<'a> {
    launch: &'a Launch,
    name: &'a str,
    declarations: &'a [Option<String>],
    place: &'a PlaceText,
}

impl<'a> Named<'a> {
    fn all(checks: &[&'a Check], texts: &'a Texts) -> Vec<Self> {
        let named = |check: &&'a Check| {
            let launch = check.launch()?;
            let (kernel, place) = (texts.kernel(launch.kernel)?, texts.place(launch.place)?);
            Some(Self { launch, name: &kernel.name, declarations: &kernel.declarations, place })
        };
        checks.iter().filter_map(named).collect()
    }

    fn declaration(&self, index: u32) -> Option<&'a str> {
        self.declarations.get(index as usize)?.as_deref()
    }

    /// As in "argument 1, `global int* bins`".
    fn argument(&self, index: u32) -> String {
        match self.declaration(index) {
            Some(declaration) => format!("argument {index}, `{declaration}`"),
            None => format!("argument {index}"),
        }
    }

    fn launched(&self) -> String {
        let text = &self.place.description;
        let (first, callers) = text.split_at(text.find('\n').unwrap_or(text.len()));
        format!("launched by {first}, in its launch {}{callers}", self.launch.number)
    }

    fn sizes_and_arguments(&self) -> Vec<String> {
        let mut lines = vec![arguments::sizes(&self.launch.range)];
        for (index, &argument) in (0..).zip(&self.launch.arguments) {
            let comma = if self.declaration(index).is_some() { "," } else { "" };
            let value = arguments::value(argument, self.declaration(index));
            lines.push(format!("{}{comma} is {value}", self.argument(index)));
        }
        if self.launch.arguments.len() < self.declarations.len() {
            lines.push("its other arguments were not kept".into());
        }
        lines
    }

    fn hint(&self) -> String {
        format!(
            "to see the kernel's line, run with --simulate {}:{}",
            self.name, self.launch.number
        )
    }
}

/// As in "`a`, `b` or `c`".
fn names(launches: &[Named<'_>]) -> String {
    let mut seen = BTreeSet::new();
    let names = launches.iter().filter(|it| seen.insert(it.name)).take(MOST_NAMED);
    let names = Vec::from_iter(names.map(|it| format!("`{}`", it.name)));
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The lines for each of several launches, below one that names it.
fn each(launches: &[Named<'_>], lines: impl Fn(&Named<'_>) -> Vec<String>) -> Vec<String> {
    let mut all = Vec::new();
    for launch in launches.iter().take(MOST_NAMED) {
        all.push(format!("`{}`, {}", launch.name, launch.launched()));
        all.extend(lines(launch).iter().map(|line| format!("  {line}")));
    }
    if launches.len() > MOST_NAMED {
        all.push(format!("and {} more", launches.len() - MOST_NAMED));
    }
    all
}

fn report(headline: &str, details: &[String], launches: &[Named<'_>]) -> Report {
    Report {
        kernel: launches.first().map(|it| it.name.into()),
        function: launches.first().map(|it| it.place.function.clone()),
        places: launches.iter().take(MOST_NAMED).map(|it| it.place.frames.clone()).collect(),
        ..Report::new(Kind::Kernel, headline, details)
    }
}

/// The report of a hit that `check` has found.
pub fn overrun(check: &Check, hit: &Hit, suspects: &[&Check], texts: &Texts) -> Option<Report> {
    let (zone, launches) = (&hit.zone, Named::all(suspects, texts));
    let (made, memory) = (texts.place(zone.made)?, noun(zone.kind));
    let (edge, start) = match zone.side {
        Side::Front => ("before the start", -(ZONE_SIZE as i64)),
        Side::Back => ("past the end", zone.size as i64),
    };
    let (first, last) = (start + hit.first as i64, start + hit.last as i64);
    let bytes = match first == last {
        true => format!("byte {first}"),
        false => format!("bytes {first} to {last}"),
    };
    let mut changed = format!("it changed {bytes}, and the {memory} has {}", zone.size);
    let made_by = format!("made by {}", made.description);
    let mut report = match &launches[..] {
        [] => {
            let when = match check.occasion {
                Occasion::Release => "at its release",
                Occasion::Exit => "at the exit",
                _ => "before a launch",
            };
            let who = format!(
                "that was found {when}. The host wrote there, or a kernel that does not have this \
                {memory} as an argument"
            );
            let headline = format!("something wrote {edge} of a guarded {memory}");
            let details = [changed, made_by, who];
            Report { function: Some(made.function.clone()), ..report(&headline, &details, &[]) }
        }
        [launch] => {
            let is_own = check.launch().is_some();
            let index =
                zone.argument.filter(|_| is_own).or(index_of(launch.launch, zone.allocation));
            let what = match index {
                Some(index) if zone.is_whole => launch.argument(index),
                Some(index) => format!("the {memory} that holds {}", launch.argument(index)),
                None => format!("an indirectly used {memory}"),
            };
            let declaration = index.filter(|_| zone.is_whole).and_then(|it| launch.declaration(it));
            if let Some(size) = declaration.and_then(element_size) {
                changed += &elements(first, last, zone.size, size);
            }
            let headline = format!("kernel `{}` wrote {edge} of {what}", launch.name);
            let details = [changed, made_by, launch.launched(), launch.hint()];
            Report { overrun_argument: index, ..report(&headline, &details, &launches) }
        }
        _ => {
            let headline = format!("kernel {} wrote {edge} of its {memory}", names(&launches));
            let doubt = "these launches may have run at once, so it is not known which it was:";
            let mut details = vec![changed, made_by, doubt.into()];
            details.extend(each(&launches, |it| {
                let index = index_of(it.launch, zone.allocation);
                Vec::from_iter(index.map(|index| format!("it is its {}", it.argument(index))))
            }));
            report(&headline, &details, &launches)
        }
    };
    report.places.push(made.frames.clone());
    Some(report)
}

fn elements(first: i64, last: i64, size: usize, element: usize) -> String {
    let ([first, last], count) =
        ([first, last].map(|it| it.div_euclid(element as i64)), size / element);
    match first == last {
        true => format!(". That is element {first} of {count}"),
        false => format!(". Those are elements {first} to {last} of {count}"),
    }
}

/// The report that one of the `running` launches did what `predicate` says, as in "crashed".
pub fn death(
    running: &[&Check],
    predicate: &str,
    notes: &[String],
    texts: &Texts,
) -> Option<Report> {
    let launches = Named::all(running, texts);
    let mut details = match &launches[..] {
        [] => return None,
        [launch] => [vec![launch.launched()], launch.sizes_and_arguments()].concat(),
        _ => {
            let doubt = "none of these launches had finished, so it is not known which it was:";
            [vec![doubt.into()], each(&launches, |it| it.sizes_and_arguments())].concat()
        }
    };
    details.extend_from_slice(notes);
    Some(report(&format!("kernel {} {predicate}", names(&launches)), &details, &launches))
}

/// As [`death`], for a crash or a fault that a kernel is known to have caused.
pub fn crash(
    running: &[&Check],
    predicate: &str,
    notes: &[String],
    texts: &Texts,
) -> Option<Report> {
    let fatal_launch = match running {
        [only] => only.launch().map(|launch| launch.number),
        _ => None,
    };
    Some(Report { fatal_launch, ..death(running, predicate, notes, texts)? })
}

/// The reason for the summary, where a process has ended before the `running` launches.
pub fn left_unfinished(running: &[&Check], texts: &Texts) -> Option<String> {
    let launches = Named::all(running, texts);
    let of = if launches.is_empty() { "" } else { " of " };
    let names = names(&launches).replace(" or ", " and ");
    (!running.is_empty())
        .then(|| format!("the launches{of}{names} that had not finished when their process ended"))
}
