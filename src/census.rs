//! A layer census that outgrows memory, survives a kill, and spans machines.
//! `docs/distributed.md` gives the protocol and the directory format.

mod audit;
mod cluster;
mod directory;
mod error;
mod first_error;
mod manifest;
mod rank_file;
mod sorter;
mod worker;

use core::ops::ControlFlow;
use core::time::Duration;
use std::path::PathBuf;
use std::string::String;
use std::sync::mpsc;
use std::thread;
use std::vec::Vec;

use audit::audit_checkpoint;
use cluster::{Cluster, Credentials, Secret};
use directory::Directory;
pub use error::CensusError;
use first_error::FirstError;
use manifest::Manifest;
use worker::Job;

use crate::context::WORKER_STACK_BYTES;
use crate::error::Error;
use crate::problem::{Ranked, canonicalize_state, checked_rank};

/// A shorter secret could be guessed from one recorded handshake.
const MIN_SECRET_BYTES: usize = 16;

/// Counts the states at each distance from a start, with the layers on disk.
///
/// Only the last layers are kept, as sorted and compressed files, so ranks may be sparse and the
/// space far larger than memory. Run again on the same directory, it resumes from the last layer
/// that it finished.
///
/// ```
/// # use statewalk::{Census, Ranked, SearchProblem};
/// # use std::ops::ControlFlow;
/// struct Bits;
///
/// impl SearchProblem for Bits {
///     type State = u64;
///     type Move = ();
///     const REVERSIBLE: bool = true;
///     fn successors(&self, bits: &u64, mut emit: impl FnMut((), u64)) {
///         [0, 20, 40].into_iter().for_each(|bit| emit((), bits ^ 1 << bit));
///     }
///     fn is_goal(&self, _: &u64) -> bool { false }
/// }
///
/// impl Ranked for Bits {
///     fn rank_count(&self) -> u64 { 1 << 41 }
///     fn rank(&self, &bits: &u64) -> u64 { bits }
///     fn unrank(&self, rank: u64) -> u64 { rank }
/// }
///
/// # let directory = tempfile::tempdir()?;
/// # let directory = directory.path();
/// let counts = Census::new("three bits", directory).run(Bits, 0, |_| ControlFlow::Continue(()))?;
/// assert_eq!(counts.layer_sizes(), [1, 3, 3, 1]);
/// assert_eq!(counts.farthest().collect::<Result<Vec<_>, _>>()?, [1 | 1 << 20 | 1 << 40]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Census {
    key: String,
    directory: PathBuf,
    max_memory: u64,
    threads: usize,
    hosts: Vec<String>,
    process: usize,
    /// `None` without a cluster.
    secret: Option<Secret>,
    deadline: Duration,
}

/// A finished [`Census`]. It holds the directory's lock.
#[derive(Debug)]
pub struct Counted<P> {
    problem: P,
    directory: Directory,
}

impl Census {
    /// A census in `directory` of the problem that `key` names. The key must change whenever the
    /// moves or the ranking do. A run tests the stored layers against its moves, but only near the start
    /// and at a sample of other states.
    pub fn new(key: impl Into<String>, directory: impl Into<PathBuf>) -> Self {
        Self {
            key: key.into(),
            directory: directory.into(),
            max_memory: 256 << 20,
            threads: 0,
            hosts: Vec::new(),
            process: 0,
            secret: None,
            deadline: Duration::from_secs(30),
        }
    }

