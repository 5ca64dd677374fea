//! Finds a shortest path through a maze.

mod moving_ai;
mod pacman;
mod parse;
mod picture;
#[path = "../puzzles/mod.rs"]
mod puzzles;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use parse::Maze;
use picture::{Explored, Visit};
use puzzles::grid::{Cell, Grid};
use puzzles::octile::{INTEGER_LENGTHS, LENGTHS};
use statewalk::{Dense, Search, SearchProblem, Side};
use support::comparison::{Outcome, compare};
use support::input;

/// Finds a shortest path through a maze.
///
/// Prints the path from the goal back to the start, with one 1-based `row,column` on each line, and
/// then the number of steps. Prints `no path` if the goal is unreachable.
#[derive(Parser)]
struct Arguments {
    /// A maze file, or `-` for standard input. The maze is a drawing (# or o+-| wall, . or space
    /// floor, S start, F goal), a Pacman layout (% wall, P start, one . goal), or numeric (the
    /// size, the start and the goal, then a grid with 1 for each wall). If omitted, a built-in maze
    /// is solved
    file: Option<PathBuf>,
    /// The search algorithm [default: bfs]
    #[arg(long, ignore_case = true)]
    algo: Option<Algorithm>,
    /// Draw the explored layers and the path below the answer
    #[arg(long)]
    show: bool,
    /// Write the explored layers and the path to this file as SVG
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
    /// Read FILE as a Moving AI map, and print the path length that A* finds for each scenario in
    /// this file (version 0 or 1)
    #[arg(long, value_name = "SCENARIOS", requires = "file", conflicts_with_all = ["show", "svg"])]
    scen: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Bfs,
    Dbfs,
    Astar,
}

/// Returns the maze from Jiang Jiahe's lecture on breadth-first search.
fn create_demo_maze() -> Maze {
    let walls = [(0, 3), (1, 5), (3, 1), (3, 3), (5, 2), (5, 5)];
    let grid = Grid::new(7, 7, |row, column| !walls.contains(&(row, column)));
    Maze { start: grid.cell(5, 1), goal: grid.cell(1, 6), grid }
}

/// Returns the number of steps from `cell` to the goal if there are no walls, which is an
/// admissible heuristic.
fn manhattan_distance(maze: &Maze, cell: Cell) -> u64 {
    maze.grid.offset(cell, maze.goal).iter().sum()
}

fn solve(algorithm: Algorithm, maze: &Maze) -> Result<Outcome<Cell, ()>> {
    let problem = maze.grid.by_ref().with_goal(maze.goal);
    let mut search = Search::with_backend(Dense::new());
    let solution = match algorithm {
        Algorithm::Bfs => search.bfs(problem, maze.start)?,
        Algorithm::Dbfs => search.dbfs(problem, maze.start)?,
        Algorithm::Astar => search
            .astar(problem.unit_cost(), maze.start, |&cell| manhattan_distance(maze, cell))?
            .map(|found| found.0),
    };
    Ok((solution, search.stats()))
}

fn explore(algorithm: Algorithm, maze: &Maze) -> Result<Explored> {
    let problem = maze.grid.by_ref().with_goal(maze.goal);
    let mut search = Search::with_backend(Dense::new());
    let exploration = match algorithm {
        Algorithm::Bfs => search.explore_bfs(problem, maze.start)?,
        Algorithm::Dbfs => search.explore_dbfs(problem, maze.start)?,
        Algorithm::Astar => return explore_astar(maze),
    };
    let visit = |node: &statewalk::Explored<Cell>| Visit {
        cell: node.state,
        side: node.side,
        depth: node.depth,
    };
    Ok(Explored {
        visits: exploration.nodes().iter().map(visit).collect(),
        path: exploration.solution().map_or(vec![], |solution| solution.states().to_vec()),
    })
}

/// Records the cells that A* generates, using the fact that it calls the heuristic on each of them.
fn explore_astar(maze: &Maze) -> Result<Explored> {
    let Maze { grid, start, goal } = maze;
    let mut search = Search::with_backend(Dense::new());
    let mut cells = BTreeSet::new();
    let found = search.astar(grid.with_goal(*goal).unit_cost(), *start, |&cell| {
        cells.insert(cell);
        manhattan_distance(maze, cell)
    })?;
    let depths = search.exhaustive_from_goal(grid.with_goal(*start))?;
    let visit = |cell| Some(Visit { cell, side: Side::Start, depth: depths.distance(&cell)? });
    Ok(Explored {
        visits: cells.into_iter().filter_map(visit).collect(),
        path: found.map_or(vec![], |(solution, _)| solution.into_parts().0),
    })
}

