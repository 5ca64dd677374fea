//! Parses Pacman layouts.

use anyhow::{Context, Result, bail, ensure};

use crate::parse::{Line, Maze, check_size};
use crate::puzzles::grid::Grid;

/// Parses a layout in which `%` is a wall, `P` is the start and the only `.` is the goal. Ghosts
/// and capsules count as floor.
pub fn parse_layout(lines: &[Line]) -> Result<Maze> {
    let rows = lines.iter().map(|&(number, line)| (number, line.trim()));
    let rows = Vec::from_iter(rows.filter(|row| !row.1.is_empty()));
    let width = rows.first().map_or(0, |row| row.1.len());
    check_size(rows.len() as u64, width as u64)?;
    let mut start = None;
    let mut goal = None;
    for (row, &(number, line)) in (0..).zip(&rows) {
        for (column, cell) in (0..).zip(line.chars()) {
            let (endpoint, name) = match cell.to_ascii_uppercase() {
                '%' | ' ' | 'G' | '1'..='4' | 'O' => continue,
                'P' => (&mut start, "start"),
                '.' => (&mut goal, "goal"),
                _ => bail!(
                    "line {number}: {cell:?} is not a Pacman cell; expected % (wall), a space, \
                     P (start), . (goal), G or 1 to 4 (ghost) or o (capsule)"
                ),
            };
            ensure!(
                endpoint.replace((row, column)).is_none(),
                "line {number}: {cell:?} is a second {name}; expected exactly one in a Pacman layout"
            );
        }
        // Without both walls, indentation could not be distinguished from floor.
        ensure!(
            line.starts_with('%') && line.ends_with('%'),
            "line {number}: expected % at both ends of a row of a Pacman layout"
        );
        let found = line.len();
        ensure!(found == width, "line {number}: expected {width} cells as in row 1, found {found}");
    }
    let grid = Grid::new(rows.len() as u32, width as u32, |row, column| {
        rows[row as usize].1.as_bytes()[column as usize] != b'%'
    });
    let start = start.context("the Pacman layout has no start (P)")?;
    let goal = goal.context("the Pacman layout has no goal (.)")?;
    Ok(Maze { start: grid.cell(start.0, start.1), goal: grid.cell(goal.0, goal.1), grid })
}
