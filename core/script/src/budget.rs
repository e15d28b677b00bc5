//! The time and the memory of one call. Counting operations bounds neither, since one operation can copy megabytes.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::OnceLock;
use std::time::Duration;

use netloom_model::limits;
use rhai::{Dynamic, Engine};

use crate::{Mishap, Powers};

/// Operations between two readings of the clock. Most guards end before the first.
const CLOCK_INTERVAL: u64 = 16;
/// The memory of a literal's value, for each byte of its source.
const MAX_LITERAL_EXPANSION: usize = 64;

/// What only the program around this crate can measure.
#[derive(Clone, Copy)]
pub struct HostMeters {
    /// A monotonic time.
    pub read_clock: fn() -> Duration,
    /// The bytes that the process has allocated and not freed.
    pub read_allocated_bytes: fn() -> usize,
}

static HOST_METERS: OnceLock<HostMeters> = OnceLock::new();

/// Turns on the limits on every script's time and memory. A second call has no effect.
pub fn install_host_meters(meters: HostMeters) {
    HOST_METERS.get_or_init(|| meters);
}

/// Watches the calls of the engines that it is attached to, one at a time.
#[derive(Default)]
pub(crate) struct Budget {
    /// A call's first reading of each meter.
    start_time: Cell<Option<Duration>>,
    start_bytes: Cell<Option<usize>>,
    /// Beyond [`limits::SCRIPT_MEMORY`].
    extra_bytes: usize,
}

impl Budget {
    /// For evaluating the literals of a source of `source_bytes`, however long that is.
    pub fn for_literals(source_bytes: usize) -> Self {
        Self { extra_bytes: source_bytes.saturating_mul(MAX_LITERAL_EXPANSION), ..Self::default() }
    }

    /// Makes `engine` end a call that passes a limit, or that `powers` cancel.
    pub fn attach(self: &Rc<Self>, engine: &mut Engine, powers: Rc<dyn Powers>) {
        let budget = self.clone();
        engine.on_progress(move |operation_count| {
            let cause = budget.check_memory().or_else(|| {
                operation_count.is_multiple_of(CLOCK_INTERVAL).then(|| budget.check_time(&*powers))?
            })?;
            Some(Dynamic::from(Mishap::new(cause)))
        });
    }

    pub fn begin_call(&self) {
        self.start_time.set(None);
        self.start_bytes.set(None);
    }

    /// Runs `wait`, whose time is not the script's own.
    pub fn exclude_time<T>(&self, wait: impl FnOnce() -> T) -> T {
        let Some((meters, start_time)) = HOST_METERS.get().zip(self.start_time.get()) else { return wait() };
        let wait_start = (meters.read_clock)();
        let result = wait();
        self.start_time.set(Some(start_time + (meters.read_clock)().saturating_sub(wait_start)));
        result
    }

    /// Returns why the call must end, if it must. Runs at every operation, since each can double the memory.
    fn check_memory(&self) -> Option<String> {
        let allocated_bytes = (HOST_METERS.get()?.read_allocated_bytes)();
        let start_bytes = self.start_bytes.get().unwrap_or(allocated_bytes);
        self.start_bytes.set(Some(start_bytes));
        (allocated_bytes.saturating_sub(start_bytes) > limits::SCRIPT_MEMORY.saturating_add(self.extra_bytes))
            .then(|| format!("It used more than {} MB of memory, the limit.", limits::SCRIPT_MEMORY >> 20))
    }

    /// Returns why the call must end, if it is cancelled or overdue.
    fn check_time(&self, powers: &dyn Powers) -> Option<String> {
        if powers.is_cancelled() {
            return Some(crate::powers::CANCELLED.into());
        }
        let now = (HOST_METERS.get()?.read_clock)();
        let start_time = self.start_time.get().unwrap_or(now);
        self.start_time.set(Some(start_time));
        (now.saturating_sub(start_time) > Duration::from_secs(limits::SCRIPT_SECONDS))
            .then(|| format!("It computed for more than {} seconds, the limit.", limits::SCRIPT_SECONDS))
    }
}
