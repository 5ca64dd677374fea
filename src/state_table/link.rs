//! What an arena records about the best known path to each state.

use core::hint::select_unpredictable;

/// The top bit of a parent id is the closed flag, which limits the number of ids.
pub const MAX_ID_COUNT: usize = 1 << 31;
const CLOSED_FLAG: u32 = 1 << 31;

/// A state's parent and path cost. Packing keeps a 64-bit cost and an id in 12 bytes.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Link<C> {
    g: C,
    parent: u32,
}

impl<C: Copy> Link<C> {
    /// An unweighted search has the cost type `()`.
    pub(crate) const IS_WEIGHTED: bool = size_of::<C>() > 0;

    #[inline]
    pub(crate) fn new(parent: u32, g: C) -> Self {
        Self { g, parent }
    }

    /// The cost of the path from a root.
    #[inline]
    pub(crate) fn g(self) -> C {
        self.g
    }

    #[inline]
    pub(crate) fn parent(self) -> u32 {
        if Self::IS_WEIGHTED { self.parent & !CLOSED_FLAG } else { self.parent }
    }

    /// Whether the state has been expanded, or ruled out, since this link was made.
    #[inline]
    pub(crate) fn is_closed(self) -> bool {
        self.parent & CLOSED_FLAG != 0
    }

    #[inline]
    pub(crate) fn to_closed(self) -> Self {
        Self { parent: self.parent | CLOSED_FLAG, ..self }
    }

    /// `if condition { self } else { other }`, without a branch.
    #[inline]
    pub(crate) fn select(self, condition: bool, other: Self) -> Self {
        let parent = select_unpredictable(condition, self.parent, other.parent);
        Self::new(parent, select_unpredictable(condition, self.g, other.g))
    }
}

impl<C> core::fmt::Debug for Link<C> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "Link({})", { self.parent })
    }
}
