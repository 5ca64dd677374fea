//! Saving ranked goal tables, and opening them again. `docs/big-tables.md` gives the format.

mod error;
mod header;
mod verify;

use core::marker::PhantomData;
use core::ops::Range;
use std::format;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

pub use error::StoreError;
use header::{CHECKSUM_BYTES, Header};
use verify::verify_entries;

use crate::algorithms::table::GoalTable;
use crate::backend::{HoldsRankedTable, HoldsTable, RankedBackend};
use crate::context::{MemoryBudget, Stats};
use crate::files::replace_file;
use crate::memory::Buffer;
use crate::problem::{KnownGoals, Ranked};
use crate::rank_array::{RankTable, Width};

/// The second parameter of a [`GoalTable`] that reads its entries directly from bytes `D`.
#[derive(Debug)]
pub struct Borrowed<D>(PhantomData<D>);

/// The entries within a whole saved table.
#[derive(Debug)]
pub struct Window<D> {
    bytes: D,
    entries: Range<usize>,
}

impl<D: AsRef<[u8]>> AsRef<[u8]> for Window<D> {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.bytes.as_ref()[self.entries.clone()]
    }
}

impl<P: Ranked, D: AsRef<[u8]>> HoldsTable<P> for Borrowed<D> {
    type Table = RankTable<Window<D>>;
}

impl<P: Ranked, B: HoldsRankedTable<P>> GoalTable<P, B> {
    /// Saves a `Dense` or `TwoBit` table under `key`, which must name the problem: its size, its
    /// goal, its ranking, and whatever else the distances depend on.
    ///
    /// The file is replaced atomically, so a crash or a full disk leaves the old one intact.
    ///
    /// ```
    /// # use statewalk::{Dense, GoalTable, Ranked, Search, SearchProblem};
    /// # struct Dial;
    /// # impl SearchProblem for Dial {
    /// #     type State = u64;
    /// #     type Move = ();
    /// #     const REVERSIBLE: bool = true;
    /// #     fn successors(&self, n: &u64, mut emit: impl FnMut((), u64)) {
    /// #         emit((), (n + 1) % 10);
    /// #         emit((), (n + 9) % 10);
    /// #     }
    /// #     fn is_goal(&self, _: &u64) -> bool { false }
    /// # }
    /// # impl Ranked for Dial {
    /// #     fn rank_count(&self) -> u64 { 10 }
    /// #     fn rank(&self, &n: &u64) -> u64 { n }
    /// #     fn unrank(&self, rank: u64) -> u64 { rank }
    /// # }
    /// # let directory = tempfile::tempdir()?;
    /// # let path = directory.path().join("dial.table");
    /// let built = Search::with_backend(Dense::new()).exhaustive_from_goal(Dial.with_goal(0))?;
    /// built.save("dial of 10 to 0", &path)?;
    ///
    /// let table: GoalTable<_, Dense> = GoalTable::open(Dial.with_goal(0), "dial of 10 to 0", &path)?;
    /// assert_eq!(table.distance(&7), Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Whatever the file system reports.
    pub fn save(&self, key: &str, path: impl AsRef<Path>) -> std::io::Result<()> {
        replace_file(path.as_ref(), |file| self.write_to(key, file))
    }

    /// Writes what [`save`](Self::save) would put in the file.
    ///
    /// # Errors
    /// Whatever `writer` reports.
    pub fn write_to(&self, key: &str, mut writer: impl Write) -> std::io::Result<()> {
        let ranks = self.problem.rank_count();
        let RankTable { bytes, width } = &self.table;
        let mut checksum = crc32fast::Hasher::new();
        for part in [&header::encode(key, *width, ranks, &self.layer_sizes), bytes.as_ref()] {
            checksum.update(part);
            writer.write_all(part)?;
        }
        writer.write_all(&checksum.finalize().to_le_bytes())
    }
}

impl<P: Ranked, B: RankedBackend<P>> GoalTable<P, B> {
    /// Reads a table that was [saved](Self::save) under `key` by the backend `B`, and verifies
    /// every entry against `problem`, so that a stale table never opens.
    ///
    /// # Complexity
    /// A breadth-first search of the whole problem on one thread, which takes about as long as
    /// building the table, with 3.125 bits of temporary memory for each rank.
    /// [`open_unverified`](Self::open_unverified) skips that search.
    ///
    /// # Errors
    /// A file that is missing, corrupt, too new, or another problem's or backend's.
    pub fn open(problem: P, key: &str, path: impl AsRef<Path>) -> Result<Self, StoreError>
    where
        P: KnownGoals,
    {
        let opened = Self::open_unverified(problem, key, path)?;
        verify_entries(&opened.problem, &opened.table, &opened.layer_sizes)?;
        Ok(opened)
    }

