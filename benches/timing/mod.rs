//! Times two programs on a noisy machine.

use std::time::{Duration, Instant};

/// Median times, and the median of the ratios within each round.
pub struct Race {
    pub baseline: Duration,
    pub ours: Duration,
    pub ratio: f64,
}

pub fn time<T>(run: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = std::hint::black_box(run());
    (start.elapsed(), result)
}

pub fn median<T: Copy + PartialOrd>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<T> = values.collect();
    values.sort_by(|a, b| a.partial_cmp(b).expect("no NaN"));
    values[values.len() / 2]
}

/// Runs the two in turn for at least three rounds and a second, and asserts that they agree.
pub fn race(name: &str, mut baseline: impl FnMut() -> u64, mut ours: impl FnMut() -> u64) -> Race {
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < 3 || start.elapsed() < Duration::from_secs(1) {
        let ((theirs, expected), (mine, answer)) = (time(&mut baseline), time(&mut ours));
        assert_eq!(answer, expected, "{name}: the answers differ");
        rounds.push((theirs, mine));
    }
    Race {
        baseline: median(rounds.iter().map(|round| round.0)),
        ours: median(rounds.iter().map(|round| round.1)),
        ratio: median(rounds.iter().map(|(theirs, mine)| theirs.div_duration_f64(*mine))),
    }
}

pub fn show(time: Duration) -> String {
    let ms = time.as_secs_f64() * 1e3;
    let decimals = (2.0 - ms.log10().floor()).clamp(0.0, 4.0) as usize;
    format!("{ms:.decimals$} ms")
}
