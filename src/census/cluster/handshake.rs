//! Connects to the other processes, and checks that they run the same census.
//!
//! A process opens two connections to each process before it in the host list, and accepts two from
//! each process after it. Once a connection is authenticated, both ends send their manifest, after
//! its length as four little-endian bytes.

use core::time::Duration;
use std::format;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::string::String;
use std::thread::sleep;
use std::time::Instant;
use std::vec::Vec;

use super::authentication::{Authenticator, Credentials, HandshakeError, HandshakeRole};
use crate::census::error::CensusError::{self, Cluster};
use crate::census::manifest::Manifest;

const POLL_INTERVAL: Duration = Duration::from_millis(2);
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// Timeout for authenticating one connection, and for each read or write of a manifest.
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(5);
/// Limit on the accepted connections that await authentication, besides one for each process.
const MAX_PENDING_CONNECTIONS: usize = 64;
const MAX_MANIFEST_BYTES: u32 = 16 << 20;
/// Channel 0 is the control connection, and channel 1 the data connection.
const CHANNEL_COUNT: usize = 2;

pub struct Peer {
    pub name: String,
    pub layers: Vec<u64>,
    pub control: TcpStream,
    pub data: TcpStream,
}

pub fn resolve(hosts: &[String], process: usize) -> Result<Vec<SocketAddr>, CensusError> {
    if process >= hosts.len().max(1) {
        let process_count = hosts.len().max(1);
        return Err(Cluster(format!("process index {process} is out of range 0..{process_count}")));
    }
    let mut addresses = Vec::new();
    for host in hosts {
        let found = host
            .to_socket_addrs()
            .and_then(|mut all| all.next().ok_or(io::ErrorKind::NotFound.into()));
        let address = found
            .map_err(|error| Cluster(format!("{host:?} is not a valid `host:port`: {error}")))?;
        if addresses.contains(&address) || address.port() == 0 || address.ip().is_unspecified() {
            return Err(Cluster(format!(
                "{host:?} must be the address and port of exactly one process"
            )));
        }
        addresses.push(address);
    }
    // Debian gives a machine's own name a loopback address. Only later processes connect to this one.
    if let Some([own, clients @ ..]) = addresses.get(process..)
        && own.ip().is_loopback()
        && let Some(client) = clients.iter().find(|client| !client.ip().is_loopback())
    {
        return Err(Cluster(format!(
            "{:?} is the loopback address {} on this machine, which the process at {client} \
             cannot reach; list this machine by its address on the network",
            hosts[process],
            own.ip()
        )));
    }
    Ok(addresses)
}

/// Returns every other process, in order. A connection that fails is dropped, and only `timeout`
/// or an authenticated peer of another census is an error.
pub fn connect_peers(
    addresses: &[SocketAddr],
    credentials: &Credentials,
    manifest: &Manifest,
    timeout: Duration,
) -> Result<Vec<Peer>, CensusError> {
    if addresses.len() < 2 {
        return Ok(Vec::new());
    }
    let own_address = addresses[manifest.process];
    let listener = TcpListener::bind(own_address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|error| Cluster(format!("cannot listen on {own_address}: {error}")))?;
    let mut connector = Connector {
        credentials,
        manifest,
        deadline: Instant::now() + timeout,
        connections: addresses.iter().map(|_| Vec::new()).collect(),
        pending: Vec::new(),
        last_error: None,
    };
    let format_name = |process: usize| format!("process {process} at {}", addresses[process]);

    while let Some(process) = connector.find_missing_process() {
        if Instant::now() >= connector.deadline {
            let name = format_name(process);
            let cause = connector.last_error.map(|error| format!("; {error}")).unwrap_or_default();
            return Err(Cluster(format!("{name} did not answer within {timeout:?}{cause}")));
        }
        if process < manifest.process {
            connector.connect(process, addresses[process])?;
        } else {
            connector.poll_listener(&listener)?;
        }
    }

    let mut peers = Vec::new();
    for (process, channels) in connector.connections.into_iter().enumerate() {
        let Ok([(control, layers), (data, _)]) = <[_; CHANNEL_COUNT]>::try_from(channels) else {
            continue;
        };
        let name = format_name(process);
        set_timeouts(&control, Some(timeout))
            .and(set_timeouts(&data, None))
            .map_err(|error| Cluster(format!("{name}: {error}")))?;
        peers.push(Peer { name, layers, control, data });
    }
    Ok(peers)
}

