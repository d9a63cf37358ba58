//! The checks. To add one, write its file and name it in each phase below in which it has work.

mod arguments;
mod buffer_contents;
mod builds;
mod callback_threads;
mod causes;
mod command_buffer_states;
mod context_callbacks;
mod creation;
mod declarations;
mod failures;
mod function_addresses;
mod leaks;
mod order;
mod other_libraries;
mod ref_counts;
mod shared_kernels;
mod trace;
mod use_after_release;
mod versions;

pub(super) use order::{check_freed, clear_order, has_host_accesses};
pub use {function_addresses::Substitute, leaks::leaks};
pub(super) use {function_addresses::SUBSTITUTE, leaks::report_leaks};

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
    ref_counts: ref_counts::RefCounts,
    creation: creation::Creation,
    builds: builds::BuildCall,
    argument: arguments::SetArgument,
    contents: buffer_contents::BufferContents,
    threads: shared_kernels::KernelCall,
    order: order::Order,
    callback: order::CallbackWrapper,
    context_callback: context_callbacks::ContextCallback,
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
        use_after_release::judge(call);
        versions::judge(call);
        each!(self.[argument, contents].judge_arguments(call));
    }

    /// What a callback or another thread may need while the driver's call runs.
    #[inline]
    pub(super) fn record_before(&mut self, call: &Call<'_>) {
        callback_threads::record(call);
        // `ref_counts` counts a release, after which the others would not find the object live.
        each!(self.[threads, order, creation, builds, ref_counts].record_before(call));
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
        each!(self.[context_callback].intercept_arguments(call));
    }

    /// This comes right after the driver's call.
    #[inline]
    pub(super) fn intercept_outcome(&mut self, call: &Call<'_>, outcome: &mut Outcome) {
        each!(self.[callback, context_callback].intercept_outcome(call, outcome));
        function_addresses::intercept_outcome(call, outcome);
    }

    /// What the call has done, or taking back what it has not. A check may use what those before it
    /// have recorded.
    #[inline]
    pub(super) fn record_after(&mut self, call: &Call<'_>, outcome: &mut Outcome) {
        each!(self.[ref_counts, creation].record_after(call, outcome));
        each!(self.[builds, argument, contents, threads, order].record_after(call, outcome));
        command_buffer_states::record(call, outcome);
        other_libraries::record(call, outcome);
    }

    #[inline]
    pub(super) fn judge_outcome(&mut self, call: &Call<'_>, outcome: &Outcome) {
        each!(self.[argument, order, trace].judge_outcome(call, outcome));
        failures::judge(call, outcome);
        other_libraries::judge(call);
    }
}
