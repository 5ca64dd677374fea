//! Parses and prints square sliding-tile boards.

use std::io::Write;

use anyhow::{Context, Result, anyhow, bail, ensure};
use statewalk::Solution;

use super::input::{data_lines, fields, quote};
use crate::puzzles::tiles::Board;

/// Parses any number of boards with `side` rows and columns.
///
/// A board is one line of all its cells, or one line for each row. Single-line boards may all be
/// numbered. The first line may give the number of boards, a line that holds only `side` may
/// precede each board, and `# ` starts a comment.
pub fn parse(text: &str, side: usize) -> Result<Vec<Board>> {
    let uncommented = data_lines(text, "x").map(|(number, line)| {
        (number, line.split("# ").next().unwrap_or_default().trim_end_matches('#'))
    });
    let lines = Vec::from_iter(uncommented.filter(|line| fields(line.1).next().is_some()));
    let boards =
        parse_counted_boards(&lines, side).unwrap_or_else(|| parse_boards(&lines, side))?;
    if boards.is_empty() {
        ensure!(text.trim().is_empty(), "the input contains no board");
        eprintln!("note: the input is empty");
    }
    Ok(boards)
}

/// Parses the boards after the first line, or returns `None` if that line is not a board count.
fn parse_counted_boards(lines: &[(usize, &str)], side: usize) -> Option<Result<Vec<Board>>> {
    let (&(number, first), rest) = lines.split_first()?;
    let [field] = Vec::from_iter(fields(first))[..] else { return None };
    let count: usize = field.parse().ok()?;
    match parse_boards(rest, side) {
        Ok(boards) if boards.len() == count => Some(Ok(boards)),
        _ if count == side || is_unseparated(field, side) => None,
        Ok(boards) => Some(Err(anyhow!(
            "line {number}: {count} is neither this puzzle's size, {side}, \
             nor the number of boards, {}",
            boards.len()
        ))),
        error => Some(error),
    }
}

/// Parses single-line boards that consist of an instance number, the cells and an optional solution
/// length. `field_count` is the number of fields on the first line.
fn parse_numbered(lines: &[(usize, &str)], side: usize, field_count: usize) -> Result<Vec<Board>> {
    let cell_count = side * side;
    let parse_id = |field: &str| field.trim_end_matches(['.', ':', ')']).parse::<u64>().ok();
    let ids = lines.iter().map(|line| fields(line.1).next().and_then(parse_id));
    let has_ascending_ids = lines.len() > 1 && ids.is_sorted_by(|a, b| a < b);
    let parse_line = |line: &str| {
        let fields = Vec::from_iter(fields(line));
        let found = fields.len();
        ensure!(
            found == field_count,
            "expected {field_count} fields as on the first board's line, found {found}"
        );
        let id = quote(fields[0]);
        ensure!(parse_id(fields[0]).is_some(), "{id} is not an instance number");
        let board = parse_board(&fields[1..=cell_count].join(" "), side)?;
        if let Some(length) = fields.get(cell_count + 1) {
            ensure!(length.parse::<u32>().is_ok(), "{} is not a solution length", quote(length));
        }
        ensure!(
            has_ascending_ids || parse_board(&fields[..cell_count].join(" "), side).is_err(),
            "{id} could also be the first cell; add a colon after an instance number"
        );
        Ok(board)
    };
    let boards = lines.iter().map(|&(number, line)| {
        parse_line(line)
            .with_context(|| format!("line {number}, read as a number and {cell_count} cells"))
    });
    boards.collect()
}

fn parse_boards(lines: &[(usize, &str)], side: usize) -> Result<Vec<Board>> {
    let field_count = lines.first().map_or(0, |line| fields(line.1).count());
    if (side * side + 1..=side * side + 2).contains(&field_count) {
        return parse_numbered(lines, side, field_count);
    }
    let mut boards = Vec::new();
    let mut tiles = Vec::new();
    // The number of the line on which the incomplete board starts.
    let mut board_start_line = None;
    for &(number, line) in lines {
        let count = read_cells(line, side, &mut tiles).with_context(|| format!("line {number}"))?;
        if count == 1 && board_start_line.is_none() {
            let size = fields(line).next().unwrap_or_default();
            ensure!(
                tiles.pop().map(usize::from) == Some(side),
                "line {number}: size {size}, but this puzzle has {side}"
            );
        } else if count != side && (count != side * side || tiles.len() != count) {
            let alternative =
                if tiles.len() == count { format!(" or {}", side * side) } else { String::new() };
            let hint = format_blank_hint(&tiles, count, side);
            bail!("line {number}: expected {side}{alternative} cells, found {count}{hint}");
        }
        let first = *board_start_line.get_or_insert(number);
        if tiles.len() == side * side {
            boards.push(validate_board(&tiles).with_context(|| format!("line {first}"))?);
            board_start_line = None;
            tiles.clear();
        }
    }
    if let Some(first) = board_start_line {
        bail!(
            "line {first}: the input ends after {} of this board's {} cells",
            tiles.len(),
            side * side
        );
    }
    Ok(boards)
}

