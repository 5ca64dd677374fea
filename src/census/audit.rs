//! Testing a stored census against the current moves, since its key may have been reused.
//!
//! A change to the moves nearly always shows near the start, so the first layers are computed again.
//! The stored layers are then tested at a sample of their states. Neither test writes anything.

use std::collections::{BTreeSet, HashMap};
use std::format;
use std::string::String;
use std::vec::Vec;

use rustc_hash::FxBuildHasher;

use super::directory::Directory;
use super::error::CensusError;
use super::first_error::FirstError;
use super::worker::compute_owner;
use crate::error::{Error, Fault};
use crate::problem::{Ranked, canonicalize_state};

/// Layers are computed again until they have had this many edges.
const MAX_RECOMPUTED_EDGE_COUNT: usize = 1 << 17;
/// About this many states of each stored layer are sampled, over all processes.
const SAMPLE_LEN: u64 = 128;
/// Of each sampled state, this many neighbors are tested for an edge that skips a layer.
const MAX_TESTED_NEIGHBOR_COUNT: usize = 32;

/// Lists the ranks of the neighbors of a rank, or returns `None` if it is not the rank of a state.
type ListNeighbors<'a> = &'a dyn Fn(u64) -> Result<Option<Vec<u64>>, Error>;

/// Fails if the layers of `directory` cannot have come from the moves of `problem`. It reads every
/// retained file, so it also fails if one is corrupt.
pub fn audit_checkpoint<P: Ranked>(
    problem: &P,
    directory: &Directory,
    first_error: &FirstError,
) -> Result<(), CensusError> {
    let list_neighbors = |rank: u64| {
        let state = problem.unrank(rank);
        let mut ranks = Vec::new();
        problem.successors(&state, |_, next| {
            ranks.push(problem.rank(&canonicalize_state(problem, next)))
        });
        if ranks.iter().any(|&rank| rank >= problem.rank_count()) {
            return Err(Fault::RankOutOfRange.into());
        }
        Ok((problem.rank(&state) == rank).then_some(ranks))
    };
    let mut audit = Audit {
        directory,
        first_error,
        list_neighbors: &list_neighbors,
        depths: HashMap::default(),
    };
    audit.recompute_first_layers()?;
    audit.test_stored_layers()
}

struct Audit<'a> {
    directory: &'a Directory,
    first_error: &'a FirstError,
    list_neighbors: ListNeighbors<'a>,
    /// The depth of each rank in the layers that were computed again.
    depths: HashMap<u64, usize, FxBuildHasher>,
}

impl Audit<'_> {
    fn report_mismatch(&self, cause: String) -> CensusError {
        self.directory
            .create_mismatch_error(format!("its moves or ranks were different, as {cause}"))
    }

    fn list_neighbors(&self, rank: u64) -> Result<Vec<u64>, CensusError> {
        self.first_error.check()?;
        (self.list_neighbors)(rank)?
            .ok_or_else(|| self.report_mismatch(format!("no state has rank {rank}")))
    }

    fn recompute_first_layers(&mut self) -> Result<(), CensusError> {
        let manifest = &self.directory.manifest;
        let mut layer = std::vec![manifest.start];
        self.depths.insert(manifest.start, 0);
        let mut edge_count = 0;
        for (depth, &stored_len) in manifest.layers.iter().enumerate().skip(1) {
            let mut next_layer = BTreeSet::new();
            for &rank in &layer {
                let neighbors = self.list_neighbors(rank)?;
                edge_count += neighbors.len();
                next_layer
                    .extend(neighbors.into_iter().filter(|rank| !self.depths.contains_key(rank)));
                if edge_count > MAX_RECOMPUTED_EDGE_COUNT && depth > 1 {
                    return Ok(());
                }
            }
            if next_layer.len() as u64 != stored_len {
                let cause =
                    format!("layer {depth} has {stored_len} states, expected {}", next_layer.len());
                return Err(self.report_mismatch(cause));
            }
            self.depths.extend(next_layer.iter().map(|&rank| (rank, depth)));
            layer = next_layer.into_iter().collect();
        }
        Ok(())
    }

    fn test_stored_layers(&self) -> Result<(), CensusError> {
        let layers = &self.directory.manifest.layers;
        let recomputed_depth = self.depths.values().copied().max().unwrap_or(0);
        let last_depth = layers.len().saturating_sub(1);
        let mut samples = Vec::new();
        let mut count = 0;
        self.directory.read_retained_layers(self.first_error, |depth, rank| {
            let known_depth = self.depths.get(&rank).copied();
            if known_depth != Some(depth).filter(|&depth| depth <= recomputed_depth) {
                return Err(
                    self.report_mismatch(format!("rank {rank} does not belong in layer {depth}"))
                );
            }
            count += 1;
            if count % layers[depth].div_ceil(SAMPLE_LEN) == 0 {
                samples.push((depth, rank));
            }
            Ok(())
        })?;

        // For each sampled state, the neighbors of which one must be in the layer before it. For a state of
        // that layer, the neighbors, each with its own: one that is in neither layer must be in an earlier
        // layer, and so has no edge to the last.
        let mut last_edges = Vec::new();
        let mut earlier_edges = Vec::new();
        for (depth, rank) in samples {
            let neighbors = self.list_neighbors(rank)?;
            if depth < last_depth {
                for neighbor in neighbors
                    .into_iter()
                    .take(MAX_TESTED_NEIGHBOR_COUNT)
                    .filter(|&rank| self.is_local(rank))
                {
                    earlier_edges.push((neighbor, self.list_neighbors(neighbor)?));
                }
            } else if depth > 0 {
                last_edges.push((rank, neighbors));
            }
        }
        let tested_ranks = last_edges
            .iter()
            .chain(&earlier_edges)
            .flat_map(|(rank, neighbors)| neighbors.iter().chain([rank]));
        let mut stored_depths =
            HashMap::<_, _, FxBuildHasher>::from_iter(tested_ranks.map(|&rank| (rank, None)));
        self.directory.read_retained_layers(self.first_error, |depth, rank| {
            if let Some(stored_depth) = stored_depths.get_mut(&rank) {
                *stored_depth = Some(depth);
            }
            Ok(())
        })?;

        let may_be_parent =
            |rank: &u64| !self.is_local(*rank) || stored_depths[rank] == Some(last_depth - 1);
        let orphan = last_edges.iter().find(|(_, neighbors)| !neighbors.iter().any(may_be_parent));
        let is_in_last_layer = |rank: &u64| stored_depths[rank] == Some(last_depth);
        let missing = earlier_edges.iter().find(|(rank, neighbors)| {
            stored_depths[rank].is_none() && neighbors.iter().any(is_in_last_layer)
        });
        match (orphan, missing) {
            (Some((rank, _)), _) => {
                Err(self
                    .report_mismatch(format!("no edge leads to rank {rank} of layer {last_depth}")))
            }
            (_, Some((rank, _))) => {
                Err(self.report_mismatch(format!("rank {rank} is missing from layer {last_depth}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether this process would store `rank`.
    fn is_local(&self, rank: u64) -> bool {
        let manifest = &self.directory.manifest;
        compute_owner(rank, manifest.processes * manifest.threads) / manifest.threads
            == manifest.process
    }
}
