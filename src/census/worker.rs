//! One worker: it expands its share of a layer, and keeps its share of the next.

use core::cell::RefCell;
use core::time::Duration;
use std::rc::Rc;
use std::sync::mpsc::Sender;
use std::time::Instant;
use std::{vec, vec::Vec};

use timely::container::CapacityContainerBuilder;
use timely::dataflow::channels::pact::Exchange;
use timely::dataflow::operators::{Operator, Probe};
use timely::dataflow::{InputHandleVec, ProbeHandle};

use super::cluster::ChannelBuilder;
use super::directory::Directory;
use super::error::CensusError;
use super::first_error::FirstError;
use super::rank_file::{Reader, Writer};
use super::sorter::Sorter;
use crate::direction::{Forward, audit};
use crate::error::{Error, Fault};
use crate::problem::{Ranked, canonicalize_state};

/// Timely's buffers are unbounded, so a worker takes a new timestamp after this many ranks, and
/// waits until the one before last has arrived everywhere.
const RANKS_PER_TICK: usize = 65_536;
/// A layer's timestamps begin at its depth times this.
const TICKS_PER_LAYER: u64 = 1 << 32;
/// Each worker checks the declarations on its first states, and then on one in `AUDIT_EVERY`.
const AUDIT_ALL_BELOW: u64 = 4096;
const AUDIT_EVERY: u64 = 1024;

/// To a worker: ranks that it owns or, with a size, the report that the sender has stored a layer.
type Message = (u64, Vec<u64>, Option<u64>);

pub struct Job<'a, P> {
    pub problem: &'a P,
    pub directory: &'a Directory,
    /// For each worker.
    pub memory: u64,
    pub first_error: &'a FirstError,
}

struct Worker<'a, P> {
    job: &'a Job<'a, P>,
    timely: timely::worker::Worker,
    input: InputHandleVec<u64, Message>,
    probe: ProbeHandle<u64>,
    inbox: Rc<RefCell<Vec<Message>>>,
    /// Its number within the process.
    thread: usize,
    sorter: Sorter<'a>,
    reports: Vec<u64>,
    expanded: u64,
}

/// Which of `workers` owns a rank. Stored layers depend on this.
#[inline]
pub fn compute_owner(rank: u64, workers: usize) -> usize {
    (((rank.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) * workers as u64) >> 32) as usize
}

impl<P: Ranked> Job<'_, P> {
    /// Runs a worker to the end. The first in each process sends the sizes that it commits.
    pub fn work(&self, link: ChannelBuilder, commits: &Sender<u64>) {
        let mut worker = None;
        self.first_error.catch_timely_panic(|| {
            let worker = worker.insert(Worker::new(self, link));
            worker.count_layers(commits).unwrap_or_else(|error| self.first_error.record(error));
        });
        // Either can panic as it drops, which during another panic would abort the process.
        if let Some(Worker { input, mut timely, .. }) = worker {
            self.first_error.catch_timely_panic(|| {
                drop(input);
                while self.first_error.cause().is_none() && timely.step_or_park(Some(POLL_INTERVAL))
                {
                }
            });
            self.first_error.catch_timely_panic(|| drop(timely));
        }
    }
}

const POLL_INTERVAL: Duration = Duration::from_millis(20);

impl<'a, P: Ranked> Worker<'a, P> {
    fn new(job: &'a Job<'a, P>, link: ChannelBuilder) -> Self {
        let config = timely::WorkerConfig::default();
        // Without a clock, `step_or_park` never parks.
        let mut timely = timely::worker::Worker::new(config, link(), Some(Instant::now()));
        let mut input = InputHandleVec::new();
        let probe = ProbeHandle::new();
        let inbox = Rc::default();
        let arrivals: Rc<RefCell<Vec<Message>>> = Rc::clone(&inbox);
        timely.dataflow(|scope| {
            let to_owner = Exchange::new(|message: &Message| message.0);
            let arrived = input
                .to_stream(scope)
                .unary::<CapacityContainerBuilder<Vec<()>>, _, _, _>(to_owner, "inbox", |_, _| {
                    move |input, _| input.for_each(|_, batch| arrivals.borrow_mut().append(batch))
                });
            arrived.probe_with(&probe);
        });
        let thread = timely.index() % job.directory.manifest.threads;
        let sorter = Sorter::new(job.directory, thread, job.memory, job.first_error);
        Self { job, timely, input, probe, inbox, thread, sorter, reports: Vec::new(), expanded: 0 }
    }

