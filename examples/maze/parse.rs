//! Parses mazes in the numeric format and as drawings.

use anyhow::{Context, Result, bail, ensure};

use crate::pacman::parse_layout;
use crate::puzzles::grid::{Cell, Grid};
use crate::support::input::{data_lines, fields, quote};

/// The maximum number of cells in a maze, including its border of walls.
const MAX_CELLS: u64 = 1 << 26;

pub struct Maze {
    pub grid: Grid,
    pub start: Cell,
    pub goal: Cell,
}

pub type Line<'a> = (usize, &'a str);

pub fn maze(text: &str) -> Result<Maze> {
    let is_map = text.trim_start().starts_with("type octile");
    ensure!(!is_map, "this is a Moving AI map, which has no start or goal; add --scen");
    let lines: Vec<Line> = data_lines(text, "safegbo").collect();
    let mut nonblank_lines = lines.iter().filter(|line| fields(line.1).next().is_some());
    let first = *nonblank_lines.next().context("the input contains no maze")?;
    if first.1.trim_start().starts_with('%') {
        return parse_layout(&lines);
    }
    let is_numeric = |line: &Line| line.1.contains(|c: char| c.is_ascii_digit());
    if !is_numeric(&first) || first.1.contains(['#', '.']) {
        return parse_drawing(&lines, None);
    }
    let [rows, columns] = parse_numbers(first, "the numbers of rows and columns")?;
    check_size(rows.into(), columns.into()).with_context(|| format!("line {}", first.0))?;
    match nonblank_lines.next() {
        Some(&endpoints_line) if is_numeric(&endpoints_line) => {
            parse_numeric((rows, columns), endpoints_line, nonblank_lines.copied())
        }
        Some(_) => parse_drawing(
            &lines[lines.partition_point(|line| line.0 <= first.0)..],
            Some((rows, columns)),
        ),
        None => {
            bail!("line {}: expected a maze after the size, found the end of the input", first.0)
        }
    }
}

pub fn check_size(rows: u64, columns: u64) -> Result<()> {
    ensure!(
        rows > 0 && columns > 0,
        "the size is {rows}x{columns}; expected at least one row and one column"
    );
    ensure!(
        (rows + 2).saturating_mul(columns + 2) <= MAX_CELLS,
        "{rows} rows of {columns} cells are over the limit of {MAX_CELLS} cells with the border"
    );
    Ok(())
}

fn parse_numbers<const N: usize>((number, line): Line, description: &str) -> Result<[u32; N]> {
    let values: Option<Vec<u32>> = fields(line).map(|field| field.parse().ok()).collect();
    let values = values.and_then(|values| values.try_into().ok());
    values.with_context(|| format!("line {number}: expected {description}, found {}", quote(line)))
}

/// Parses the numeric format of the lecture slides: after the size come the 1-based coordinates of
/// the start and the goal, and then the grid, with 1 for a wall.
fn parse_numeric<'a>(
    (rows, columns): (u32, u32),
    endpoints_line: Line,
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<Maze> {
    let [start_row, start_column, goal_row, goal_column] =
        parse_numbers(endpoints_line, "the row and column of the start and of the end")?;
    let mut open = Vec::new();
    let mut found = 0;
    for (number, line) in lines {
        found += 1;
        ensure!(found <= rows, "line {number}: the first line declares only {rows} rows");
        let initial_len = open.len();
        for cell in fields(line).flat_map(str::chars) {
            ensure!(
                matches!(cell, '0' | '1'),
                "line {number}: {cell:?} is not 0 (floor) or 1 (wall)"
            );
            open.push(cell == '0');
        }
        let cells = open.len() - initial_len;
        ensure!(
            cells == columns as usize,
            "line {number}: expected {columns} cells, found {cells}"
        );
    }
    ensure!(found == rows, "the input ends after {found} of {rows} rows");
    let grid = Grid::new(rows, columns, |row, column| open[(row * columns + column) as usize]);
    let locate = |name: &str, row: u32, column: u32| {
        let location = format!("line {}: the {name} {row},{column}", endpoints_line.0);
        let is_inside = (1..=rows).contains(&row) && (1..=columns).contains(&column);
        ensure!(is_inside, "{location} is outside the maze, whose rows and columns count from 1");
        ensure!(grid.is_open(grid.cell(row - 1, column - 1)), "{location} is a wall");
        Ok(grid.cell(row - 1, column - 1))
    };
    let start = locate("start", start_row, start_column)?;
    let goal = locate("end", goal_row, goal_column)?;
    Ok(Maze { grid, start, goal })
}

