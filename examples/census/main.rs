//! Counts the states of a puzzle at each distance from the solved state.

mod on_disk;
mod puzzle;
#[path = "../puzzles/mod.rs"]
mod puzzles;
#[path = "../support/mod.rs"]
mod support;

use std::hash::Hash;
use std::io::Write;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::{Parser, ValueEnum};
use indicatif::ProgressBar;
use puzzle::Puzzle;
use puzzles::{cube::Cube, hanoi::Hanoi, pancakes::Pancakes, tiles::Tiles};
use statewalk::generic::Executor;
use statewalk::{Dense, Hashed, Limits, Ranked, Search, Threads, TwoBit};
use support::progress;

/// Counts the states at each distance from the solved state, and prints `depth count` for each.
#[derive(Parser)]
struct Arguments {
    /// pancake:N, hanoi:N (four pegs), tiles:RxC, or cube2 (half turns count as one move)
    #[arg(default_value = "cube2")]
    puzzle: Puzzle,
    /// The data structure that records visited states
    #[arg(long, ignore_case = true, default_value = "two-bit")]
    backend: Backend,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The memory limit, such as 256M or 16GiB [default: 4GiB; with --dir, 256MiB]
    #[arg(long, value_name = "SIZE")]
    memory: Option<ByteSize>,
    #[command(flatten)]
    on_disk: on_disk::DiskOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Backend {
    Hashed,
    Dense,
    TwoBit,
}

/// Prints the size of each layer as soon as the layer is complete.
struct Report<'a> {
    output: &'a mut dyn Write,
    bar: ProgressBar,
    sizes: Vec<u64>,
}

impl Report<'_> {
    /// Prints the entries of `sizes` that are new. `sizes` holds the sizes of all complete layers.
    fn update(&mut self, sizes: &[u64]) -> Result<()> {
        for (depth, &size) in sizes.iter().enumerate().skip(self.sizes.len()) {
            self.bar.suspend(|| {
                writeln!(self.output, "{depth} {size}").and_then(|()| self.output.flush())
            })?;
            self.sizes.push(size);
        }
        Ok(())
    }
}

/// Counts the layers in memory, and returns a description of the memory usage.
fn count_in_memory<P, B>(
    arguments: &Arguments,
    backend: B,
    problem: P,
    start: P::State,
    report: &mut Report,
) -> Result<String>
where
    P: Ranked,
    B: statewalk::Backend<P>,
    Threads: Executor<P, B>,
{
    let states = problem.rank_count();
    let limit = arguments.memory.map_or(Limits::default().max_memory, |size| size.0);
    let required_bytes = match arguments.backend {
        Backend::TwoBit => TwoBit::table_bytes(states),
        Backend::Dense => Dense::table_bytes(states),
        Backend::Hashed => {
            let bytes_per_state = size_of::<P::State>() as f64 + 15.0;
            (states as f64 * arguments.puzzle.peak_state_fraction() * bytes_per_state) as u64
        }
    };
    ensure!(
        required_bytes <= limit,
        "{} has {states} states and needs at least {}, but the limit is {}; raise --memory, or use --dir",
        arguments.puzzle,
        ByteSize(required_bytes),
        ByteSize(limit)
    );
    let search = Search::with_backend(backend).threads(arguments.threads.unwrap_or(0).into());
    let search = search.max_memory(limit).on_progress(progress::track_states(report.bar.clone()));
    let mut layers = search.layers(problem, start);
    let format_failure =
        || format!("cannot count {} within --memory {}", arguments.puzzle, ByteSize(limit));
    while layers.next_layer().with_context(format_failure)?.is_some() {
        report.update(layers.sizes())?;
    }
    Ok(format!("{} of memory", ByteSize(layers.stats().peak_bytes)))
}

fn run_census<P>(
    arguments: &Arguments,
    start: P::State,
    problem: P,
    output: &mut dyn Write,
) -> Result<()>
where
    P: Ranked<State: Hash + Send + Sync> + Sync,
{
    let start_time = Instant::now();
    let name = arguments.puzzle.to_string();
    let bar = progress::create_bar(name.clone(), Some(problem.rank_count()));
    let mut report = Report { output, bar, sizes: Vec::new() };
    let memory_summary = match (&arguments.on_disk.dir, arguments.backend) {
        (Some(dir), _) => on_disk::count_on_disk(arguments, dir, problem, start, &mut report),
        (_, Backend::Hashed) => {
            count_in_memory(arguments, Hashed::new(), problem, start, &mut report)
        }
        (_, Backend::Dense) => {
            count_in_memory(arguments, Dense::new(), problem, start, &mut report)
        }
        (_, Backend::TwoBit) => {
            count_in_memory(arguments, TwoBit::new(), problem, start, &mut report)
        }
    }?;
    report.bar.finish_and_clear();
    let total = report.sizes.iter().sum::<u64>();
    let radius = report.sizes.len() - 1;
    eprintln!(
        "{name}: {total} states, radius {radius}, {:.2?}, {memory_summary}",
        start_time.elapsed()
    );
    Ok(())
}

fn main() -> ExitCode {
    let arguments = &Arguments::parse();
    support::run(|output| match arguments.puzzle {
        Puzzle::Cube => run_census(arguments, Cube::SOLVED, Cube::new(), output),
        Puzzle::Hanoi(discs) => run_census(arguments, Hanoi::START, Hanoi::new(discs), output),
        Puzzle::Pancake(pancakes) => {
            let stack = Pancakes::new(pancakes);
            run_census(arguments, stack.sorted(), stack, output)
        }
        Puzzle::Tiles(rows, columns) => {
            let tiles = Tiles::ordered(rows as usize, columns as usize);
            run_census(arguments, tiles.goal, tiles, output)
        }
    })
}
