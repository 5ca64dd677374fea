//! Finds the shortest tour that visits each node within its time window.

mod model;
mod parse;
#[path = "../puzzles/mod.rs"]
mod puzzles;
#[path = "../support/mod.rs"]
mod support;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Parser;
use model::{TIME_SCALE, Tour};
use statewalk::{Search, SearchProblem};

const BUILT_IN_INSTANCE: &str = "6
     0 12 20 15 25 18
    12  0  9 14 21 16
    20  9  0 11 13 22
    15 14 11  0 10 19
    25 21 13 10  0 12
    18 16 22 19 12  0
    0 200
    50 120
    0 45
    10 60
    30 80
    0 110";
/// A better bound alone is shown at most this often.
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

/// Solves a travelling salesperson problem with time windows, for the least total travel time.
///
/// The input is the node count n (at most 64), n rows of n travel times, and n rows of the earliest
/// and the latest arrival. Node 0 is the depot. Progress goes to standard error.
#[derive(Parser)]
struct Arguments {
    /// The instance, or - for standard input. Without it, a small built-in one is solved
    file: Option<PathBuf>,
    /// Stop after this long, and print the best tour so far
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_timeout)]
    timeout: Duration,
    /// The number of threads; 0 for one per core
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    threads: u16,
}

fn parse_timeout(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

fn to_input_unit(time: i64) -> f64 {
    time as f64 / TIME_SCALE
}

fn solve(arguments: &Arguments, output: &mut dyn Write) -> Result<()> {
    let instance = match &arguments.file {
        Some(path) => support::input::read_and_parse(path, parse::parse_instance)?,
        None => parse::parse_instance(BUILT_IN_INSTANCE)?,
    };
    let start_time = Instant::now();
    let mut last_report = (i64::MAX, start_time);
    let mut search = Search::new().timeout(arguments.timeout).threads(arguments.threads.into());
    let best = search.minimize_with(
        instance.by_ref().with_dominance(Tour::key, Tour::dominates),
        instance.start(),
        |tour| instance.compute_lower_bound(tour),
        |best| {
            if best.value < last_report.0
                || best.is_optimal
                || last_report.1.elapsed() > REPORT_INTERVAL
            {
                last_report = (best.value, Instant::now());
                let [cost, bound] = [best.value, best.bound].map(to_input_unit);
                let seconds = start_time.elapsed().as_secs_f64();
                _ = writeln!(
                    std::io::stderr(),
                    "{seconds:8.3} s  incumbent {cost:.2}  bound {bound:.2}"
                );
            }
        },
    );
    let Some(best) = best.context("no tour was found")? else {
        return Ok(writeln!(output, "no tour meets the time windows")?);
    };
    let nodes = Vec::from_iter(best.solution.moves().iter().map(|node| format!(" {node}")));
    writeln!(output, "tour: 0{}", nodes.concat())?;
    writeln!(output, "cost: {:.2}", to_input_unit(best.value))?;
    if best.is_optimal {
        writeln!(output, "proven optimal")?;
    } else {
        // The bound is rounded down, so that it still holds.
        let bound = (to_input_unit(best.bound) * 100.0).floor() / 100.0;
        writeln!(output, "not proven optimal; no tour costs less than {bound:.2}")?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    support::run(|output| solve(&arguments, output))
}