struct Connector<'a> {
    credentials: &'a Credentials,
    manifest: &'a Manifest,
    deadline: Instant,
    /// By process index and channel index: an authenticated stream, and the peer's layer sizes.
    connections: Vec<Vec<(TcpStream, Vec<u64>)>>,
    /// The accepted connections that await authentication, oldest first.
    pending: Vec<PendingConnection<'a>>,
    /// Describes the last connection dropped for a protocol error, for the timeout's message.
    last_error: Option<String>,
}

struct PendingConnection<'a> {
    authenticator: Authenticator<'a>,
    address: SocketAddr,
    deadline: Instant,
}

impl Connector<'_> {
    fn find_missing_process(&self) -> Option<usize> {
        (0..self.connections.len()).find(|&process| {
            process != self.manifest.process && self.connections[process].len() < CHANNEL_COUNT
        })
    }

    /// `HANDSHAKE_TIMEOUT`, or the time until `deadline` if that is less. Sockets reject zero.
    fn compute_timeout(&self) -> Duration {
        let remaining = self.deadline.saturating_duration_since(Instant::now());
        remaining.clamp(POLL_INTERVAL, HANDSHAKE_TIMEOUT)
    }

    /// Makes one attempt to open the next channel to `process`.
    fn connect(&mut self, process: usize, address: SocketAddr) -> Result<(), CensusError> {
        let channel = self.connections[process].len();
        let result = self.authenticate_server(process, channel, address);
        match result.and_then(|stream| self.exchange_manifests(stream, process)) {
            Ok((stream, manifest)) => return self.add_connection(channel, stream, manifest),
            Err(error) => self.record_error(address, &error),
        }
        // The peer may have restarted, so both channels are opened again.
        self.connections[process].clear();
        sleep(RETRY_INTERVAL);
        Ok(())
    }

    fn authenticate_server(
        &self,
        expected_process: usize,
        channel: usize,
        address: SocketAddr,
    ) -> Result<TcpStream, HandshakeError> {
        let stream = TcpStream::connect_timeout(&address, self.compute_timeout())?;
        // Connecting to a local port that has no listener can connect a socket to itself.
        if stream.local_addr()? == stream.peer_addr()? {
            return Err(io::Error::from(ErrorKind::NotConnected).into());
        }
        let deadline = Instant::now() + self.compute_timeout();
        let mut client =
            Authenticator::new(self.credentials, HandshakeRole::Client, channel, stream)?;
        while Instant::now() < deadline {
            match client.poll()? {
                Some((process, _)) if process == expected_process => {
                    return Ok(client.into_stream());
                }
                Some((process, channel)) => {
                    return Err(HandshakeError::UnexpectedIndexes { process, channel });
                }
                None => sleep(POLL_INTERVAL),
            }
        }
        Err(io::Error::from(ErrorKind::TimedOut).into())
    }

    /// Accepts at most one connection, and advances every pending one. None of them can block.
    fn poll_listener(&mut self, listener: &TcpListener) -> Result<(), CensusError> {
        if self.accept_connection(listener).is_err() {
            sleep(POLL_INTERVAL);
        }
        for mut connection in core::mem::take(&mut self.pending) {
            match connection.authenticator.poll() {
                Ok(Some((process, channel))) => self.add_client(connection, process, channel)?,
                Ok(None) if Instant::now() < connection.deadline => self.pending.push(connection),
                Ok(None) => {}
                Err(error) => self.record_error(connection.address, &error),
            }
        }
        Ok(())
    }

    fn accept_connection(&mut self, listener: &TcpListener) -> io::Result<()> {
        let (stream, address) = listener.accept()?;
        let authenticator = Authenticator::new(self.credentials, HandshakeRole::Server, 0, stream)?;
        if self.pending.len() >= MAX_PENDING_CONNECTIONS + self.connections.len() {
            let silent_index = self.pending.iter().position(|c| !c.authenticator.has_peer_hello());
            self.pending.remove(silent_index.unwrap_or(0));
        }
        let deadline = Instant::now() + HANDSHAKE_TIMEOUT;
        self.pending.push(PendingConnection { authenticator, address, deadline });
        Ok(())
    }

    /// Completes the handshake with a client that has authenticated as `process`.
    fn add_client(
        &mut self,
        connection: PendingConnection<'_>,
        process: usize,
        channel: usize,
    ) -> Result<(), CensusError> {
        let is_expected = process > self.manifest.process
            && channel < CHANNEL_COUNT
            && self.connections.get(process).is_some_and(|open| channel <= open.len());
        let result = if is_expected {
            self.exchange_manifests(connection.authenticator.into_stream(), process)
        } else {
            Err(HandshakeError::UnexpectedIndexes { process, channel })
        };
        match result {
            Ok((stream, manifest)) => return self.add_connection(channel, stream, manifest),
            Err(error) => self.record_error(connection.address, &error),
        }
        Ok(())
    }

    fn exchange_manifests(
        &self,
        mut stream: TcpStream,
        peer_process: usize,
    ) -> Result<(TcpStream, Manifest), HandshakeError> {
        stream.set_nonblocking(false)?;
        set_timeouts(&stream, Some(self.compute_timeout()))?;
        let text = self.manifest.encode();
        stream.write_all(&[&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat())?;
        let mut length_bytes = [0; 4];
        stream.read_exact(&mut length_bytes)?;
        let length = u32::from_le_bytes(length_bytes);
        if length > MAX_MANIFEST_BYTES {
            return Err(HandshakeError::InvalidManifest);
        }
        let mut bytes = std::vec![0; length as usize];
        stream.read_exact(&mut bytes)?;
        let manifest = Manifest::decode(&bytes).ok().filter(|peer| peer.process == peer_process);
        Ok((stream, manifest.ok_or(HandshakeError::InvalidManifest)?))
    }

    /// A peer that retries replaces its earlier connections, from `channel` on.
    fn add_connection(
        &mut self,
        channel: usize,
        stream: TcpStream,
        peer_manifest: Manifest,
    ) -> Result<(), CensusError> {
        let process = peer_manifest.process;
        if let Some(difference) = self.manifest.find_difference(&peer_manifest) {
            return Err(Cluster(format!(
                "process {process} does not match this one: {difference}"
            )));
        }
        self.connections[process].truncate(channel);
        self.connections[process].push((stream, peer_manifest.layers));
        Ok(())
    }

    fn record_error(&mut self, address: SocketAddr, error: &HandshakeError) {
        // An I/O error usually means that the peer has not started, or has exited since its last
        // protocol error, which must not be overwritten.
        if !matches!(error, HandshakeError::Io(_)) {
            self.last_error = Some(format!("dropped a connection with {address}: {error}"));
        }
    }
}

fn set_timeouts(stream: &TcpStream, timeout: Option<Duration>) -> io::Result<()> {
    stream.set_read_timeout(timeout).and(stream.set_write_timeout(timeout))
}

#[cfg(test)]
mod tests {
    use std::string::ToString;

    use super::*;

    /// `resolve` opens no socket, so nothing is sent to these addresses.
    #[test]
    fn resolve_rejects_loopback_address_with_remote_clients() {
        let resolve = |hosts: [&str; 2], process| resolve(&hosts.map(String::from), process);
        for own in ["localhost:7000", "127.0.1.1:7000", "[::1]:7000"] {
            let error = resolve([own, "192.0.2.1:7000"], 0).unwrap_err().to_string();
            assert!(error.starts_with(&format!("{own:?} is the loopback address")), "{error}");
            assert!(resolve(["192.0.2.1:7000", own], 1).is_ok());
            assert!(resolve([own, "127.0.0.1:7001"], 0).is_ok());
        }
    }
}
