//! Pareto fronts, which replace the backend's index if the problem has a dominance rule.
//!
//! Each dominance key has a front: a linked list of the states that no other has pruned. A state
//! prunes one that it equals or dominates, if its path is no worse.
//!
//! Ties need care. A state may dominate another only because it leads to that one at no cost, and
//! pruning would then lose both. A state that a zero-cost edge has reached is therefore *protected*: at
//! equal cost, only a state that is at least as deep can prune it. Each edge raises the cost or the
//! depth, so some best path always goes on. That argument fails once a zero-cost edge leads back to
//! a shallower state, and from then on a protected state loses no tie except to an equal state.

use super::hash_index::prefetch_home_bucket;
use super::{IdSet, Link, Lookup};
use crate::context::MemoryBudget;
use crate::error::Limit;
use crate::memory::Buffer;

const END_OF_LIST: u32 = u32::MAX;
const MAX_CACHED_FRONT_COUNT: usize = 1 << 14;

/// How the fronts compare two states.
pub trait DominanceRule<S> {
    fn have_same_key(&self, a: &S, b: &S) -> bool;

    /// Whether `a` dominates `b`, which has the same key.
    fn dominates(&self, a: &S, b: &S) -> bool;
}

/// What happens when a state dominates another whose path costs the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TieRule {
    /// As the module comment says. Parents must be ids of the same arena.
    ByDepth,
    /// Pruning is right where all the states have one depth, and no later layer depends on them.
    AlwaysPrune,
    NeverPrune,
}

#[derive(Clone, Copy)]
struct Front {
    newest_id: u32,
    /// A second list, of closed states that a costlier closed state dominates. Beyond the cost of the
    /// state `costliest_id` they prune nothing that the others would not, so the scan skips them. That
    /// keeps a long front cheap (benchmark row "dominance, fuel-limited route, 100²").
    retired_id: u32,
    costliest_id: u32,
}

/// What the fronts record about each state.
#[derive(Clone, Copy)]
struct FrontEntry {
    next_id: u32,
    /// Twice the number of edges from a root, plus 1 if the state is protected.
    depth_and_flag: u32,
}

impl FrontEntry {
    fn depth(self) -> u32 {
        self.depth_and_flag / 2
    }

    fn is_protected(self) -> bool {
        self.depth_and_flag % 2 == 1
    }
}

#[derive(Debug)]
pub struct Fronts {
    /// From the hash of a key to an index in `fronts`.
    ids: IdSet,
    fronts: Buffer<Front>,
    labels: Buffer<FrontEntry>,
    pub(crate) tie_rule: TieRule,
    /// The number of stored states that later ones have pruned.
    pub(crate) pruned_count: usize,
    /// Whether a protected state has lost a tie to a different state.
    pub(crate) has_pruned_tie: bool,
    /// Set once a zero-cost edge has led to a shallower state. States below this id may have lost
    /// successors to ties, so a protected duplicate of one is stored and expanded again.
    min_trusted_id: Option<u32>,
}

