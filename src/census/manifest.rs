//! The identity of a census and the committed layers of one process.
//! It is the checkpoint, and is also sent to each peer.

use core::str::FromStr;
use std::format;
use std::string::{String, ToString};
use std::vec::Vec;

const TITLE: &str = "statewalk census";
const VERSION: u32 = 1;
/// Far beyond any machine; it keeps a forged file from asking for more.
const MAX_THREADS: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub key: String,
    pub rank_count: u64,
    pub start: u64,
    pub processes: usize,
    pub threads: usize,
    pub process: usize,
    /// The size of each committed layer, over all processes. A last 0 ends the census.
    pub layers: Vec<u64>,
}

pub enum DecodeError {
    Corrupt,
    Newer(u32),
}

impl Manifest {
    /// The key comes last before the checksum, so it can hold anything.
    pub fn encode(&self) -> String {
        let Self { key, rank_count, start, processes, threads, process, layers } = self;
        let layers: String = layers.iter().map(|size| format!(" {size}")).collect();
        let body = format!(
            "{TITLE} {VERSION}\nranks {rank_count}\nstart {start}\nprocesses {processes}\n\
             threads {threads}\nprocess {process}\nlayers{layers}\nkey {key}"
        );
        format!("{body}\ncrc32 {:08x}\n", crc32fast::hash(body.as_bytes()))
    }

    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        fn value<T: FromStr>(line: Option<&str>, name: &str) -> Option<T> {
            line?.strip_prefix(name)?.trim_start().parse().ok()
        }
        let text = str::from_utf8(bytes).map_err(|_| DecodeError::Corrupt)?;
        if let Some(newer) = value(text.lines().next(), TITLE).filter(|&version| version > VERSION)
        {
            return Err(DecodeError::Newer(newer));
        }
        let parse = || {
            let mut lines = text.rsplit_once("\ncrc32 ")?.0.splitn(8, '\n').skip(1);
            Some(Self {
                rank_count: value(lines.next(), "ranks")?,
                start: value(lines.next(), "start")?,
                processes: value(lines.next(), "processes")?,
                threads: value(lines.next(), "threads")
                    .filter(|n| (1..=MAX_THREADS).contains(n))?,
                process: value(lines.next(), "process")?,
                layers: (lines.next()?.split(' ').skip(1).map(|size| size.parse().ok()))
                    .collect::<Option<_>>()?,
                key: lines.next()?.strip_prefix("key ")?.into(),
            })
        };
        let is_valid = |manifest: &Self| {
            manifest.layers.first().is_none_or(|&size| size == 1) && manifest.encode() == text
        };
        parse().filter(is_valid).ok_or(DecodeError::Corrupt)
    }

    /// Describes the first setting in which `other` differs.
    pub fn find_difference(&self, other: &Self) -> Option<String> {
        let settings = |of: &Self| {
            [
                ("key", format!("{:?}", of.key)),
                ("rank count", of.rank_count.to_string()),
                ("start's rank", of.start.to_string()),
                ("number of processes", of.processes.to_string()),
                ("number of threads", of.threads.to_string()),
            ]
        };
        let (ours, theirs) =
            settings(self).into_iter().zip(settings(other)).find(|(a, b)| a != b)?;
        Some(format!("its {} is {}, expected {}", ours.0, theirs.1, ours.1))
    }

    /// What stays the same for the whole census in this process.
    pub fn identity(&self) -> String {
        Self { layers: Vec::new(), ..self.clone() }.encode()
    }
}
