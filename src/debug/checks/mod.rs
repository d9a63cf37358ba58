//! The checks. To add one, write its file and name it in each phase below in which it has work.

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

macro_rules! checks {
    ($($name:ident: $check:ty,)*) => {
        /// The checks that have work in one call. Each value carries what it knows from one phase to
        /// the next. A check that carries nothing is a plain function.
        pub(super) struct Checks {
            $($name: Option<$check>,)*
        }

        impl Checks {
            /// This neither reports nor changes the program's record.
            #[inline]
            pub(super) fn select(call: &Call<'_>) -> Self {
                Self { $($name: <$check>::select(call),)* }
            }
        }
    };
}

checks! {
    lifetimes: lifetimes::Lifetimes,
    making: making::Making,
    recipes: recipes::Recipes,
    argument: arguments::Setting,
    contents: contents::Contents,
    threads: threads::Visit,
    order: order::Order,
    callback: order::Relaying,
    trace: trace::Trace,
}

/// Calls a method of each of these checks that has work.
macro_rules! each {
    ($checks:ident.[$($name:ident),*].$method:ident $arguments:tt) => {$(
        if let Some(check) = &mut $checks.$name {
            check.$method $arguments;
        }
    )*};
}

/// The phases, in their order. Only those that judge report, only those that record change the record,
/// and only those that intercept change what the driver or the program gets.
impl Checks {
    /// The driver may crash on what is found here.
    #[inline]
    pub(super) fn judge_arguments(&mut self, call: &Call<'_>) {
        freed::judge(call);
        versions::judge(call);
        each!(self.[argument, contents].judge_arguments(call));
    }

    /// What a callback or another thread may need while the driver's call runs.
    #[inline]
    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        callbacks::record(call);
        // `lifetimes` counts a release, after which the others would not find the object live.
        each!(self.[threads, order, making, recipes, lifetimes].record_before(call));
    }

    /// What has come to light by putting the call in the record.
    #[inline]
    pub(super) fn judge_record(&mut self, call: &Call<'_>) {
        each!(self.[threads, order, trace].judge_record(call));
    }

    #[inline]
    pub(super) fn intercept_arguments(&mut self, call: &Call<'_>) {
        let command = self.order.as_ref().and_then(order::Order::command);
        each!(self.[callback].intercept_arguments(call, command));
    }

    /// This comes right after the driver's call.
    #[inline]
    pub(super) fn intercept_outcome(&mut self, call: &Call<'_>, outcome: &mut Outcome) {
        each!(self.[callback].intercept_outcome(call, outcome));
        look_ups::intercept_outcome(call, outcome);
    }

    /// What the call has done, or taking back what it has not. A check may use what those before it
    /// have recorded.
    #[inline]
    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &mut Outcome) {
        each!(self.[lifetimes, making].record_after(call, outcome));
        each!(self.[recipes, argument, contents, threads, order].record_after(call, outcome));
        command_buffers::record(call, outcome);
    }

    #[inline]
    pub(super) fn judge_outcome(&mut self, call: &Call<'_>, outcome: &Outcome) {
        each!(self.[argument, order, trace].judge_outcome(call, outcome));
        failures::judge(call, outcome);
    }
}