/// Parses a drawing in which `#` is a wall, `.` or a space is floor, `S` or `A` is the start, and
/// `F`, `E`, `G` or `B` is the goal. Thin walls (`o+-|`) are accepted only in a maze without `#`,
/// because next to `#` those symbols could also mean floor.
fn parse_drawing(lines: &[Line], size: Option<(u32, u32)>) -> Result<Maze> {
    let is_dotted = lines.iter().any(|line| line.1.contains('.'));
    let (rows, width) =
        if is_dotted { extract_dotted_rows(lines)? } else { extract_spaced_rows(lines, size)? };
    let has_thick_walls = rows.iter().any(|row| row.1.contains('#'));
    let is_wall =
        |cell| if has_thick_walls { cell == '#' } else { matches!(cell, 'o' | '+' | '-' | '|') };
    let mut start = None;
    let mut goal = None;
    for (row, &(number, line)) in (0..).zip(&rows) {
        for (column, cell) in (0..).zip(line.trim_end().chars()) {
            let (endpoint, name) = match cell.to_ascii_uppercase() {
                _ if is_wall(cell) => continue,
                '.' | ' ' => continue,
                'S' | 'A' => (&mut start, "start"),
                'F' | 'E' | 'G' | 'B' => (&mut goal, "goal"),
                _ => bail!(
                    "line {number}: {cell:?} is not a wall (either #, or o + - |), \
                     floor (. or a space), the start (S or A) or the goal (F, E, G or B)"
                ),
            };
            ensure!(
                endpoint.replace((row, column)).is_none(),
                "line {number}: {cell} is a second {name}"
            );
        }
    }
    if let Some(&(number, line)) = rows.iter().find(|row| is_dotted && row.1.len() < width) {
        bail!("line {number}: expected {width} cells as in the widest row, found {}", line.len());
    }
    if let Some((height, columns)) = size {
        let found = rows.len();
        ensure!(
            (found, width) == (height as usize, columns as usize),
            "the size line says {height} rows of {columns} cells, but there are {found} of {width}"
        );
    }
    check_size(rows.len() as u64, width as u64)?;
    let grid = Grid::new(rows.len() as u32, width as u32, |row, column| {
        !rows[row as usize]
            .1
            .as_bytes()
            .get(column as usize)
            .is_some_and(|&cell| is_wall(cell.into()))
    });
    let (row, column) = start.context("there is no start (S or A)")?;
    let start = grid.cell(row, column);
    let (row, column) = goal.context("there is no goal (F, E, G or B)")?;
    Ok(Maze { start, goal: grid.cell(row, column), grid })
}

fn max_row_width(rows: &[Line]) -> usize {
    rows.iter().map(|row| row.1.trim_end().len()).max().unwrap_or(0)
}

/// Returns the rows and the width of a maze whose floor is drawn as dots. Blank lines and margins
/// are not part of such a maze.
fn extract_dotted_rows<'a>(lines: &[Line<'a>]) -> Result<(Vec<Line<'a>>, usize)> {
    let mut rows: Vec<Line> =
        lines.iter().copied().filter(|row| !row.1.trim().is_empty()).collect();
    let indent = |row: &Line| row.1.len() - row.1.trim_start_matches([' ', '\t']).len();
    let margin = rows.iter().map(indent).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| row.1 = &row.1[margin..]);
    let width = max_row_width(&rows);
    let has_cell_spacing = |row: &Line| row.1.bytes().skip(1).step_by(2).all(|cell| cell == b' ');
    ensure!(
        width < 3 || !rows.iter().all(has_cell_spacing),
        "every second column is blank: remove the spaces between cells, or draw that floor as `.`"
    );
    Ok((rows, width))
}

/// Returns the rows and the width of a maze whose floor is drawn as spaces. Rows may be short,
/// because editors remove trailing spaces.
fn extract_spaced_rows<'a>(
    lines: &[Line<'a>],
    size: Option<(u32, u32)>,
) -> Result<(Vec<Line<'a>>, usize)> {
    let drawn_width = max_row_width(lines);
    let is_row = |line: &Line| !line.1.trim().is_empty() || line.1.len() >= drawn_width;
    let first = lines.iter().position(is_row).unwrap_or(0);
    let rows = lines[first..=lines.iter().rposition(is_row).unwrap_or(first)].to_vec();
    if let Some((_, columns)) = size {
        return Ok((rows, drawn_width.max(columns as usize)));
    }
    if let Some((number, _)) = rows.iter().find(|row| !is_row(row)) {
        bail!("line {number} is blank inside the maze: remove it, or draw its floor as `.`");
    }
    let has_uniform_width =
        rows.iter().all(|row| row.1.len() == rows[0].1.len() && !row.1.ends_with('\t'));
    let width = if has_uniform_width { rows[0].1.len() } else { drawn_width };
    Ok((rows, width))
}
