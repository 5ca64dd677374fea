//! Solves the 8-puzzle in the input format of POJ 1077 and HDU 1043.

mod puzzles;
mod support;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use puzzles::tiles::{Board, Tiles};
use statewalk::{Dense, GoalTable, Search};
use support::boards::{self, OutputOptions};
use support::cache::Cache;
use support::comparison::{Outcome, compare};
use support::input;

/// Solves 8-puzzle boards in the minimum number of moves.
///
/// Prints a line for each board: the blank's moves (u, d, l, r) or `unsolvable`.
#[derive(Parser)]
struct Arguments {
    /// A file of boards, or `-` for standard input. A board is one line of nine cells or three
    /// lines of three, with x, _, 0 or 9 as the blank. Single-line boards may be numbered. If
    /// omitted, each algorithm solves a built-in board
    file: Option<PathBuf>,
    /// The search algorithm [default: table]
    #[arg(long, ignore_case = true)]
    algo: Option<Algorithm>,
    /// The goal board
    #[arg(long, value_name = "BOARD", default_value = "12345678x")]
    #[arg(value_parser = |text: &str| boards::parse_board(text, 3))]
    goal: Board,
    #[command(flatten)]
    options: OutputOptions,
    #[command(flatten)]
    cache: Cache,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Bfs,
    Dbfs,
    Table,
    Astar,
    Idastar,
    Iddfs,
}

struct Solver<'a, H> {
    manhattan: H,
    tiles: &'a Tiles,
    search: Search,
    cache: Cache,
    /// The goal table, which is built on first use.
    table: Option<GoalTable<&'a Tiles, Dense>>,
}

impl<H: Fn(&Board) -> u64> Solver<'_, H> {
    fn solve(&mut self, algorithm: Algorithm, board: Board) -> Result<Outcome<Board, char>> {
        let Self { tiles, manhattan, search, cache, table } = self;
        if !tiles.is_solvable(board) {
            return Ok(Default::default());
        }
        let solution = match algorithm {
            Algorithm::Bfs => search.bfs(*tiles, board)?,
            Algorithm::Dbfs => search.dbfs(*tiles, board)?,
            Algorithm::Astar => search.astar(*tiles, board, &*manhattan)?.map(|found| found.0),
            Algorithm::Idastar => search.idastar(*tiles, board, &*manhattan)?.map(|found| found.0),
            Algorithm::Iddfs => search.iddfs(*tiles, board)?,
            Algorithm::Table => {
                let table = match table {
                    Some(table) => table,
                    None => {
                        let key = format!("eight-puzzle-{:09x}", tiles.goal.0);
                        table.insert(cache.open_or_build_table(
                            &key,
                            *tiles,
                            Search::with_backend(Dense::new()),
                        )?)
                    }
                };
                return Ok((table.solve(board)?, table.stats()));
            }
        };
        Ok((solution, search.stats()))
    }
}

fn run(arguments: Arguments, output: &mut dyn Write) -> Result<()> {
    let Arguments { file, algo, goal, options, cache } = arguments;
    let tiles = Tiles::new(3, 3, goal);
    let mut solver = Solver {
        tiles: &tiles,
        manhattan: tiles.manhattan(),
        search: Search::new(),
        cache,
        table: None,
    };
    let Some(file) = file else {
        let board = Board::new(&[2, 3, 4, 1, 5, 0, 7, 6, 8]);
        let solution = solver.solve(Algorithm::Dbfs, board)?.0;
        write!(output, "The sample of POJ 1077, 234 15x 768: ")?;
        boards::print_answer(
            output,
            solution.as_ref(),
            Board::clone,
            3,
            OutputOptions { show: true, ..options },
        )?;
        writeln!(
            output,
            "\nidastar and iddfs do not store most states, so their rows count visits."
        )?;
        return compare(output, algo, |&algorithm| solver.solve(algorithm, board));
    };
    for board in input::read_and_parse(&file, |text| boards::parse(text, 3))? {
        let solution = solver.solve(algo.unwrap_or(Algorithm::Table), board)?.0;
        boards::print_answer(output, solution.as_ref(), Board::clone, 3, options)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run(|output| run(Arguments::parse(), output))
}