    /// The bytes that this process fills before it spills to disk: 256 MiB by default.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = bytes;
        self
    }

    /// The workers in each process, which fix how the files are divided. The default, 0, is the
    /// number that the directory was created with, or else one for each core.
    pub fn threads(mut self, count: usize) -> Self {
        self.threads = count;
        self
    }

    /// Runs as number `process`, from 0, of the processes at `hosts`, each a `host:port`.
    /// It listens only on its own address; without this call it opens no socket.
    ///
    /// Every process needs the same `hosts` and the same `secret`, with which both ends of each
    /// connection authenticate. Use at least 32 random bytes; [`run`](Self::run) rejects a
    /// secret of under 16. The traffic that follows is **neither encrypted nor protected against modification**.
    pub fn cluster(
        mut self,
        hosts: impl IntoIterator<Item: Into<String>>,
        process: usize,
        secret: impl AsRef<[u8]>,
    ) -> Self {
        self.hosts = hosts.into_iter().map(Into::into).collect();
        self.process = process;
        self.secret = Some(Secret(secret.as_ref().into()));
        self
    }

    /// How long to wait for another process to appear, or to send its next heartbeat: 30 seconds
    /// by default.
    pub fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = deadline;
        self
    }

    /// Counts to the end. `on_layer` gets the sizes of all the layers so far, on the calling
    /// thread, after resuming and after each commit; `Break` cancels.
    ///
    /// # Complexity
    /// One sort of the ranks of each layer's neighbors. The disk holds three layers and that sort.
    ///
    /// # Errors
    /// See [`CensusError`]. What was committed stays, and a later run resumes from it.
    /// `REVERSIBLE` and the ranks are only sampled, so [`check`](crate::check) the adapter first.
    pub fn run<P: Ranked + Sync>(
        &self,
        problem: P,
        start: P::State,
        mut on_layer: impl FnMut(&[u64]) -> ControlFlow<()>,
    ) -> Result<Counted<P>, CensusError> {
        const { assert!(P::REVERSIBLE, "a `Census` needs `const REVERSIBLE: bool = true;`") };
        let expected = Manifest {
            key: self.key.clone(),
            rank_count: problem.rank_count(),
            start: checked_rank(&problem, &canonicalize_state(&problem, start))
                .map_err(Error::from)?,
            processes: self.hosts.len().max(1),
            threads: self.threads,
            process: self.process,
            layers: Vec::new(),
        };
        if let Some(len) =
            self.secret.as_ref().map(|secret| secret.0.len()).filter(|&len| len < MIN_SECRET_BYTES)
        {
            return Err(CensusError::Cluster(std::format!(
                "the cluster's secret has {len} bytes, expected at least {MIN_SECRET_BYTES}"
            )));
        }
        let credentials =
            self.secret.as_ref().map(|secret| Credentials::new(secret, &self.hosts, self.process));
        let addresses = cluster::resolve(&self.hosts, self.process)?;
        let mut directory = Directory::open(&self.directory, expected)?;
        let mut layers = Vec::new();
        let cluster = Cluster::join(
            &addresses,
            credentials.as_ref(),
            &mut directory.manifest,
            self.deadline,
        )?;

        let memory = self.max_memory / directory.manifest.threads as u64;
        let first_error = FirstError::default();
        let job =
            Job { problem: &problem, directory: &directory, memory, first_error: &first_error };
        let mut report = |layers: &[u64]| {
            if on_layer(strip_final_layer(layers)).is_break() {
                first_error.record(Error::Cancelled.into());
            }
        };
        cluster.monitor(&first_error, || {
            // The audit can outlast the deadline, so it runs while heartbeats are being sent. It must pass
            // before an older layer is deleted for one that only a peer has committed.
            let audit = || audit_checkpoint(&problem, &directory, &first_error);
            first_error.catch_user_panic(audit).ok_or(Error::Cancelled)??;
            directory.recover_checkpoint()?;
            layers.clone_from(&directory.manifest.layers);
            first_error.catch_user_panic(|| report(&layers));
            cluster.connect_workers(directory.manifest.threads, &first_error, |links| {
                let (commits, committed) = mpsc::channel();
                thread::scope(|scope| {
                    for link in links {
                        let job = &job;
                        let commits = commits.clone();
                        let work = move || job.work(link, &commits);
                        let named = thread::Builder::new()
                            .name("census-worker".into())
                            .stack_size(WORKER_STACK_BYTES);
                        named.spawn_scoped(scope, work).map_err(|cause| Error::ThreadSpawn {
                            cause: std::string::ToString::to_string(&cause),
                        })?;
                    }
                    drop(commits);
                    for size in committed {
                        layers.push(size);
                        first_error.catch_user_panic(|| report(&layers));
                    }
                    Ok(())
                })
            })
        });
        first_error.into_result(layers.last() == Some(&0))?;
        directory.manifest.layers = layers;
        Ok(Counted { problem, directory })
    }
}

/// A finished census ends its layers with an empty one.
fn strip_final_layer(layers: &[u64]) -> &[u64] {
    layers.strip_suffix(&[0]).unwrap_or(layers)
}

impl<P: Ranked> Counted<P> {
    /// How many states lie at each distance, over all processes.
    #[must_use]
    pub fn layer_sizes(&self) -> &[u64] {
        strip_final_layer(&self.directory.manifest.layers)
    }

    /// Reads this process's share of the last layer: all of it, without a cluster.
    pub fn farthest(&self) -> impl Iterator<Item = Result<P::State, CensusError>> {
        let depth = self.layer_sizes().len() - 1;
        let directory = &self.directory;
        let ranks = (0..directory.manifest.threads).flat_map(move |thread| {
            let mut file = Some(rank_file::Reader::new(directory.layer(depth, thread)));
            core::iter::from_fn(move || {
                let rank = file.as_mut()?.next().transpose();
                file.take_if(|_| matches!(rank, Some(Err(_))));
                rank
            })
        });
        ranks.map(|rank| Ok(self.problem.unrank(rank?)))
    }
}
