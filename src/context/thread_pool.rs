//! A pool of threads, and a context for each of its workers.

use alloc::boxed::Box;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::mem::DropGuard;
use core::ops::ControlFlow::{Break, Continue};
use core::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Context, Limits, Stats, WORKER_STACK_BYTES};
use crate::error::{Abort, Error};

/// Runs searches on a pool of threads; see [`Search::threads`](crate::Search::threads).
#[derive(Debug)]
pub struct Threads {
    count: usize,
    /// Created by the first job that is large enough to distribute.
    pool: OnceLock<Result<ThreadPool, Error>>,
}

impl Threads {
    /// One thread expands a smaller layer in less time than it takes to wake the others.
    pub(crate) const WIDE_LAYER: u64 = 4096;

    pub(crate) fn new(count: usize) -> Self {
        Self { count, pool: OnceLock::new() }
    }

    /// The pool, unless it would have one thread.
    pub(crate) fn pool(&self) -> Result<Option<WorkerPool<'_>>, Abort> {
        if self.count == 1 {
            return Ok(None);
        }
        let start = || {
            ThreadPoolBuilder::new()
                .num_threads(self.count)
                .stack_size(WORKER_STACK_BYTES)
                .build()
                .map_err(|cause| Error::ThreadSpawn { cause: cause.to_string() })
        };
        let pool = self.pool.get_or_init(start).as_ref().map_err(Error::clone)?;
        Ok((pool.current_num_threads() > 1).then_some(WorkerPool(pool)))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct WorkerPool<'a>(&'a ThreadPool);

impl WorkerPool<'_> {
    pub(crate) fn threads(self) -> usize {
        self.0.current_num_threads()
    }

    /// Runs `job` on the pool, and blocks until it is done.
    pub(crate) fn install<R: Send>(
        self,
        job: impl FnOnce() -> Result<R, Abort> + Send,
    ) -> Result<R, Abort> {
        if rayon::current_thread_index().is_none() || self.0.current_thread_index().is_some() {
            return self.0.install(job);
        }
        // A worker of the caller's own pool would take up its other jobs while it waits, and so
        // start one search on top of another. Waiting for a plain thread blocks it instead.
        std::thread::scope(|scope| {
            let waiter = std::thread::Builder::new().spawn_scoped(scope, || self.0.install(job));
            let outcome =
                waiter.map_err(|cause| Error::ThreadSpawn { cause: cause.to_string() })?.join();
            outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Runs `work` for all `workers` at once, each with a context whose counts and charges go to
    /// `context`. The first error stops them all.
    pub(crate) fn fork<W: Send>(
        self,
        context: &mut Context<'_>,
        workers: &mut [W],
        work: impl Fn(&mut W, &mut Context<'_>) -> Result<(), Abort> + Sync,
    ) -> Result<(), Abort> {
        let max_memory = (context.budget.remaining() / workers.len()) as u64;
        let limits = Limits { max_memory, max_states: u64::MAX, ..context.limits };
        let children = Vec::from_iter(workers.iter().map(|_| context.child(limits, None)));
        let shared = Shared {
            parent: Mutex::new(&mut *context),
            states: AtomicU64::new(0),
            expanded: AtomicU64::new(0),
            abort: OnceLock::new(),
        };
        let run = |(worker, template): (&mut W, Context<'_>)| {
            let _stop_on_panic = DropGuard::new(&shared.abort, |abort| {
                if std::thread::panicking() {
                    abort.get_or_init(|| Abort::Cancelled);
                }
            });
            let reported = Mutex::default();
            let report = |stats: &Stats| match shared.report(stats, &reported) {
                Ok(()) => Continue(()),
                Err(_) => Break(()),
            };
            let mut child = template.child(limits, Some(Box::new(report)));
            if let Err(abort) = work(worker, &mut child) {
                shared.abort.get_or_init(|| abort);
            }
            shared.add(&child.stats, &reported);
            (child.budget.peak(), child.budget.used())
        };
        let sum = |a: (usize, usize), b: (usize, usize)| (a.0 + b.0, a.1 + b.1);
        let all = workers.par_iter_mut().zip(children).with_max_len(1);
        let (peak, used) = self.install(|| Ok(all.map(run).reduce(|| (0, 0), sum)))?;
        let outcome =
            shared.abort.get().map_or_else(|| shared.flush_counts(), |abort| Err(abort.clone()));
        context.budget.charge(peak)?;
        context.budget.refund(peak - used);
        outcome
    }
}

/// What the workers of one fork share.
struct Shared<'a, 'p> {
    parent: Mutex<&'a mut Context<'p>>,
    /// Counts that have yet to reach the parent.
    states: AtomicU64,
    expanded: AtomicU64,
    abort: OnceLock<Abort>,
}

impl Shared<'_, '_> {
    /// Adds what a worker has counted since it last `reported`.
    fn add(&self, stats: &Stats, reported: &Mutex<Stats>) {
        if let Ok(mut reported) = reported.lock() {
            self.states.fetch_add(stats.states - reported.states, Relaxed);
            self.expanded.fetch_add(stats.expanded - reported.expanded, Relaxed);
            *reported = *stats;
        }
    }

    fn report(&self, stats: &Stats, reported: &Mutex<Stats>) -> Result<(), Abort> {
        self.add(stats, reported);
        self.abort.get().map_or_else(|| self.flush_counts(), |abort| Err(abort.clone()))
    }

    /// Moves the counts to the parent, if it is unlocked. No thread waits for it, because the
    /// progress callback runs under the lock and may itself wait for this pool.
    fn flush_counts(&self) -> Result<(), Abort> {
        let Ok(mut parent) = self.parent.try_lock() else { return Ok(()) };
        let counted = parent.count_states(self.states.swap(0, Relaxed)).map_err(Abort::from);
        let counted = counted.and_then(|()| parent.count_expanded(self.expanded.swap(0, Relaxed)));
        counted.map_err(|abort| self.abort.get_or_init(|| abort).clone())
    }
}
