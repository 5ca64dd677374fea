//! Prints a table that compares algorithms on one input.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::ValueEnum;
use statewalk::{Solution, Stats};

/// A solution, if one exists, and the statistics of the search.
pub type Outcome<S, M> = (Option<Solution<S, M>>, Stats);

/// Runs `solve` with the `selected` algorithm, or with every algorithm if it is `None`, and prints
/// one row for each run.
pub fn compare<A: ValueEnum, S, M>(
    output: &mut dyn Write,
    selected: Option<A>,
    mut solve: impl FnMut(&A) -> Result<Outcome<S, M>>,
) -> Result<()> {
    writeln!(output, "\n{:<10}{:>6}{:>15}{:>12}", "algorithm", "moves", "states stored", "time")?;
    for algorithm in selected.as_ref().map_or(A::value_variants(), std::slice::from_ref) {
        let start = Instant::now();
        let (solution, stats) = solve(algorithm)?;
        let milliseconds = start.elapsed().div_duration_f64(Duration::from_millis(1));
        let name = algorithm.to_possible_value().expect("no algorithm is hidden");
        let moves = solution.map_or("none".into(), |found| found.moves().len().to_string());
        writeln!(
            output,
            "{:<10}{moves:>6}{:>15}{milliseconds:>9.3} ms",
            name.get_name(),
            stats.states
        )?;
    }
    Ok(())
}
