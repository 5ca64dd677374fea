//! One process's directory: its lock, its manifest and the names of its files.

use core::ops::Range;
use std::format;
use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::string::String;
use std::vec::Vec;

use super::error::{CensusError, attach_path};
use super::first_error::FirstError;
use super::manifest::{DecodeError, Manifest};
use super::rank_file::{Name, Reader};
use crate::files::{
    TEMPORARY_FILE_PREFIX, create_synced_directories, replace_file, sync_directory,
};

const LOCK: &str = "lock";
const MANIFEST: &str = "manifest";

#[derive(Debug)]
pub struct Directory {
    path: PathBuf,
    /// As the run began.
    pub manifest: Manifest,
    /// The system releases it however the process ends.
    lock: File,
}

impl Drop for Directory {
    fn drop(&mut self) {
        // Closing alone would leave it held by a child that another thread is just starting.
        let _also_released_on_close = self.lock.unlock();
    }
}

impl Directory {
    /// Locks the directory of `expected.process`, and reads its committed layers. It changes no data.
    pub fn open(root: &Path, mut expected: Manifest) -> Result<Self, CensusError> {
        let path = root.join(format!("statewalk-process-{}", expected.process));
        create_synced_directories(&path).map_err(attach_path(&path))?;
        // Windows cannot lock a file that is open only for appending.
        let lock = File::options().create(true).write(true).truncate(false).open(path.join(LOCK));
        let lock = lock.map_err(attach_path(&path))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => CensusError::Locked(path.clone()),
            TryLockError::Error(error) => attach_path(&path)(error),
        })?;

        let stored = read_manifest(&path)?;
        if expected.threads == 0 {
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            expected.threads = stored.as_ref().map_or_else(cores, |stored| stored.threads);
        }
        if let Some(stored) = stored {
            let index_difference = (stored.process != expected.process).then(|| {
                format!("its process index is {}, expected {}", stored.process, expected.process)
            });
            if let Some(reason) = expected.find_difference(&stored).or(index_difference) {
                return Err(CensusError::OtherCensus(path, reason));
            }
            expected.layers = stored.layers;
        } else if list_file_names(&path)?
            .iter()
            .any(|name| name != LOCK && !name.starts_with(TEMPORARY_FILE_PREFIX))
        {
            return Err(CensusError::OtherCensus(path, "it has files but no manifest".into()));
        }
        Ok(Self { path, manifest: expected, lock })
    }

    /// The depths of the last two layers in `manifest`, whose files are needed to continue.
    fn retained_depths(&self) -> Range<usize> {
        self.manifest.layers.len().saturating_sub(2)..self.manifest.layers.len()
    }

    pub fn create_mismatch_error(&self, reason: String) -> CensusError {
        CensusError::OtherCensus(self.path.clone(), reason)
    }

    /// Passes `visit` each local rank of the retained layers with its depth, and checks the files against `manifest`.
    pub fn read_retained_layers(
        &self,
        first_error: &FirstError,
        mut visit: impl FnMut(usize, u64) -> Result<(), CensusError>,
    ) -> Result<(), CensusError> {
        for depth in self.retained_depths() {
            let mut state_count = 0;
            for thread in 0..self.manifest.threads {
                let mut reader = Reader::new(self.layer(depth, thread));
                while let Some(rank) = reader.next()? {
                    first_error.check()?;
                    state_count += 1;
                    if rank >= self.manifest.rank_count || state_count > self.manifest.layers[depth]
                    {
                        return Err(reader.create_corruption_error());
                    }
                    visit(depth, rank)?;
                }
            }
        }
        Ok(())
    }

    /// Commits the layer that the cluster resumes from, and deletes the files left by a kill.
    pub fn recover_checkpoint(&self) -> Result<(), CensusError> {
        self.commit(&self.manifest.layers)?;
        let kept = self.retained_depths();
        for name in list_file_names(&self.path)? {
            let is_obsolete = match name.split('-').collect::<Vec<_>>()[..] {
                [kind @ ("layer" | "run"), number, "thread", thread] => {
                    let numbers = number.parse().ok().zip(thread.parse().ok());
                    numbers.is_some_and(|(number, thread)| {
                        let is_ours = thread < self.manifest.threads
                            && name == format_file_name(kind, number, thread);
                        is_ours && (kind == "run" || !kept.contains(&number))
                    })
                }
                _ => name.starts_with(TEMPORARY_FILE_PREFIX),
            };
            if is_obsolete {
                remove(&self.path.join(name))?;
            }
        }
        Ok(())
    }

    /// Records `layers` in one step, and deletes the layer that is no longer needed.
    pub fn commit(&self, layers: &[u64]) -> Result<(), CensusError> {
        let text = Manifest { layers: layers.into(), ..self.manifest.clone() }.encode();
        let path = self.path.join(MANIFEST);
        replace_file(&path, |file| file.write_all(text.as_bytes())).map_err(attach_path(&path))?;
        let Some(old) = layers.len().checked_sub(3) else { return Ok(()) };
        (0..self.manifest.threads).try_for_each(|thread| remove(&self.layer(old, thread).path))
    }

    pub fn sync(&self) -> Result<(), CensusError> {
        sync_directory(&self.path).map_err(attach_path(&self.path))
    }

    pub fn layer(&self, depth: usize, thread: usize) -> Name {
        self.name(&format_file_name("layer", depth, thread))
    }

    pub fn run(&self, number: usize, thread: usize) -> Name {
        self.name(&format_file_name("run", number, thread))
    }

    fn name(&self, file_name: &str) -> Name {
        let seed = crc32fast::hash((self.manifest.identity() + file_name).as_bytes());
        Name { path: self.path.join(file_name), seed }
    }
}

fn format_file_name(kind: &str, number: usize, thread: usize) -> String {
    format!("{kind}-{number}-thread-{thread}")
}

fn read_manifest(directory: &Path) -> Result<Option<Manifest>, CensusError> {
    let path = directory.join(MANIFEST);
    match fs::read(&path).map(|bytes| Manifest::decode(&bytes)) {
        Ok(Ok(manifest)) => Ok(Some(manifest)),
        Ok(Err(DecodeError::Corrupt)) => Err(CensusError::Damaged(path)),
        Ok(Err(DecodeError::Newer(version))) => {
            let reason = format!("it has format version {version}, which needs a later statewalk");
            Err(CensusError::OtherCensus(directory.into(), reason))
        }
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(attach_path(&path)(error)),
    }
}

fn list_file_names(directory: &Path) -> Result<Vec<String>, CensusError> {
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let entries = fs::read_dir(directory).map_err(attach_path(directory))?;
    entries.map(|entry| entry.map(name).map_err(attach_path(directory))).collect()
}

pub fn remove(path: &Path) -> Result<(), CensusError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(attach_path(path)(error)),
        _ => Ok(()),
    }
}
