//! Atomic file replacement.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Has `write` fill a temporary file beside `path`, and renames it once it is safely on disk.
/// As with a plain write, the file keeps its permissions and a symbolic link is followed.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        old => Some(old?.permissions()),
    };
    let path = &follow_links(path);
    let directory = find_parent(path);
    // Unlike `tempfile`'s own way to open it, this gives a new file the usual permissions.
    let mut options = File::options();
    options.write(true).create_new(true);
    // Whoever opened the temporary file before its permissions were narrowed could keep reading it.
    #[cfg(unix)]
    if permissions.is_some() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let create = |path: &Path| options.open(path);
    let mut temporary_file =
        tempfile::Builder::new().prefix(TEMPORARY_FILE_PREFIX).make_in(directory, create)?;
    permissions.map_or(Ok(()), |kept| temporary_file.as_file().set_permissions(kept))?;
    write(temporary_file.as_file_mut())?;
    temporary_file.as_file().sync_all()?;
    temporary_file.persist(path)?;
    sync_directory(directory)
}

/// Where `path` leads. Unlike `canonicalize`, this needs no file to be there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else { break };
        path.pop();
        path.push(target);
    }
    path
}

/// How the name of a temporary file begins. Only a kill leaves one behind.
pub const TEMPORARY_FILE_PREFIX: &str = ".statewalk-draft-";

/// Makes the names in a directory survive a power failure, where the system has a call for that.
pub fn sync_directory(directory: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(directory)?.sync_all() } else { Ok(()) }
}

/// Like `fs::create_dir_all`, and syncs the parent of each directory that it creates.
#[cfg(feature = "distributed")]
pub fn create_synced_directories(path: &Path) -> io::Result<()> {
    let is_missing = |directory: &&Path| !directory.as_os_str().is_empty() && !directory.exists();
    let missing = std::vec::Vec::from_iter(path.ancestors().take_while(is_missing));
    fs::create_dir_all(path)?;
    missing.into_iter().try_for_each(|directory| sync_directory(find_parent(directory)))
}

/// The directory that contains `path`: `.` for a bare name.
fn find_parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn temporary_file_keeps_private_permissions() {
        let private = tempfile::NamedTempFile::new().unwrap();
        let inspect = |temporary_file: &mut File| {
            assert_eq!(temporary_file.metadata()?.permissions().mode() & 0o777, 0o600);
            Ok(())
        };
        replace_file(private.path(), inspect).unwrap();
    }
}
