use core::fmt;
use std::format;
use std::io;
use std::path::Path;
use std::string::String;

use crate::error::Limit;

/// Why a saved table cannot be opened.
#[derive(Debug)]
#[non_exhaustive]
pub enum StoreError {
    /// The file cannot be read, or does not fit in memory.
    Io(io::Error),
    /// It is not a table, or is truncated or corrupt. The text gives the values, and the path of a file.
    Damaged(String),
    /// It has this format version, which a later release wrote.
    NewerVersion(u32),
    /// It was saved under this other key.
    OtherKey(String),
    /// It has the key, but its ranks, goals or moves are not those of the problem.
    OtherProblem,
    /// It was built by this backend, and opened as the other.
    OtherBackend(&'static str),
}

impl StoreError {
    /// Prefixes `path` to the message of a variant that has one.
    pub(super) fn with_path(self, path: &Path) -> Self {
        let path = path.display();
        match self {
            Self::Io(error) => Self::Io(io::Error::new(error.kind(), format!("{path}: {error}"))),
            Self::Damaged(reason) => Self::Damaged(format!("{path}: {reason}")),
            other => other,
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Damaged("unexpected end of file".into()),
            _ => Self::Io(error),
        }
    }
}

#[doc(hidden)]
impl From<Limit> for StoreError {
    fn from(_: Limit) -> Self {
        Self::Io(io::ErrorKind::OutOfMemory.into())
    }
}

impl fmt::Display for StoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => write!(f, "cannot read the table: {error}"),
            Self::Damaged(reason) => write!(f, "corrupt table: {reason}; build it again"),
            Self::NewerVersion(version) => {
                write!(f, "the table has format version {version}; update statewalk to open it")
            }
            Self::OtherKey(key) => write!(f, "the table was saved under another key, {key:?}"),
            Self::OtherProblem => f.write_str(
                "the table does not match the problem's ranks, goals or moves; \
                 build it again, and change the key whenever the problem changes",
            ),
            Self::OtherBackend(name) => {
                write!(f, "the table was built by `{name}`; open it with that backend")
            }
        }
    }
}

impl core::error::Error for StoreError {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        if let Self::Io(error) = self { Some(error) } else { None }
    }
}