/// Returns a hint if a line is one cell short, because the blank may have been written as a space.
fn format_blank_hint(tiles: &[u8], count: usize, side: usize) -> &'static str {
    let lacks_blank = [side, side * side].contains(&(count + 1)) && !tiles.contains(&0);
    if lacks_blank { "; write the blank as x, _ or 0" } else { "" }
}

/// Parses one board on a single line, which is the format of `--goal`.
pub fn parse_board(text: &str, side: usize) -> Result<Board> {
    let mut tiles = Vec::new();
    let count = read_cells(text, side, &mut tiles)?;
    let hint = format_blank_hint(&tiles, count, side);
    ensure!(count == side * side, "expected {} cells, found {count}{hint}", side * side);
    validate_board(&tiles)
}

/// Returns whether `field` is a whole row or board of single-digit tiles without separators.
fn is_unseparated(field: &str, side: usize) -> bool {
    side == 3 && field.is_ascii() && [side, side * side].contains(&field.len())
}

/// Appends the cells of `line` to `tiles`, and returns their number.
fn read_cells(line: &str, side: usize, tiles: &mut Vec<u8>) -> Result<usize> {
    let initial_len = tiles.len();
    let cells = side * side;
    for field in fields(line) {
        let width = if is_unseparated(field, side) { 1 } else { field.len() };
        for start in (0..field.len()).step_by(width) {
            tiles.push(match &field[start..start + width] {
                "x" | "X" | "_" => 0,
                cell => match cell.parse::<u8>() {
                    Ok(tile) if usize::from(tile) < cells => tile,
                    Ok(highest) if usize::from(highest) == cells => 0,
                    _ => bail!(
                        "{} is not a tile from 1 to {}, a blank (x, _, 0 or {cells}) or a whole row or board",
                        quote(cell),
                        cells - 1
                    ),
                },
            });
        }
    }
    Ok(tiles.len() - initial_len)
}

fn validate_board(tiles: &[u8]) -> Result<Board> {
    let mut seen = 0u16;
    for &tile in tiles {
        match (seen >> tile & 1, tile) {
            (0, _) => seen |= 1 << tile,
            (_, 0) => bail!("the board has two blanks"),
            _ => bail!("the board has tile {tile} twice"),
        }
    }
    Ok(Board::new(tiles))
}

/// The options that control how a solution is printed.
#[derive(Clone, Copy, clap::Args)]
pub struct OutputOptions {
    /// Print the number of moves instead of the moves
    #[arg(long)]
    pub count: bool,
    /// Draw the boards of each solution below its answer
    #[arg(long)]
    pub show: bool,
}

pub fn print_answer<S>(
    output: &mut dyn Write,
    solution: Option<&Solution<S, char>>,
    get_board: impl Fn(&S) -> Board,
    side: usize,
    options: OutputOptions,
) -> Result<()> {
    let Some(solution) = solution else {
        return Ok(writeln!(output, "unsolvable")?);
    };
    if options.count {
        writeln!(output, "{}", solution.moves().len())?;
    } else {
        writeln!(output, "{}", String::from_iter(solution.moves()))?;
    }
    if options.show {
        draw_boards(output, &Vec::from_iter(solution.states().iter().map(get_board)), side)
    } else {
        Ok(())
    }
}

/// Draws boards side by side, as many as fit in 80 columns.
fn draw_boards(output: &mut dyn Write, boards: &[Board], side: usize) -> Result<()> {
    let width = if side > 3 { 2 } else { 1 };
    for board_row in boards.chunks(80 / (side * (width + 1) + 2)) {
        writeln!(output)?;
        for row in 0..side {
            let format_row = |board: &Board| {
                let cell = |column| match board.tile(row * side + column) {
                    0 => format!("{:>width$}", '_'),
                    tile => format!("{tile:>width$}"),
                };
                (0..side).map(cell).collect::<Vec<_>>().join(" ")
            };
            writeln!(
                output,
                "{}",
                board_row.iter().map(format_row).collect::<Vec<_>>().join("   ")
            )?;
        }
    }
    Ok(())
}
