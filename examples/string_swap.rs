//! Finds the minimum number of swaps of adjacent letters that turn one word into another.

mod puzzles;
mod support;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::{Parser, ValueEnum};
use puzzles::swaps::Swaps;
use statewalk::Search;
use support::comparison::{Outcome, compare};

/// Turns one word into another with the minimum number of swaps of adjacent letters.
///
/// Prints each word on the path and then the number of swaps, or `no solution`.
#[derive(Parser)]
struct Arguments {
    /// The start word. If omitted, each algorithm turns AABBAA into BAAAAB
    #[arg(requires = "to")]
    from: Option<String>,
    /// The goal word
    to: Option<String>,
    /// The search algorithm [default: dbfs]
    #[arg(long, ignore_case = true)]
    algo: Option<Algorithm>,
    /// Write the search trees of bfs or dbfs to this file, in Graphviz DOT format
    #[arg(long, value_name = "OUT")]
    dot: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Algorithm {
    Bfs,
    Dbfs,
    Table,
}

fn create_search() -> Search {
    Search::new().max_memory(1 << 30)
}

fn is_anagram(from: &[char], to: &[char]) -> bool {
    let mut from_letters = from.to_vec();
    let mut to_letters = to.to_vec();
    from_letters.sort_unstable();
    to_letters.sort_unstable();
    from_letters == to_letters
}

fn render_dot(algorithm: Algorithm, from: &[char], to: &[char]) -> Result<String> {
    if !is_anagram(from, to) {
        return Ok("digraph search { label=\"no solution: the letters differ\" }\n".into());
    }
    let swaps = Swaps { goal: to.to_vec() };
    let mut search = create_search();
    let explored = match algorithm {
        Algorithm::Bfs => search.explore_bfs(swaps, from.to_vec())?,
        Algorithm::Dbfs => search.explore_dbfs(swaps, from.to_vec())?,
        Algorithm::Table => bail!("--dot requires --algo bfs or --algo dbfs, not --algo table"),
    };
    Ok(explored.to_dot(|word| String::from_iter(word)))
}

fn solve(algorithm: Algorithm, from: &[char], to: &[char]) -> Result<Outcome<Vec<char>, usize>> {
    if !is_anagram(from, to) {
        return Ok(Default::default());
    }
    let swaps = Swaps { goal: to.to_vec() };
    let mut search = create_search();
    let outcome = match algorithm {
        Algorithm::Bfs => search.bfs(swaps, from.to_vec()).map(|found| (found, search.stats())),
        Algorithm::Dbfs => search.dbfs(swaps, from.to_vec()).map(|found| (found, search.stats())),
        Algorithm::Table => (search.exhaustive_from_goal(swaps))
            .and_then(|table| Ok((table.solve(from.to_vec())?, table.stats()))),
    };
    outcome.context("the visited states exceed the memory limit of 1 GiB")
}

fn run(arguments: Arguments, out: &mut dyn Write) -> Result<()> {
    let Arguments { from, to, algo, dot } = arguments;
    let is_demo = from.is_none();
    let from = Vec::from_iter(from.as_deref().unwrap_or("AABBAA").chars());
    let to = Vec::from_iter(to.as_deref().unwrap_or("BAAAAB").chars());
    let algorithm = algo.unwrap_or(Algorithm::Dbfs);
    if let Some(path) = dot {
        support::write_file(&path, &render_dot(algorithm, &from, &to)?)?;
    }
    let Some(solution) = solve(algorithm, &from, &to)?.0 else {
        return Ok(writeln!(out, "no solution")?);
    };
    for word in solution.states() {
        writeln!(out, "{}", String::from_iter(word))?;
    }
    writeln!(out, "{}", solution.moves().len())?;
    if is_demo {
        compare(out, algo, |&algorithm| solve(algorithm, &from, &to))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    support::run(|out| run(Arguments::parse(), out))
}
