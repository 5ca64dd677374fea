//! The connections between processes: made within a deadline, and watched by a heartbeat.
//!
//! Each pair has two. Timely gets one. The other carries lines: empty for a heartbeat, or the
//! sender's final status, which is `done` or an error message.

mod authentication;
mod handshake;

use core::time::Duration;
use std::boxed::Box;
use std::format;
use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr};
use std::string::{String, ToString};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::vec::Vec;

pub use authentication::{Credentials, Secret};
use handshake::Peer;
pub use handshake::resolve;
use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};

use super::error::CensusError;
use super::first_error::FirstError;
use super::manifest::Manifest;

const DONE: &str = "done";

/// Makes a worker's channels to the others. It must be called on the worker's own thread.
pub type ChannelBuilder = Box<dyn FnOnce() -> Allocator + Send>;

fn build_links<B: Send + 'static>(
    builders: Vec<B>,
    build: fn(B) -> Allocator,
) -> Vec<ChannelBuilder> {
    builders.into_iter().map(|builder| Box::new(move || build(builder)) as ChannelBuilder).collect()
}

pub struct Cluster {
    process: usize,
    /// Every other process, in order.
    peers: Vec<Peer>,
    deadline: Duration,
}

impl Cluster {
    /// Connects to the other processes, and brings `manifest` up to the last layer that any has
    /// committed. The caller must verify its local files of that layer before it commits.
    pub fn join(
        addresses: &[SocketAddr],
        credentials: Option<&Credentials>,
        manifest: &mut Manifest,
        deadline: Duration,
    ) -> Result<Self, CensusError> {
        // Sockets reject a timeout of zero, and a huge one overflows `Instant`.
        let deadline = deadline.clamp(Duration::from_millis(100), Duration::from_secs(1 << 30));
        let peers = match credentials {
            Some(credentials) => {
                handshake::connect_peers(addresses, credentials, manifest, deadline)?
            }
            None => Vec::new(),
        };
        for Peer { name, layers, .. } in &peers {
            let local_layers = &manifest.layers;
            let difference = match layers.iter().zip(local_layers).position(|(a, b)| a != b) {
                Some(depth) => format!(
                    "{} states in layer {depth}, expected {}",
                    layers[depth], local_layers[depth]
                ),
                None if layers.len().abs_diff(local_layers.len()) > 1 => {
                    format!("{} layers, and this process has {}", layers.len(), local_layers.len())
                }
                None => continue,
            };
            return Err(CensusError::Cluster(format!(
                "{name} has {difference}; the directories are not from one run"
            )));
        }
        let all = peers.iter().map(|peer| &peer.layers).chain([&manifest.layers]);
        manifest.layers = all.max_by_key(|layers| layers.len()).cloned().unwrap_or_default();
        Ok(Self { process: manifest.process, peers, deadline })
    }

    /// Calls `work` while sending heartbeats and monitoring the peers. Every failure goes to `first_error`.
    pub fn monitor(
        &self,
        first_error: &FirstError,
        work: impl FnOnce() -> Result<(), CensusError>,
    ) {
        let (running, stopped) = mpsc::channel::<()>();
        thread::scope(|scope| {
            for peer in &self.peers {
                scope.spawn(|| self.monitor_peer(peer, first_error));
            }
            scope.spawn(|| self.send_heartbeats(stopped, first_error));
            work().unwrap_or_else(|error| first_error.record(error));
            drop(running);
        });
    }

    /// Calls `work` with a link for each of `threads` workers. Call it inside [`Self::monitor`].
    pub fn connect_workers(
        &self,
        threads: usize,
        first_error: &FirstError,
        work: impl FnOnce(Vec<ChannelBuilder>) -> Result<(), CensusError>,
    ) -> Result<(), CensusError> {
        let hooks = Hooks::default();
        let local = ProcessBuilder::new_typed_vector(threads, hooks.refill.clone(), None);
        if self.peers.is_empty() {
            return work(build_links(local, |builder| Allocator::Process(builder.build())));
        }
        let start = || {
            let sockets = self.peers.iter().map(|peer| peer.data.try_clone().map(Some));
            let mut sockets = sockets.collect::<Result<Vec<_>, _>>()?;
            sockets.insert(self.process, None);
            initialize_networking_from_sockets(local, sockets, self.process, threads, hooks)
        };
        let (builders, guard) = start().map_err(|error| {
            CensusError::Cluster(format!("cannot start the network threads: {error}"))
        })?;
        work(build_links(builders, |builder| Allocator::Tcp(builder.build())))
            .unwrap_or_else(|error| first_error.record(error));
        // This waits for the peers to finish, so the heartbeat must still be going.
        first_error.catch_timely_panic(|| drop(guard));
        Ok(())
    }

    /// Sends heartbeats to the peers until the run ends, and then the final status.
    fn send_heartbeats(&self, stopped: mpsc::Receiver<()>, first_error: &FirstError) {
        // A peer that cannot be written to is reported by `monitor_peer`.
        let broadcast_line = |line: &str| {
            for mut control in self.peers.iter().map(|peer| &peer.control) {
                let _ = control.write_all(format!("{line}\n").as_bytes());
            }
        };
        let interval = (self.deadline / 4).min(Duration::from_millis(50));
        while first_error.cause().is_none()
            && stopped.recv_timeout(interval) == Err(RecvTimeoutError::Timeout)
        {
            broadcast_line("");
        }
        broadcast_line(
            &first_error.cause().map_or(DONE.into(), |cause| cause.to_string().replace('\n', " ")),
        );
        // This wakes `monitor_peer`, and any of timely's threads that a silent peer blocks.
        for Peer { control, data, .. } in &self.peers {
            let _ = control.shutdown(Shutdown::Read);
            let _ = first_error.cause().map(|_| data.shutdown(Shutdown::Both));
        }
    }

    fn monitor_peer(&self, Peer { name, control, .. }: &Peer, first_error: &FirstError) {
        let mut lines = BufReader::new(control);
        let mut line = String::new();
        let reason = loop {
            line.clear();
            match lines.by_ref().take(4096).read_line(&mut line).map_err(|error| error.kind()) {
                Ok(_) if line == "\n" => {}
                Ok(_) if line.trim_end() == DONE => return,
                Ok(1..) => break format!("failed: {}", line.trim_end()),
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                    break format!("has been silent for {:?}", self.deadline);
                }
                Ok(0) | Err(_) => break "has gone away".into(),
            }
        };
        first_error.record(CensusError::Cluster(format!("{name} {reason}")));
    }
}
