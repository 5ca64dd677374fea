//! Solves Rubik's cube optimally with IDA* and a pattern database over symmetry classes.

mod coordinates;
mod cstimer;
mod facelets;
mod notation;
mod pattern;
mod picture;
#[path = "../puzzles/mod.rs"]
mod puzzles;
mod stickers;
#[path = "../support/mod.rs"]
mod support;
mod text;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use coordinates::{Cube, is_redundant};
use pattern::{Pattern, heuristic};
use statewalk::{Dense, Error, Limit, Ranked, Search, SearchProblem, from_fn};
use stickers::Stickers;
use support::cache::Cache;
use support::{input, progress};

/// Solves Rubik's cubes in the minimum number of face turns. A half turn counts as one.
#[derive(Parser)]
struct Arguments {
    /// A file with one cube on each line, or `-` for standard input. If omitted, a built-in cube is
    /// drawn and solved
    ///
    /// A scramble has face turns (R U2 F'), wide turns (Rw, r), slices (M E S), rotations (x y z),
    /// groups such as (R U)3, commutators [R, U] and conjugates [F: R].
    ///
    /// A facelet string has nine letters for each face, in the order U, R, F, D, L, B.
    ///
    /// A csTimer export is its time list or its CSV.
    file: Option<PathBuf>,
    /// Print only the number of turns
    #[arg(long)]
    count: bool,
    /// The number of threads; 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: u8,
    #[command(flatten)]
    cache: Cache,
    /// Instead of solving, count the symmetry classes of positions at each distance up to DEPTH
    #[arg(long, value_name = "DEPTH", conflicts_with = "file")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=8))]
    classes: Option<u64>,
}

const DEMO_SCRAMBLE: &str = "R U2 F' L D B2 R' U F2 D' L2";

/// Each table's cache key, whether it includes the corner twist, and a budget of visited states
/// that all scrambles share. The large table is built only when the first budget is exhausted, so
/// easy scrambles do not need it.
const TABLES: [(&str, bool, u64); 2] =
    [("rubiks-cube-edges", false, 2_000_000), ("rubiks-cube-reid", true, u64::MAX)];

fn solve(arguments: &Arguments, output: &mut dyn Write) -> Result<()> {
    let Arguments { file, count, threads, cache, .. } = arguments;
    let scrambles = match file {
        Some(file) => input::read_and_parse(file, text::parse_cubes)?,
        None => text::parse_cubes(DEMO_SCRAMBLE)?,
    };
    if file.is_none() {
        writeln!(output, "{DEMO_SCRAMBLE}\n\n{}", picture::draw_cube(&scrambles[0]))?;
    }
    let cube = Cube::new()?;
    let mut unsolved = &scrambles[..];
    for (key, has_twist, mut state_budget) in
        TABLES.into_iter().skip(cache.contains(TABLES[1].0).into())
    {
        if unsolved.is_empty() {
            break;
        }
        let pattern = Pattern::new(&cube, has_twist);
        let bar = progress::create_bar("building a table".into(), Some(pattern.rank_count()));
        let search = Search::with_backend(Dense::new()).on_progress(progress::track_states(bar));
        let table =
            cache.open_or_build_table(key, &pattern, search.threads(usize::from(*threads)))?;

        while let [scramble, rest @ ..] = unsolved {
            let start = cube.encode_state(scramble);
            let problem = cube.by_ref().unit_cost().prune_moves(is_redundant);
            let search = Search::new().max_states(state_budget).threads(usize::from(*threads));
            let mut search = search.on_progress(progress::track_depth());
            let solution = match search.idastar(
                problem,
                start,
                #[inline(always)]
                |views| heuristic(&table, views),
            ) {
                Err(Error::Limit(Limit::States)) => break,
                found => found?.expect("every scramble is solvable").0,
            };
            unsolved = rest;
            state_budget -= search.stats().states;
            // Dropping the search clears its progress bar.
            drop(search);
            if *count {
                writeln!(output, "{}", solution.moves().len())?;
            } else {
                writeln!(output, "{}", notation::format_turns(solution.moves()))?;
            }
            output.flush()?;
        }
    }
    Ok(())
}

fn count_classes(depth: u64, threads: u8, output: &mut dyn Write) -> Result<()> {
    let turns = Stickers::turns();
    let symmetries = Stickers::symmetries();
    let cube = from_fn(|cube: &Stickers| turns.map(|turn| cube.then(&turn))).reversible();
    let classes = cube.up_to_symmetry(|cube| {
        symmetries.iter().fold(*cube, |minimum, symmetry| minimum.min(cube.conjugate_by(symmetry)))
    });
    let search = Search::new().on_progress(progress::track_depth()).threads(threads.into());
    let mut layers = search.layers(classes, Stickers::solved());
    for _ in 0..=depth {
        layers.next_layer()?;
    }
    let sizes = layers.sizes().to_vec();
    drop(layers);
    Ok(sizes.iter().enumerate().try_for_each(|(depth, size)| writeln!(output, "{depth} {size}"))?)
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    support::run(|output| match arguments.classes {
        Some(depth) => count_classes(depth, arguments.threads, output),
        None => solve(&arguments, output),
    })
}