    /// Like [`open`](Self::open), but checks only the header, the rank count, `key` and the
    /// checksum. Use it when `key` identifies the problem: a stale table with the same key opens,
    /// and its queries then return wrong results or panic.
    ///
    /// # Complexity
    /// One pass over the file.
    ///
    /// # Errors
    /// A file that is missing, corrupt or too new, or has another key, rank count or backend.
    pub fn open_unverified(
        problem: P,
        key: &str,
        path: impl AsRef<Path>,
    ) -> Result<Self, StoreError> {
        let path = path.as_ref();
        Self::read_file(problem, key, path).map_err(|error| error.with_path(path))
    }

    fn read_file(problem: P, key: &str, path: &Path) -> Result<Self, StoreError> {
        let mut file = File::open(path)?;
        let length = file.metadata()?.len();
        let mut header = Header::read(&mut file, length)?;
        let mut entries = Buffer::<u8>::zeroed(header.cell_bytes, &MemoryBudget::new(u64::MAX))?;
        // Each chunk is checksummed while it is still in the cache.
        for chunk in entries.chunks_mut(256 << 10) {
            file.read_exact(chunk)?;
            header.checksum.update(chunk);
        }
        let width = header.width;
        let table = assemble_table(problem, key, RankTable::new(entries, width), header, file)?;
        if (width == Width::TWO_BITS) == B::TWO_BITS {
            Ok(table)
        } else {
            Err(StoreError::OtherBackend(if B::TWO_BITS { "Dense" } else { "TwoBit" }))
        }
    }
}

impl<P: Ranked, D: AsRef<[u8]>> GoalTable<P, Borrowed<D>> {
    /// Uses a saved table of either backend without copying it: from `include_bytes!`, a memory
    /// map or a `Vec`. The bytes need no alignment, and must not change while the table lives.
    ///
    /// # Complexity
    /// As for [`open`](Self::open): it verifies every entry.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn from_bytes(problem: P, key: &str, bytes: D) -> Result<Self, StoreError>
    where
        P: KnownGoals,
    {
        let opened = Self::from_bytes_unverified(problem, key, bytes)?;
        verify_entries(&opened.problem, &opened.table, &opened.layer_sizes)?;
        Ok(opened)
    }

    /// Like [`from_bytes`](Self::from_bytes), with only the checks of
    /// [`open_unverified`](Self::open_unverified): a stale table with the same `key` opens.
    ///
    /// # Errors
    /// As for [`open_unverified`](Self::open_unverified).
    pub fn from_bytes_unverified(problem: P, key: &str, bytes: D) -> Result<Self, StoreError> {
        let mut rest = bytes.as_ref();
        let length = bytes.as_ref().len();
        let mut header = Header::read(&mut rest, length as u64)?;
        let entries = length - rest.len()..length - CHECKSUM_BYTES;
        header.checksum.update(&rest[..entries.len()]);
        let trailer = rest[entries.len()..].to_vec();
        let table = RankTable::new(Window { bytes, entries }, header.width);
        assemble_table(problem, key, table, header, &trailer[..])
    }
}

/// Checks the checksum, key, layer sizes and rank count. `header.checksum` must include `table`.
fn assemble_table<P: Ranked, D: AsRef<[u8]>, B: HoldsTable<P, Table = RankTable<D>>>(
    problem: P,
    key: &str,
    table: RankTable<D>,
    header: Header,
    mut trailer: impl Read,
) -> Result<GoalTable<P, B>, StoreError> {
    let mut checksum = [0; CHECKSUM_BYTES];
    trailer.read_exact(&mut checksum)?;
    let stored = u32::from_le_bytes(checksum);
    let computed = header.checksum.finalize();
    if computed != stored {
        return Err(StoreError::Damaged(format!(
            "checksum is {computed:08x}, expected {stored:08x}"
        )));
    }
    if header.key != key.as_bytes() {
        return Err(StoreError::OtherKey(std::string::String::from_utf8_lossy(&header.key).into()));
    }
    let layer_sizes = header.layer_sizes;
    let mut states = 0;
    for (depth, &size) in layer_sizes.iter().enumerate() {
        let max_size = header.rank_count - states;
        if !(1..=max_size).contains(&size) {
            return Err(StoreError::Damaged(format!(
                "size {size} of layer {depth} is out of range 1..={max_size}"
            )));
        }
        states += size;
    }
    if header.rank_count != problem.rank_count() {
        return Err(StoreError::OtherProblem);
    }
    let stats =
        Stats { depth: layer_sizes.len().saturating_sub(1) as u64, states, ..Stats::default() };
    Ok(GoalTable { problem, table, layer_sizes, stats })
}