impl Fronts {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            ids: IdSet::new(),
            fronts: Buffer::new(),
            labels: Buffer::new(),
            tie_rule: TieRule::ByDepth,
            pruned_count: 0,
            has_pruned_tie: false,
            min_trusted_id: None,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.ids.clear();
        self.fronts.clear();
        self.labels.clear();
        self.pruned_count = 0;
        self.min_trusted_id = None;
    }

    /// One step of growing by `additional` states. Returns the capacity so far, in states.
    pub(crate) fn try_reserve(
        &mut self,
        additional: usize,
        budget: &MemoryBudget,
    ) -> Result<usize, Limit> {
        let Self { ids, fronts, labels, .. } = self;
        labels.reserve(additional, budget)?;
        fronts.reserve(additional, budget)?;
        // Each further state may begin a front.
        let free_count =
            ids.try_reserve(additional, budget)?.min(Some(fronts.capacity() - fronts.len()));
        Ok(free_count.map_or(0, |count| labels.capacity().min(labels.len() + count)))
    }

    /// Whether a lookup is unlikely to miss the cache.
    #[inline]
    pub(crate) fn is_small(&self) -> bool {
        self.fronts.len() <= MAX_CACHED_FRONT_COUNT
    }

    #[inline]
    pub(crate) fn prefetch_key(&self, hash: u32) {
        prefetch_home_bucket(&self.ids.index.slots, hash);
    }

    /// The ids in the front of `state`. `hash` is that of its key.
    #[inline]
    pub(crate) fn list_front<S: Eq>(
        &self,
        rule: &impl DominanceRule<S>,
        (hash, state): (u32, &S),
        states: &[S],
    ) -> impl Iterator<Item = u32> {
        let front =
            self.ids.index.find_id(hash, create_key_test(rule, state, &self.fronts, states));
        let heads = front
            .map(|front| self.fronts[front as usize])
            .map(|front| [front.newest_id, front.retired_id]);
        heads.into_iter().flatten().flat_map(|head| self.list_from(head))
    }

    /// Whether `state` is stored at no more than the cost `g`, or one that dominates it at less.
    #[inline]
    pub(crate) fn prunes<S: Eq, C: Copy + PartialOrd>(
        &self,
        rule: &impl DominanceRule<S>,
        (hash, state): (u32, &S),
        g: C,
        states: &[S],
        links: &[Link<C>],
    ) -> bool {
        self.list_front(rule, (hash, state), states).any(|id| {
            let (stored, stored_g) = (&states[id as usize], links[id as usize].g());
            stored_g < g && covers(rule, stored, state) || stored_g == g && stored == state
        })
    }

    #[inline]
    fn list_from(&self, head: u32) -> impl Iterator<Item = u32> {
        let to_option = |id: u32| (id != END_OF_LIST).then_some(id);
        core::iter::successors(to_option(head), move |&id| {
            to_option(self.labels[id as usize].next_id)
        })
    }

    /// Finds a state that prunes `state`, or else records `states.len()` for it, and closes the states
    /// that it prunes. Capacity is reserved.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn find_or_insert<S: Eq, C: Copy + PartialOrd>(
        &mut self,
        rule: &impl DominanceRule<S>,
        (hash, state): (u32, &S),
        link: Link<C>,
        states: &[S],
        links: &mut [Link<C>],
    ) -> Lookup {
        let new_id = states.len() as u32;
        let g = link.g();
        let mut label = self.create_label(link, links);
        let has_same_key = create_key_test(rule, state, &self.fronts, states);
        let Lookup { id: front, is_new } = self.ids.find_or_insert(hash, has_same_key);
        if is_new {
            self.fronts.appender().push(Front {
                newest_id: END_OF_LIST,
                retired_id: END_OF_LIST,
                costliest_id: END_OF_LIST,
            });
        }
        let front = front as usize;
        let costliest_id = self.fronts[front].costliest_id;
        if let Some(costliest) = links.get(costliest_id as usize) {
            if g <= costliest.g() {
                self.restore_retired(front);
            } else if rule.dominates(&states[costliest_id as usize], state) {
                return Lookup { id: costliest_id, is_new: false };
            }
        }
        let mut closed_id = END_OF_LIST;
        let mut previous_id = END_OF_LIST;
        let mut id = self.fronts[front].newest_id;
        while id != END_OF_LIST {
            let other = &states[id as usize];
            let other_link = links[id as usize];
            let other_g = other_link.g();
            let other_label = self.labels[id as usize];
            if other_g <= g && covers(rule, other, state) {
                if other_g < g || !label.is_protected() {
                    return Lookup { id, is_new: false };
                } else if self.resolve_tie(id, other_label, label, other == state) {
                    self.labels[id as usize].depth_and_flag |= 1;
                    return Lookup { id, is_new: false };
                }
            }
            // A closed state survives a tie, so that the path to it can still be looked up.
            let is_pruned = g <= other_g
                && covers(rule, state, other)
                && (g < other_g
                    || !other_link.is_closed()
                        && (!other_label.is_protected()
                            || self.resolve_tie(new_id, label, other_label, other == state)));
            let is_retired = !is_pruned
                && other_link.is_closed()
                && states
                    .get(closed_id as usize)
                    .is_some_and(|closed| rule.dominates(closed, other));
            if is_pruned {
                label.depth_and_flag |= u32::from(g == other_g && other_label.is_protected());
                links[id as usize] = other_link.to_closed();
                self.pruned_count += 1;
            } else if is_retired {
                self.retire(front, [id, closed_id], links);
            } else if other_link.is_closed() && other_g < g {
                closed_id = id;
            }
            if is_pruned || is_retired {
                match self.labels.get_mut(previous_id as usize) {
                    Some(previous) => previous.next_id = other_label.next_id,
                    None => self.fronts[front].newest_id = other_label.next_id,
                }
            } else {
                previous_id = id;
            }
            id = other_label.next_id;
        }
        label.next_id = core::mem::replace(&mut self.fronts[front].newest_id, new_id);
        self.labels.appender().push(label);
        Lookup { id: new_id, is_new: true }
    }

    /// Moves the state `id`, which the state `by_id` dominates, to the front's second list.
    #[inline]
    fn retire<C: Copy + PartialOrd>(
        &mut self,
        front: usize,
        [id, by_id]: [u32; 2],
        links: &[Link<C>],
    ) {
        let front = &mut self.fronts[front];
        self.labels[id as usize].next_id = core::mem::replace(&mut front.retired_id, id);
        for id in [id, by_id] {
            if links
                .get(front.costliest_id as usize)
                .is_none_or(|costliest| costliest.g() < links[id as usize].g())
            {
                front.costliest_id = id;
            }
        }
    }

    /// Appends the front's second list to its first.
    #[cold]
    fn restore_retired(&mut self, front: usize) {
        let Front { newest_id, retired_id, .. } = self.fronts[front];
        let last_id = self.list_from(newest_id).last().unwrap_or(newest_id);
        self.labels[last_id as usize].next_id = retired_id;
        self.fronts[front].retired_id = END_OF_LIST;
        self.fronts[front].costliest_id = END_OF_LIST;
    }

    #[inline]
    fn create_label<C: Copy + PartialOrd>(&self, link: Link<C>, links: &[Link<C>]) -> FrontEntry {
        let parent = link.parent() as usize;
        let depth_and_flag = match links.get(parent) {
            _ if self.tie_rule != TieRule::ByDepth => 1,
            Some(parent_link) => {
                2 * (self.labels[parent].depth() + 1) + u32::from(parent_link.g() == link.g())
            }
            None => 0,
        };
        FrontEntry { next_id: END_OF_LIST, depth_and_flag }
    }

    /// Whether the state `winner_id` may prune a protected state whose path costs the same.
    fn resolve_tie(
        &mut self,
        winner_id: u32,
        winner: FrontEntry,
        loser: FrontEntry,
        is_duplicate: bool,
    ) -> bool {
        let is_deep_enough = winner.depth() >= loser.depth();
        if is_duplicate {
            if !is_deep_enough && self.min_trusted_id.is_none() {
                let next_id = self.labels.len() as u32;
                self.min_trusted_id = Some(if self.has_pruned_tie { next_id } else { 0 });
            }
            return self.min_trusted_id.is_none_or(|min_id| winner_id >= min_id);
        }
        let is_pruned =
            is_deep_enough && self.tie_rule != TieRule::NeverPrune && self.min_trusted_id.is_none();
        self.has_pruned_tie |= is_pruned;
        is_pruned
    }
}

/// Whether `a` dominates or equals `b`, which has the same key.
#[inline]
fn covers<S: Eq>(rule: &impl DominanceRule<S>, a: &S, b: &S) -> bool {
    rule.dominates(a, b) || a == b
}

#[inline(always)]
fn create_key_test<S: Eq>(
    rule: &impl DominanceRule<S>,
    state: &S,
    fronts: &[Front],
    states: &[S],
) -> impl Fn(u32) -> bool {
    move |front| rule.have_same_key(&states[fronts[front as usize].newest_id as usize], state)
}
