//! The debug mode's model of order, against a search through the whole graph.

extern crate alloc;

// The debug mode uses the rest.
#[allow(dead_code, unused_imports)]
#[path = "../../src/debug/order/mod.rs"]
mod order;

mod limits;
mod program;
mod reference;

use kit::Random;
use order::{Certainty, CommandNode, Dependencies, Id, Model, QueueKey};
use program::{Action, Found, Kind, Wait, EMPTY_SPACES, IN_ORDER};
use std::collections::{BTreeMap, BTreeSet};

/// What the model finds in a program. Its notes are the commands' positions in that.
fn run(program: &[Action], offset: usize) -> BTreeSet<Found> {
    let mut model = Model::<usize, ()>::new();
    EMPTY_SPACES.into_iter().for_each(|space| model.mark_uninitialized(space));
    // So that the program's numbers lie across two words of a set.
    for _ in 0..offset {
        let id = model.add(Dependencies::default(), CommandNode { info: 0, accesses: Vec::new() });
        model.end(id);
    }
    let queue_key = |number| QueueKey { number, is_in_order: IN_ORDER[number] };
    let (mut ids, mut user_events, mut found) = (BTreeMap::new(), BTreeMap::new(), BTreeSet::new());
    for (at, action) in program.iter().enumerate() {
        let mut free = Vec::new();
        match action {
            Action::Enqueue(command) => {
                let waits = command.waits.iter().filter_map(|wait| match *wait {
                    Wait::Command(other) => Some(ids[&other]),
                    Wait::UserEvent(user_event) => *user_events
                        .entry(user_event)
                        .or_insert_with(|| Some(model.add_user_event(at))),
                });
                let dependencies = Dependencies {
                    queue_key: Some(queue_key(command.queue_key)),
                    waits: &Vec::from_iter(waits),
                    follows_all: command.kind != Kind::Plain && command.waits.is_empty(),
                    is_barrier: command.kind == Kind::Barrier,
                    is_blind: false,
                };
                let accesses = command.operands.iter().map(|it| it.access()).collect();
                let id = model.add(dependencies, CommandNode { info: at, accesses });
                ids.insert(at, id);
                match command.is_refused {
                    true => model.withdraw(id),
                    false => free.extend(model.graph().is_ready(id).then_some(id)),
                }
            }
            Action::Set(user_event) => free.extend(
                user_events
                    .insert(*user_event, None)
                    .flatten()
                    .map_or(Vec::new(), |it| model.open(it)),
            ),
            Action::Started(command) => model.start(ids[command]),
            Action::Ended(command) => model.end(ids[command]),
            Action::Finish(number) => model.finish(queue_key(*number), model.graph().next()),
        }
        model.take_removed();
        for id in free {
            let races = model.judge(id, Certainty::Likely);
            let position = |id: Id| model.graph().info(id).unwrap().info;
            for race in races {
                let pair =
                    [(position(id), race.access), (position(race.other), race.others_access)];
                assert!(found.insert(Found::new(pair, race.certainty)), "found twice");
            }
        }
    }
    found
}

#[test]
fn random_programs_have_the_races_that_a_search_finds() {
    let (mut sure, mut likely, mut without) = (0, 0, 0);
    for seed in 1..=2000_u64 {
        let mut random = Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let program = program::random(&mut random);
        let expected = reference::races(&program);
        assert_eq!(run(&program, random.below(130)), expected, "seed {seed}: {program:?}");
        sure += expected.iter().filter(|it| it.certainty == Certainty::Sure).count();
        likely += expected.iter().filter(|it| it.certainty == Certainty::Likely).count();
        without += usize::from(expected.is_empty());
    }
    assert!(sure > 1000 && likely > 1000 && without > 100, "{sure}, {likely}, {without}");
}
