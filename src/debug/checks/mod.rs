//! The checks. To add one, write its file and give it a row in the table below.

mod arguments;
mod callbacks;
mod causes;
mod command_buffers;
mod contents;
mod declarations;
mod failures;
mod freed;
mod leaks;
mod lifetimes;
mod look_ups;
mod making;
mod order;
mod recipes;
mod threads;
mod trace;
mod versions;

pub(super) use order::{check_freed, clear_order, is_anything_lent};
pub use {leaks::leaks, look_ups::Substitute};
pub(super) use {leaks::report_leaks, look_ups::SUBSTITUTE};

use super::call::{Call, Outcome};

/// A check's three moments. Its value carries what it knows of one call from each to the next.
trait Check: Sized {
    /// Reports what is wrong before the driver's call, which may crash. It gives nothing if the
    /// other two moments have no work.
    fn validate(call: &Call<'_>) -> Option<Self>;

    /// Records what a callback or another thread may need while the driver's call runs.
    fn record_before(&mut self, _call: &Call<'_>) {}

    /// Records what the call has done, or takes back what it has not.
    fn record_after(self, _call: &Call<'_>, _outcome: &mut Outcome) {}
}

macro_rules! checks {
    ($($name:ident: $check:ty,)*) => {
        /// The checks that have work in one call.
        pub(super) struct Checks {
            $($name: Option<$check>,)*
        }

        impl Checks {
            #[inline]
            pub(super) fn validate(call: &Call<'_>) -> Self {
                Self { $($name: <$check>::validate(call),)* }
            }

            #[inline]
            pub(super) fn record_before(&mut self, call: &Call<'_>) {
                $(if let Some(check) = &mut self.$name {
                    check.record_before(call);
                })*
            }

            #[inline]
            pub(super) fn record_after(self, call: &Call<'_>, outcome: &mut Outcome) {
                $(if let Some(check) = self.$name {
                    check.record_after(call, outcome);
                })*
            }
        }
    };
}

// Each moment walks these from the top, so a row may use what those above it have recorded.
checks! {
    lifetimes: lifetimes::Lifetimes,
    versions: versions::Versions,
    making: making::Making,
    recipes: recipes::Recipes,
    callbacks: callbacks::Callbacks,
    setting: arguments::Setting,
    freed: freed::Freed,
    contents: contents::Contents,
    command_buffers: command_buffers::CommandBuffers,
    threads: threads::Visit,
    lives: order::Lives,
    waits: order::Waits,
    recording: order::Recording,
    enqueuing: order::Enqueuing,
    relaying: order::Relaying,
    look_up: look_ups::LookUp,
    trace: trace::Trace,
    failures: failures::Failures,
}
