//! The deadline on a target that has a system clock.

use core::cell::Cell;
use core::time::Duration;
use std::time::Instant;

use crate::context::Limits;
use crate::error::Limit;

/// Reading the time costs as much as a few quick adapter calls, so up to this many share one.
const MAX_TICKS_PER_READING: u32 = 16;
/// If two readings are further apart than this, the next tick reads the clock again.
const SLOW_INTERVAL: Duration = Duration::from_millis(1);

/// Without a timeout, each method is one test of a flag.
#[derive(Clone, Debug, Default)]
pub struct Deadline {
    timer: Option<Timer>,
}

#[derive(Clone, Debug)]
struct Timer {
    end: Instant,
    last_reading: Cell<Instant>,
    ticks_per_reading: Cell<u32>,
    remaining_ticks: Cell<u32>,
}

impl Deadline {
    #[inline]
    pub(crate) fn start(limits: &Limits) -> Self {
        Self { timer: limits.timeout.and_then(Timer::after) }
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        self.timer.is_some()
    }

    /// Must be called before each call of the adapter or the heuristic, any of which may be slow.
    #[inline]
    pub(crate) fn tick(&self) -> Result<(), Limit> {
        self.timer.as_ref().map_or(Ok(()), Timer::tick)
    }

    /// Reads the time now.
    #[inline]
    pub(crate) fn check(&self) -> Result<(), Limit> {
        self.timer.as_ref().map_or(Ok(()), Timer::check)
    }
}

impl Timer {
    fn after(timeout: Duration) -> Option<Self> {
        let now = Instant::now();
        let end = now.checked_add(timeout)?;
        Some(Self {
            end,
            last_reading: now.into(),
            ticks_per_reading: 1.into(),
            remaining_ticks: 1.into(),
        })
    }

    #[cold]
    #[inline(never)]
    fn tick(&self) -> Result<(), Limit> {
        self.remaining_ticks.set(self.remaining_ticks.get() - 1);
        if self.remaining_ticks.get() == 0 { self.check() } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn check(&self) -> Result<(), Limit> {
        let now = Instant::now();
        let was_slow = now - self.last_reading.replace(now) > SLOW_INTERVAL;
        let doubled = (2 * self.ticks_per_reading.get()).min(MAX_TICKS_PER_READING);
        self.ticks_per_reading.set(if was_slow { 1 } else { doubled });
        self.remaining_ticks.set(self.ticks_per_reading.get());
        if now >= self.end { Err(Limit::Time) } else { Ok(()) }
    }
}