    fn count_layers(&mut self, commits: &Sender<u64>) -> Result<(), CensusError> {
        let manifest = &self.job.directory.manifest;
        let mut layers = manifest.layers.clone();
        while layers.last() != Some(&0) {
            let depth = layers.len();
            if depth > 0 {
                self.expand_layer(depth - 1)?;
            } else if compute_owner(manifest.start, self.timely.peers()) == self.timely.index() {
                self.sorter.add(&[manifest.start])?;
            }
            let end = (depth as u64 + 1) * TICKS_PER_LAYER;
            self.input.advance_to(end);
            self.wait_until(|worker| !worker.probe.less_than(&end))?;
            let stored = self.store_layer(depth)?;

            // A worker that stops closes its input, which looks just like a finished layer.
            // Only a report from every one of them proves the layer complete.
            (0..self.timely.peers() as u64)
                .for_each(|to| self.input.send((to, Vec::new(), Some(stored))));
            self.input.advance_to(end + 1);
            self.wait_until(|worker| worker.reports.len() == worker.timely.peers())?;
            layers.push(self.reports.drain(..).sum());
            if layers.iter().map(|&size| u128::from(size)).sum::<u128>()
                > manifest.rank_count.into()
            {
                return Err(Error::from(Fault::NotReversible).into());
            }
            if self.thread == 0 {
                self.job.directory.commit(&layers)?;
                let _receiver_is_closed_after_a_failure = commits.send(layers[depth]);
            }
        }
        Ok(())
    }

    /// Receives messages until `is_done`.
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Result<(), CensusError> {
        let mut timeout = Duration::ZERO;
        loop {
            self.job.first_error.check()?;
            self.timely.step_or_park(Some(core::mem::replace(&mut timeout, POLL_INTERVAL)));
            for (_, ranks, report) in self.inbox.take() {
                self.sorter.add(&ranks)?;
                self.reports.extend(report);
            }
            if is_done(self) {
                return Ok(());
            }
        }
    }

    /// Sends the neighbors of this worker's share of a layer to their owners.
    fn expand_layer(&mut self, depth: usize) -> Result<(), CensusError> {
        let mut layer = Reader::new(self.job.directory.layer(depth, self.thread));
        loop {
            let first_error = self.job.first_error;
            let tick = first_error
                .catch_user_panic(|| self.generate_ranks(&mut layer))
                .ok_or(Error::Cancelled)?;
            let (outboxes, has_more) = tick?;
            for (to, ranks) in (0..).zip(outboxes).filter(|(_, ranks)| !ranks.is_empty()) {
                self.input.send((to, ranks, None));
            }
            if !has_more {
                return Ok(());
            }
            let now = self.input.time() + 1;
            self.input.advance_to(now);
            self.wait_until(|worker| !worker.probe.less_than(&now.saturating_sub(2)))?;
        }
    }

    /// One tick's ranks for each worker, and whether the layer has more ranks.
    fn generate_ranks(&mut self, layer: &mut Reader) -> Result<(Vec<Vec<u64>>, bool), CensusError> {
        let problem = self.job.problem;
        let rank_count = self.job.problem.rank_count();
        let mut outboxes = vec![Vec::new(); self.timely.peers()];
        let mut generated = 0;
        while generated < RANKS_PER_TICK {
            let Some(rank) = layer.next()? else { return Ok((outboxes, false)) };
            if rank >= rank_count {
                return Err(layer.create_corruption_error());
            }
            let state = problem.unrank(rank);
            let mut max_rank = 0;
            if self.expanded < AUDIT_ALL_BELOW || self.expanded.is_multiple_of(AUDIT_EVERY) {
                self.job.first_error.check()?;
                audit(problem, Forward, &state, true).map_err(Error::from)?;
            }
            self.expanded += 1;
            let () = crate::problem::Requires::<P>::NO_MAX_COST;
            let () = crate::problem::Requires::<P>::NO_DOMINANCE;
            problem.successors(&state, |_, next| {
                let rank = problem.rank(&canonicalize_state(problem, next));
                let workers = outboxes.len();
                outboxes[compute_owner(rank, workers)].push(rank);
                max_rank = max_rank.max(rank);
                generated += 1;
            });
            if max_rank >= rank_count {
                return Err(Error::from(Fault::RankOutOfRange).into());
            }
        }
        Ok((outboxes, true))
    }

    /// Writes the ranks that arrived and are in neither of the two layers before, and counts them.
    fn store_layer(&mut self, depth: usize) -> Result<u64, CensusError> {
        let directory = self.job.directory;
        let mut earlier = Vec::new();
        for depth in depth.saturating_sub(2)..depth {
            let mut file = Reader::new(directory.layer(depth, self.thread));
            earlier.push((file.next()?.unwrap_or(u64::MAX), file));
        }
        let mut layer = Writer::create(directory.layer(depth, self.thread))?;
        self.sorter.drain(|rank| {
            for (head, file) in &mut earlier {
                while *head < rank {
                    *head = file.next()?.unwrap_or(u64::MAX);
                }
                if *head == rank {
                    return Ok(());
                }
            }
            layer.push(rank)
        })?;
        for (_, file) in &mut earlier {
            // Corruption in the rest changes no count, but a failing disk should not go unnoticed.
            while file.next()?.is_some() {}
        }
        let stored = layer.finish(true)?;
        directory.sync()?;
        Ok(stored)
    }
}
