//! Where the model forgets or loses sight, it is silent.

use crate::order::{
    Access, AccessMode, Certainty, CommandNode, Dependencies, Id, Model, QueueKey, Region,
};

/// The manual states it.
const WINDOW: usize = 4096;

struct Program(Model<(), ()>);

impl Program {
    fn new() -> Self {
        Self(Model::new())
    }

    fn add(&mut self, queue_key: usize, dependencies: Dependencies, space: usize) -> (Id, usize) {
        let region = Region::bytes(0, 8).unwrap();
        let accesses =
            vec![Access { space, region, mode: AccessMode::Writes, is_exact: true, target: () }];
        let queue_key = Some(QueueKey { number: queue_key, is_in_order: true });
        let id = self
            .0
            .add(Dependencies { queue_key, ..dependencies }, CommandNode { info: (), accesses });
        self.0.take_removed();
        (id, if self.0.graph().is_ready(id) { self.0.judge(id, Certainty::Sure).len() } else { 0 })
    }

    /// Writes space 0, and gives the number of races.
    fn write(&mut self, queue_key: usize, waits: &[Id]) -> usize {
        self.add(queue_key, Dependencies { waits, ..Dependencies::default() }, 0).1
    }

    /// Commands that concern no others.
    fn pass(&mut self, count: usize) {
        (0..count).for_each(|_| _ = self.add(9, Dependencies::default(), 1));
    }
}

#[test]
fn a_command_is_forgotten_after_so_many_others() {
    for (others, races) in [(WINDOW - 2, 1), (WINDOW - 1, 0)] {
        let mut program = Program::new();
        program.write(0, &[]);
        program.pass(others);
        assert_eq!(program.write(1, &[]), races, "after {others}");
    }
}

#[test]
fn what_follows_a_forgotten_user_event_is_not_judged() {
    let mut program = Program::new();
    let user_event = program.0.add_user_event(());
    program.write(0, &[user_event]);
    program.pass(2 * WINDOW);
    program.write(1, &[]);
    assert_eq!((program.write(0, &[]), program.write(2, &[user_event])), (0, 0));

    program.0.finish(QueueKey { number: 0, is_in_order: true }, Id::MAX);
    assert_eq!((program.write(0, &[]), program.write(1, &[])), (0, 1), "it sees again");
}

#[test]
fn a_blind_command_may_order_anything_until_it_has_ended() {
    let mut program = Program::new();
    program.write(0, &[]);
    let (blind, _) = program.add(1, Dependencies { is_blind: true, ..Dependencies::default() }, 1);
    assert_eq!((program.write(2, &[]), program.write(1, &[])), (0, 0));
    program.0.end(blind);
    assert_eq!((program.write(3, &[]), program.write(4, &[])), (0, 1));
}

#[test]
fn what_is_behind_a_failed_user_event_is_not_judged() {
    let mut program = Program::new();
    let user_event = program.0.add_user_event(());
    program.write(0, &[user_event]);
    program.write(1, &[]);
    program.0.fail_user_event(user_event);
    assert!(program.0.open(user_event).is_empty());
    assert_eq!((program.write(0, &[]), program.write(2, &[])), (0, 1));
}

#[test]
fn after_many_fills_none_is_taken_as_the_only_one() {
    let mut model = Model::new();
    model.mark_uninitialized(0);
    let access = |at, mode| Access {
        space: 0,
        region: Region::bytes(at, 1).unwrap(),
        mode,
        is_exact: true,
        target: (),
    };
    for at in 0..100 {
        model.add(
            Dependencies::default(),
            CommandNode { info: (), accesses: vec![access(2 * at, AccessMode::Writes)] },
        );
    }
    let is_unfilled = |at| model.reads_uninitialized(&access(at, AccessMode::Reads));
    assert!(!(0..100).any(|at| is_unfilled(2 * at)) && is_unfilled(200));
}
