use core::fmt;
use std::io;
use std::path::{Path, PathBuf};
use std::string::String;

use crate::error::Error;

/// Why a [`Census`](crate::Census) stopped before it finished.
#[derive(Debug)]
#[non_exhaustive]
pub enum CensusError {
    /// A broken adapter, too little memory, or a cancellation.
    Search(Error),
    /// A file cannot be read or written, as on a full disk.
    Io(PathBuf, io::Error),
    /// A file is truncated, corrupt, or not the one that belongs there.
    Damaged(PathBuf),
    /// The directory holds something other than this census, in the stated way.
    OtherCensus(PathBuf, String),
    /// Another run is using the directory.
    Locked(PathBuf),
    /// The host list or the secret is invalid, or another process is absent, silent, mismatched or has failed.
    Cluster(String),
}

/// Returns a function for `map_err` that adds `path` to an I/O error.
pub fn attach_path(path: &Path) -> impl FnOnce(io::Error) -> CensusError {
    move |error| match error.kind() {
        io::ErrorKind::UnexpectedEof => CensusError::Damaged(path.into()),
        _ => CensusError::Io(path.into(), error),
    }
}

impl From<Error> for CensusError {
    fn from(error: Error) -> Self {
        Self::Search(error)
    }
}

impl fmt::Display for CensusError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Search(error) => error.fmt(f),
            Self::Io(path, error) => write!(f, "{}: {error}", path.display()),
            Self::Damaged(path) => {
                write!(f, "{} is corrupt; restore it, or start in a new directory", path.display())
            }
            Self::OtherCensus(path, reason) => write!(
                f,
                "{} does not hold this census: {reason}; use the same settings or another directory",
                path.display()
            ),
            Self::Locked(path) => write!(f, "{} is in use by another run", path.display()),
            Self::Cluster(message) => f.write_str(message),
        }
    }
}

impl core::error::Error for CensusError {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Self::Io(_, error) = self { Some(error) } else { None }
    }
}
