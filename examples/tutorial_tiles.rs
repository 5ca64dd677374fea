//! Solves the 8-puzzle with a forward search, a bidirectional search and a goal table.

use statewalk::{Error, SearchProblem, bfs, dbfs, exhaustive_from_goal};

/// The tiles, row by row. The blank is 0.
type Board = [u8; 9];

const SOLVED: Board = [1, 2, 3, 4, 5, 6, 7, 8, 0];

struct EightPuzzle;

impl SearchProblem for EightPuzzle {
    type State = Board;
    type Move = char;
    // Every move has an inverse, so a search can also run backward from the goal.
    const REVERSIBLE: bool = true;

    fn successors(&self, board: &Board, mut emit: impl FnMut(char, Board)) {
        let blank = board.iter().position(|&tile| tile == 0).expect("a board has a blank");
        let row = blank / 3;
        let column = blank % 3;
        let directions =
            [('u', row > 0, -3), ('d', row < 2, 3), ('l', column > 0, -1), ('r', column < 2, 1)];
        for (direction, _, offset) in directions.into_iter().filter(|&(_, is_legal, _)| is_legal) {
            let mut next = *board;
            next.swap(blank, blank.wrapping_add_signed(offset));
            emit(direction, next);
        }
    }

    fn is_goal(&self, board: &Board) -> bool {
        *board == SOLVED
    }
}

fn main() -> Result<(), Error> {
    let start = [8, 6, 7, 2, 5, 4, 3, 0, 1];
    // `dbfs` and goal tables search from the goal, so they need the goal state itself.
    let table = exhaustive_from_goal(EightPuzzle.with_goal(SOLVED))?;
    for result in
        [bfs(EightPuzzle, start), dbfs(EightPuzzle.with_goal(SOLVED), start), table.solve(start)]
    {
        println!("{}", String::from_iter(result?.expect("this board can be solved").moves()));
    }
    println!("{} boards can be solved", table.len());
    Ok(())
}