fn print_answer(output: &mut dyn Write, algorithm: Algorithm, maze: &Maze) -> Result<()> {
    let Some(solution) = solve(algorithm, maze)?.0 else {
        return Ok(writeln!(output, "no path")?);
    };
    for &cell in solution.states().iter().rev() {
        let (row, column) = maze.grid.get_coordinates(cell);
        writeln!(output, "{},{}", row + 1, column + 1)?;
    }
    Ok(writeln!(output, "{}", solution.moves().len())?)
}

/// Building landmarks takes about as long as they save on this many scenarios.
const MIN_SCENARIOS_FOR_LANDMARKS: usize = 200;

fn print_lengths(output: &mut dyn Write, file: &Path, scenarios: &Path) -> Result<()> {
    let mut map = input::read_and_parse(file, moving_ai::map)?;
    // The file name of standard input or of a pipe does not identify the map.
    let is_named = file.is_file() && !["-", "/dev/stdin"].map(Path::new).contains(&file);
    map.name = file.file_name().filter(|_| is_named).map(|name| name.to_string_lossy().into());
    let octile = &map.octile;
    let mut search = Search::with_backend(Dense::new());
    let queries = input::read_and_parse(scenarios, |text| moving_ai::scenarios(text, &map))?;
    // The last scenario is the longest, so its start is most likely in the map's main region.
    let landmark_start = queries.last().filter(|_| queries.len() >= MIN_SCENARIOS_FOR_LANDMARKS);
    // A map that is too large for landmarks is searched without them.
    let landmarks = landmark_start.and_then(|&[start, _]| {
        Search::with_backend(Dense::new())
            .max_memory(1 << 30)
            .build_landmarks(octile, start, 16)
            .ok()
    });
    for [start, goal] in queries {
        let found = if map.is_open(start) && map.is_open(goal) {
            let by_landmarks = landmarks.as_ref().map(|landmarks| landmarks.heuristic_to(&goal));
            search.astar(octile.with_goal(goal), start, |cell| {
                let bound = by_landmarks.as_ref().map_or(0, |heuristic| heuristic(cell));
                bound.max(octile.compute_octile_distance(*cell, goal))
            })?
        } else {
            None
        };
        match found {
            Some((path, _)) => {
                let diagonal_count =
                    path.moves().iter().filter(|&&length| length == INTEGER_LENGTHS[1]).count();
                let length = (path.moves().len() - diagonal_count) as f64
                    + diagonal_count as f64 * LENGTHS[1];
                writeln!(output, "{length:.6}")?;
            }
            None => writeln!(output, "no path")?,
        }
    }
    Ok(())
}

fn run(arguments: Arguments, output: &mut dyn Write) -> Result<()> {
    let Arguments { file, algo, show, svg, scen } = arguments;
    if let (Some(map), Some(scenarios)) = (&file, &scen) {
        let is_unweighted = matches!(algo, Some(Algorithm::Bfs | Algorithm::Dbfs));
        ensure!(
            !is_unweighted,
            "--scen requires --algo astar, because bfs and dbfs ignore step lengths"
        );
        return print_lengths(output, map, scenarios);
    }
    let input_path = file.as_ref().and_then(|path| path.canonicalize().ok());
    let svg_path = svg.as_ref().and_then(|path| path.canonicalize().ok());
    ensure!(input_path.is_none() || input_path != svg_path, "--svg would overwrite the input file");
    let algorithm = algo.unwrap_or(Algorithm::Bfs);
    let is_demo = file.is_none();
    let maze = file
        .map_or_else(|| Ok(create_demo_maze()), |file| input::read_and_parse(&file, parse::maze))?;

    let draws_text = show || is_demo;
    let explored = (draws_text || svg.is_some()).then(|| explore(algorithm, &maze)).transpose()?;
    // Write the file first, because a reader such as `head` ends the run by closing standard
    // output.
    if let Some((path, explored)) = svg.zip(explored.as_ref()) {
        support::write_file(&path, &picture::render_svg(&maze, explored))?;
    }
    print_answer(output, algorithm, &maze)?;
    if let Some(explored) = explored.filter(|_| draws_text) {
        write!(output, "\n{}", picture::render_text(&maze, &explored))?;
    }
    if is_demo {
        compare(output, algo, |&algorithm| solve(algorithm, &maze))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run(|output| run(Arguments::parse(), output))
}
