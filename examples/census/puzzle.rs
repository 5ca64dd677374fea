//! The command-line argument that selects a puzzle and its size.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

#[derive(Clone, Copy)]
pub enum Puzzle {
    Pancake(u32),
    Hanoi(u32),
    Tiles(u32, u32),
    Cube,
}

impl Puzzle {
    /// Returns a slight underestimate of the fraction of all states that the three widest layers
    /// hold.
    pub fn peak_state_fraction(self) -> f64 {
        match self {
            Self::Pancake(_) | Self::Cube => 0.7,
            Self::Hanoi(discs) => 2.0 / f64::from(discs),
            Self::Tiles(..) => 0.15,
        }
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.to_lowercase();
        let parse_size = |size: &str, range: RangeInclusive<u32>| {
            let parsed = size.parse().ok().filter(|size| range.contains(size));
            parsed.with_context(|| {
                format!("the size is {size:?}; expected {} to {}", range.start(), range.end())
            })
        };
        Ok(match text.split_once(':') {
            Some(("pancake", count)) => Self::Pancake(parse_size(count, 1..=16)?),
            Some(("hanoi", discs)) => Self::Hanoi(parse_size(discs, 1..=31)?),
            Some(("tiles", shape)) => {
                let (rows, columns) =
                    shape.split_once('x').context("expected tiles:RxC, as in tiles:3x4")?;
                let rows = parse_size(rows, 2..=8)?;
                let columns = parse_size(columns, 2..=8)?;
                ensure!(
                    rows * columns <= 16,
                    "the board has {} cells; expected at most 16",
                    rows * columns
                );
                Self::Tiles(rows, columns)
            }
            None if text == "cube2" => Self::Cube,
            _ => bail!("expected pancake:N, hanoi:N, tiles:RxC or cube2"),
        })
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pancake(count) => write!(f, "pancake:{count}"),
            Self::Hanoi(discs) => write!(f, "hanoi:{discs}"),
            Self::Tiles(rows, columns) => write!(f, "tiles:{rows}x{columns}"),
            Self::Cube => f.write_str("cube2"),
        }
    }
}
