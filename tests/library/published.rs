//! Published properties of the example puzzles.

use statewalk::{Ranked, SearchProblem, layers};

use crate::puzzles::grid::Grid;
use crate::puzzles::tiles::{Board, Tiles};

/// A board that the goal leads to survives ranking, and is solvable until two tiles are swapped.
fn assert_rank_and_parity(tiles: &Tiles, board: Board) {
    assert_eq!(tiles.unrank(tiles.rank(&board)), board);
    let [a, b] = if board.blank() < 2 { [2, 3] } else { [0, 1] };
    assert!(tiles.is_solvable(board) && !tiles.is_solvable(board.swap(a, b)));
}

/// Half of all boards can be solved, whatever the width and wherever the goal has its blank.
#[test]
fn tile_parity_and_ranks_hold_on_small_boards() {
    for (rows, columns, goal) in [
        (2, 2, &[1, 2, 3, 0][..]),
        (2, 3, &[0, 2, 1, 3, 4, 5]),
        (3, 2, &[1, 2, 0, 3, 4, 5]),
        (2, 4, &[1, 2, 3, 4, 5, 6, 7, 0]),
    ] {
        let tiles = Tiles::new(rows, columns, Board::new(goal));
        let table = statewalk::exhaustive_from_goal(&tiles).unwrap();
        assert_eq!(table.len(), tiles.rank_count());
        for (board, _) in table.iter() {
            assert_rank_and_parity(&tiles, board);
        }
    }
}

/// These are too many to list, so a walk from the goal samples them.
#[test]
fn tile_parity_and_ranks_hold_on_large_boards() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (rows, columns) in [(3, 4), (4, 3), (3, 5), (2, 7), (2, 8), (4, 4)] {
        let tiles = Tiles::ordered(rows, columns);
        let mut board = tiles.goal;
        for _ in 0..20_000 {
            let &(_, cell) = rng.choice(&tiles.exits[board.blank()]).unwrap();
            board = board.swap(board.blank(), cell);
            assert_rank_and_parity(&tiles, board);
        }
    }
}

/// The maze and the queue of Jiang Jiahe's lecture; each cell is a row digit and a column digit.
#[test]
fn bfs_order_matches_lecture_queue() {
    let queue = "51 41 50 61 40 42 60 62 30 32 43 63 20 22 44 53 64 10 21 12 23 34 45 54 65 00 11 \
                 02 13 24 35 46 66 01 14 25 36 56 04 26 05 16";
    let grid = Grid::new(7, 7, |row, column| {
        (row, column) == (0, 6) || queue.split(' ').any(|cell| cell == format!("{row}{column}"))
    });
    let start = grid.cell(5, 1);
    let maze = grid.by_ref().with_goal(grid.cell(1, 6));
    on_storing_backends!(|search| {
        let explored = search().explore_bfs(&maze, start).unwrap();
        let positions = explored.nodes().iter().map(|node| grid.get_coordinates(node.state));
        assert_eq!(
            Vec::from_iter(positions.map(|(row, column)| format!("{row}{column}"))).join(" "),
            queue
        );
        assert_eq!(explored.solution().unwrap().moves().len(), 9);
    });
    assert_eq!(layers(&maze, start).into_sizes().unwrap(), [1, 3, 4, 4, 5, 8, 8, 5, 2, 2, 1]);
}
