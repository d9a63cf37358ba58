use super::*;
use crate::debug::functions::action::Allocation;
use crate::debug::reports::Place;

fn add(record: &Record, class: Class, address: usize, state: State) -> Arc<Object> {
    record.add(Object::new(
        class,
        address,
        Some(Place::unknown("make")),
        Inherited::default(),
        state,
    ))
}

fn allocate(record: &Record, address: usize, size: usize) -> Arc<Object> {
    let memory = Memory::new(MemoryType::Allocation(Allocation::Svm), 0, size, Storage::default());
    add(record, Class::Allocation, address, State::Memory(memory))
}

fn release(record: &Record, object: &Arc<Object>) {
    assert!(object.release(|| Release { place: Place::unknown("release"), is_pending: false }));
    record.remember_released(object.clone());
}

#[test]
fn each_class_has_its_own_addresses() {
    let record = Record::new();
    release(&record, &add(&record, Class::Sampler, 8, State::Plain));
    add(&record, Class::Device, 8, State::Plain);
    assert!(!record.find(Class::Sampler, 8).unwrap().is_live());
    assert!(record.find(Class::Device, 8).unwrap().is_live());
    assert_eq!(record.unreleased().len(), 1);
}

#[test]
fn the_oldest_release_is_forgotten_but_not_a_new_object_at_its_address() {
    let record = Record::new();
    for address in 0..REMEMBERED + 2 {
        release(&record, &add(&record, Class::Sampler, address, State::Plain));
        if address == 0 {
            add(&record, Class::Sampler, 0, State::Plain);
        }
    }
    let lives = [0, 1, 2].map(|it| record.find(Class::Sampler, it).map(|it| it.is_live()));
    assert_eq!(lives, [Some(true), None, Some(false)]);
}

#[test]
fn a_pointer_belongs_to_the_newest_allocation_around_it() {
    let record = Record::new();
    release(&record, &allocate(&record, 1100, 50));
    let start = |address| record.allocation_at(address).map(|it| it.address);
    assert_eq!([1099, 1100, 1149, 1150].map(start), [None, Some(1100), Some(1100), None]);
    allocate(&record, 1000, 200);
    assert_eq!(start(1120), Some(1000));
}
