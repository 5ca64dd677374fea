//! Renders the cells that a search explored in a maze, as text or as SVG.

use std::collections::BTreeMap;

use statewalk::Side;

use crate::parse::Maze;
use crate::puzzles::grid::{Cell, Grid};

/// The maximum size of a maze whose SVG labels each explored cell with its depth.
const MAX_LABELED_CELLS: u32 = 900;

pub struct Explored {
    pub visits: Vec<Visit>,
    pub path: Vec<Cell>,
}

pub struct Visit {
    pub cell: Cell,
    pub side: Side,
    pub depth: u64,
}

fn cells_in_row(grid: &Grid, row: u32) -> impl Iterator<Item = Cell> + use<> {
    grid.cell(row, 0)..grid.cell(row, grid.columns)
}

/// Renders the maze as text, with `*` for the path. Other explored cells show the last digit of
/// their depth: 0 to 9 for the search from the start, and a to j for the search from the goal.
pub fn render_text(Maze { grid, start, goal }: &Maze, explored: &Explored) -> String {
    let terrain_symbol = |cell| if grid.is_open(cell) { b'.' } else { b'#' };
    let mut symbols: Vec<u8> = (0..grid.cell(grid.rows, 0)).map(terrain_symbol).collect();
    for visit in &explored.visits {
        let first_symbol = if visit.side == Side::Start { b'0' } else { b'a' };
        symbols[visit.cell as usize] = first_symbol + (visit.depth % 10) as u8;
    }
    explored.path.iter().for_each(|&cell| symbols[cell as usize] = b'*');
    symbols[*start as usize] = b'S';
    symbols[*goal as usize] = b'F';
    let row = |row| cells_in_row(grid, row).map(|cell| char::from(symbols[cell as usize]));
    (0..grid.rows).flat_map(|number| row(number).chain(['\n'])).collect()
}

/// Renders the maze as SVG. Layers from the start are blue and layers from the goal are orange, and
/// both become lighter with depth.
pub fn render_svg(Maze { grid, start, goal }: &Maze, explored: &Explored) -> String {
    let rows = grid.rows;
    let columns = grid.columns;
    let scale = (480 / rows.max(columns)).clamp(1, 48);
    let square = |cell| {
        let (row, column) = grid.get_coordinates(cell);
        format!("M{column} {row}h1v1h-1z")
    };
    let center = |cell| {
        let (row, column) = grid.get_coordinates(cell);
        (f64::from(column) + 0.5, f64::from(row) + 0.5)
    };
    let mut parts = vec![
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {columns} {rows}' \
             width='{}' height='{}' font-family='sans-serif' text-anchor='middle'>",
            columns * scale,
            rows * scale
        ),
        format!("<title>{} cells explored</title>", explored.visits.len()),
        format!("<rect width='{columns}' height='{rows}' fill='#fff'/>"),
    ];

    let mut layers = BTreeMap::<(u16, u64), String>::new();
    for visit in &explored.visits {
        let hue = if visit.side == Side::Start { 210 } else { 28 };
        *layers.entry((hue, visit.depth)).or_default() += &square(visit.cell);
    }
    let max_depth = layers.keys().map(|layer| layer.1).max().unwrap_or(0).max(1);
    for ((hue, depth), squares) in layers {
        let lightness = 58 + 26 * depth / max_depth + 5 * (depth % 2);
        let fill = format!("hsl({hue},80%,{lightness}%)");
        parts.push(format!("<path shape-rendering='crispEdges' fill='{fill}' d='{squares}'/>"));
    }
    let cells = (0..rows).flat_map(|row| cells_in_row(grid, row));
    let walls: String = cells.filter(|&cell| !grid.is_open(cell)).map(square).collect();
    parts.push(format!("<path shape-rendering='crispEdges' fill='#2b303b' d='{walls}'/>"));

    let points = explored.path.iter().map(|&cell| center(cell));
    parts.push(format!(
        "<polyline fill='none' stroke='#c2185b' stroke-width='0.3' stroke-linejoin='round' \
         points='{}'/>",
        points.map(|(x, y)| format!("{x},{y} ")).collect::<String>()
    ));
    let is_small = rows * columns <= MAX_LABELED_CELLS;
    for visit in explored.visits.iter().filter(|visit| is_small && visit.depth > 0) {
        let (x, y) = center(visit.cell);
        let depth = visit.depth;
        let x = x + if visit.side == Side::Start { -0.32 } else { 0.32 };
        let y = y - 0.25;
        parts.push(format!("<text x='{x:.2}' y='{y:.2}' font-size='0.25'>{depth}</text>"));
    }
    for (&cell, letter) in [(start, 'S'), (goal, 'F')] {
        let (x, y) = center(cell);
        parts.push(format!(
            "<circle cx='{x}' cy='{y}' r='0.42' fill='#c2185b'/>\
             <text x='{x}' y='{y}' dy='0.2' font-size='0.55' fill='#fff'>{letter}</text>"
        ));
    }
    let frame = "fill='none' stroke='#2b303b' stroke-width='0.08'";
    parts.push(format!("<rect width='{columns}' height='{rows}' {frame}/></svg>\n"));
    parts.join("\n")
}
