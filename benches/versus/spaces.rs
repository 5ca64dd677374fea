//! Spaces of other shapes than the bundled puzzles, most of them as closures.

use fastrand::Rng;
use statewalk::{SearchProblem, from_fn};

use crate::case::Problem;

/// A knight on a chessboard.
pub fn knight() -> impl Problem<State = (i8, i8)> {
    const JUMPS: [(i8, i8); 8] =
        [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)];
    let on_board = |&(x, y): &(i8, i8)| (0..8).contains(&x) && (0..8).contains(&y);
    from_fn(move |&(x, y): &(i8, i8)| {
        JUMPS.into_iter().map(move |(dx, dy)| (x + dx, y + dy)).filter(on_board)
    })
    .reversible()
}

/// A lock of five decimal wheels, as text.
pub fn lock() -> impl Problem<State = String> {
    let turn = |code: &String, wheel: usize, by: u8| {
        let mut digits = code.clone().into_bytes();
        digits[wheel] = b'0' + (digits[wheel] - b'0' + by) % 10;
        String::from_utf8(digits).expect("digits")
    };
    from_fn(move |code: &String| {
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(|n| turn(code, n / 2, [1, 9][n % 2]))
    })
    .reversible()
}

/// Three unlike pieces that step round an 8x8 board, kept as a byte for each square.
pub fn pieces() -> impl Problem<State = [u8; 64]> {
    struct Pieces;
    impl SearchProblem for Pieces {
        type State = [u8; 64];
        type Move = ();
        const REVERSIBLE: bool = true;

        fn successors(&self, board: &[u8; 64], mut emit: impl FnMut((), [u8; 64])) {
            for from in (0..64).filter(|&square| board[square] != 0) {
                for to in [1, 8, 56, 63].map(|step| (from + step) % 64) {
                    if board[to] == 0 {
                        let mut next = *board;
                        next.swap(from, to);
                        emit((), next);
                    }
                }
            }
        }

        fn is_goal(&self, _: &[u8; 64]) -> bool {
            false
        }
    }
    Pieces
}

/// One-way, with two moves: add one, or triple, modulo a prime near two million.
pub fn triple() -> impl Problem<State = u32> {
    from_fn(|&n: &u32| [(n + 1) % 2_000_003, n * 3 % 2_000_003])
}

/// Fifty moves, each flipping a random set of 18 lights.
pub fn lights() -> impl Problem<State = u32> {
    let mut rng = Rng::with_seed(5);
    let switches: [u32; 50] = std::array::from_fn(|_| rng.u32(..1 << 18));
    from_fn(move |&lit: &u32| switches.map(|switch| lit ^ switch)).reversible()
}

/// A million nodes with four random one-way edges each, in adjacency lists.
pub fn random_digraph() -> impl Problem<State = u32> {
    let (mut rng, nodes) = (Rng::with_seed(6), 1_000_000);
    let edges =
        crate::case::shared(Vec::from_iter((0..nodes).map(|_| [(); 4].map(|()| rng.u32(..nodes)))));
    from_fn(move |&node: &u32| edges[node as usize])
}

/// A ring of two million states, which makes a million layers of two.
pub fn ring() -> impl Problem<State = u32> {
    from_fn(|&n: &u32| [(n + 1) % 2_000_000, (n + 1_999_999) % 2_000_000]).reversible()
}
