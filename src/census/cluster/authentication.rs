//! Mutual authentication of one connection, by challenge and response with HMAC-SHA-256.
//!
//! Both ends send a hello with a nonce. The client sends its tag, and only if that is valid does
//! the server send its own, so a client without the secret gets nothing to test guesses against.
//! `docs/distributed.md` gives the messages.

use core::fmt;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::string::String;
use std::vec::Vec;

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const MAGIC: [u8; 8] = *b"SWALKNET";
const PROTOCOL_VERSION: u32 = 2;
/// The magic number and the version, with which a hello of any version begins.
const PREFIX_BYTES: usize = 12;
const NONCE_BYTES: usize = 32;
/// The prefix, the process index, the channel index and the nonce.
const HELLO_BYTES: usize = PREFIX_BYTES + 8 + NONCE_BYTES;
const TAG_BYTES: usize = 32;
/// The server's reply to an invalid tag.
const REJECTION: [u8; TAG_BYTES] = [0; TAG_BYTES];

/// The shared key. `Debug` prints neither its bytes nor its length.
#[derive(Clone)]
pub struct Secret(pub Vec<u8>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<redacted>")
    }
}

/// Why a connection was dropped.
#[derive(Debug)]
pub enum HandshakeError {
    Io(io::Error),
    UnknownProtocol,
    ProtocolVersion(u32),
    InvalidTag,
    UnexpectedIndexes { process: usize, channel: usize },
    InvalidManifest,
}

impl From<io::Error> for HandshakeError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl fmt::Display for HandshakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::UnknownProtocol => {
                write!(f, "the peer does not use census protocol version {PROTOCOL_VERSION}")
            }
            Self::ProtocolVersion(version) => {
                write!(f, "the peer's protocol version is {version}, expected {PROTOCOL_VERSION}")
            }
            Self::InvalidTag => f.write_str(
                "authentication failed; every process needs the same secret and host list",
            ),
            Self::UnexpectedIndexes { process, channel } => {
                write!(f, "unexpected process index {process} or channel index {channel}")
            }
            Self::InvalidManifest => f.write_str("the peer's manifest is corrupt or too new"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HandshakeRole {
    Client = 0,
    Server = 1,
}

/// What a process needs to authenticate itself and its peers.
pub struct Credentials {
    process: usize,
    /// Keyed with the secret, and updated with the host list.
    mac: Hmac<Sha256>,
}

impl Credentials {
    pub fn new(secret: &Secret, hosts: &[String], process: usize) -> Self {
        let mut mac = Hmac::new_from_slice(&secret.0).expect("HMAC accepts a key of any length");
        mac.update(&(hosts.len() as u64).to_le_bytes());
        for host in hosts {
            mac.update(&(host.len() as u64).to_le_bytes());
            mac.update(host.as_bytes());
        }
        Self { process, mac }
    }
}

/// One end of a connection that is not yet authenticated. It never blocks.
pub struct Authenticator<'a> {
    credentials: &'a Credentials,
    role: HandshakeRole,
    stream: TcpStream,
    hello: Vec<u8>,
    /// The peer's hello and then its tag, as far as they have arrived.
    received: Vec<u8>,
}

impl<'a> Authenticator<'a> {
    /// Sends the hello. A server's `channel` is 0.
    pub fn new(
        credentials: &'a Credentials,
        role: HandshakeRole,
        channel: usize,
        mut stream: TcpStream,
    ) -> io::Result<Self> {
        let mut nonce = [0; NONCE_BYTES];
        getrandom::fill(&mut nonce)?;
        let fields = [PROTOCOL_VERSION, credentials.process as u32, channel as u32];
        let hello = [&MAGIC, fields.map(u32::to_le_bytes).as_flattened(), &nonce].concat();
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        // A hello and a tag fit in any socket's send buffer, so no write returns `WouldBlock`.
        stream.write_all(&hello)?;
        Ok(Self { credentials, role, stream, hello, received: Vec::new() })
    }

    /// Handles the bytes that have arrived. Returns the peer's process index and channel index
    /// once it is authenticated; it must not be called again after that, or after an error.
    pub fn poll(&mut self) -> Result<Option<(usize, usize)>, HandshakeError> {
        if !self.receive_up_to(PREFIX_BYTES)? {
            return Ok(None);
        }
        if !self.received.starts_with(&MAGIC) {
            return Err(HandshakeError::UnknownProtocol);
        }
        let version = self.read_field(MAGIC.len());
        if version != PROTOCOL_VERSION {
            return Err(HandshakeError::ProtocolVersion(version));
        }
        if !self.has_peer_hello() {
            if !self.receive_up_to(HELLO_BYTES)? {
                return Ok(None);
            }
            if self.role == HandshakeRole::Client {
                self.send_tag()?;
            }
        }
        if !self.receive_up_to(HELLO_BYTES + TAG_BYTES)? {
            return Ok(None);
        }

        let peer_role = if self.role == HandshakeRole::Client {
            HandshakeRole::Server
        } else {
            HandshakeRole::Client
        };
        // `verify_slice` compares in constant time.
        if self.compute_mac(peer_role).verify_slice(&self.received[HELLO_BYTES..]).is_err() {
            if self.role == HandshakeRole::Server {
                let _best_effort = self.stream.write_all(&REJECTION);
            }
            return Err(HandshakeError::InvalidTag);
        }
        if self.role == HandshakeRole::Server {
            self.send_tag()?;
        }
        let process = self.read_field(PREFIX_BYTES);
        let channel = self.read_field(PREFIX_BYTES + 4);
        Ok(Some((process as usize, channel as usize)))
    }

    pub fn has_peer_hello(&self) -> bool {
        self.received.len() >= HELLO_BYTES
    }

    pub fn into_stream(self) -> TcpStream {
        self.stream
    }

    /// Reads until `received` has `length` bytes. Returns false if they have not all arrived.
    fn receive_up_to(&mut self, length: usize) -> io::Result<bool> {
        let missing_count = length.saturating_sub(self.received.len());
        match (&self.stream).take(missing_count as u64).read_to_end(&mut self.received) {
            Ok(_) if self.received.len() >= length => Ok(true),
            Ok(_) => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(false),
            Err(error) => Err(error),
        }
    }

    fn read_field(&self, offset: usize) -> u32 {
        u32::from_le_bytes(self.received[offset..].as_chunks().0[0])
    }

    fn send_tag(&mut self) -> io::Result<()> {
        let tag = self.compute_mac(self.role).finalize().into_bytes();
        self.stream.write_all(&tag)
    }

    /// The MAC of the host list, `sender_role`, the client's hello and the server's hello.
    fn compute_mac(&self, sender_role: HandshakeRole) -> Hmac<Sha256> {
        let mut hellos = [&self.hello[..], &self.received[..HELLO_BYTES]];
        if self.role == HandshakeRole::Server {
            hellos.reverse();
        }
        let mac = self.credentials.mac.clone();
        mac.chain_update([sender_role as u8]).chain_update(hellos.concat())
    }
}
