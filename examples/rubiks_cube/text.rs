//! Parses a file with one cube on each line, among titles, labels and comments.

use anyhow::{Context, Result, bail, ensure};

use crate::cstimer::{self, Columns};
use crate::facelets::{extract_letters, is_facelet_string, is_split_string, parse_facelets};
use crate::notation::{LETTERS, parse_turns};
use crate::stickers::Stickers;
use crate::support::input::{self, fields, quote};

/// Parses the cubes in `text`, each rotated so that its centers are at their initial positions.
pub fn parse_cubes(text: &str) -> Result<Vec<Stickers>> {
    ensure!(
        !text.trim_start().starts_with("{\""),
        "line 1: JSON is not supported; from csTimer, export one session as a time list or CSV"
    );
    let lines = input::lines(text).filter(|line| fields(line.1).next().is_some());
    let lines = Vec::from_iter(lines);
    let mut reader = Reader::default();
    let mut cubes = Vec::new();
    for (index, &(number, line)) in lines.iter().enumerate() {
        ensure!(
            is_facelet_string(line) || !is_split_string(lines[index..].iter().map(|line| line.1)),
            "line {number}: a facelet string spans several lines; write it on one line in the \
             order U, R, F, D, L, B, or enclose turns in parentheses"
        );
        let cube = reader.parse_line(number, line).with_context(|| format!("line {number}"))?;
        let Some(cube) = cube else { continue };
        let restored = cube.restore_orientation();
        if restored != cube {
            eprintln!(
                "note: line {number} moves the centres; its solution is for the orientation \
                 before the scramble"
            );
        }
        cubes.push(restored);
        reader.is_past_header = true;
    }
    ensure!(!cubes.is_empty() || text.trim().is_empty(), "the input contains no scramble");
    Ok(cubes)
}

#[derive(Default)]
struct Reader {
    /// Titles are valid only in a header.
    is_past_header: bool,
    columns: Option<Columns>,
}

impl Reader {
    /// Returns `None` for a line without a cube.
    fn parse_line(&mut self, number: usize, line: &str) -> Result<Option<Stickers>> {
        if let Some(columns) = Columns::from_header(strip_comment(line)) {
            self.columns = Some(columns);
            return Ok(None);
        }
        let scramble = match &self.columns {
            Some(columns) if !strip_comment(line).is_empty() => Some(columns.find_scramble(line)?),
            _ => cstimer::find_scramble(line),
        };
        if let Some(range) = scramble {
            let end = range.start + strip_comment(&line[range.clone()]).len();
            let cube = parse_cube(number, &line[..end], range.start)?;
            return cube.context("the solve has no scramble").map(Some);
        }
        let line = strip_comment(line);
        let label_length = measure_label(line)?;
        let code = &line[label_length..];
        let result = parse_cube(number, line, label_length + measure_number(code));
        if result.is_ok() || is_facelet_string(code) {
            return result;
        }
        if is_title(code) && code.to_lowercase().contains("cstimer") {
            self.is_past_header = false;
        }
        let is_header = is_title(code) || label_length > 0 && cstimer::is_statistic(code);
        if self.is_past_header || !is_header {
            return result;
        }
        eprintln!("note: line {number} is skipped as a title");
        Ok(None)
    }
}

/// Parses `line` from byte offset `start`.
fn parse_cube(number: usize, line: &str, start: usize) -> Result<Option<Stickers>> {
    let code = &line[start..];
    if is_facelet_string(code) {
        let context = "invalid facelet string (if these are turns, enclose them in parentheses)";
        return parse_facelets(code).context(context).map(Some);
    }
    let cube = parse_turns(line, start)?;
    if extract_letters(code).is_some() && fields(code).any(|word| word.len() >= 9) {
        eprintln!("note: line {number} is read as turns; a facelet string has 54 letters");
    }
    if !code.contains('[') && code.matches(',').count() == 1 && fields(code).count() > 2 {
        eprintln!("note: line {number} is read as a sequence; a commutator needs square brackets");
    }
    Ok(cube)
}

fn strip_comment(line: &str) -> &str {
    line.split('#').next().and_then(|line| line.split("//").next()).unwrap_or_default()
}

/// Returns the byte length of a leading label with its colon, or 0. The colon of a conjugate does
/// not end a label.
fn measure_label(line: &str) -> Result<usize> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_in_time =
        |i: usize| line[..i].ends_with(is_digit) && line[i + 1..].starts_with(is_digit);
    let colon = line.match_indices(':').map(|found| found.0).find(|&index| !is_in_time(index));
    let Some(label) = colon.map(|index| &line[..index]) else { return Ok(0) };
    if label.matches(['[', '(']).count() > label.matches([']', ')']).count() {
        return Ok(0);
    }
    if let Ok(Some(_)) = parse_turns(label, measure_number(label)) {
        bail!(
            "{} before ':' is ambiguous; write a conjugate as [A: B], or use a label that is not \
             a turn",
            quote(label)
        );
    }
    Ok(label.len() + 1)
}

/// Returns the byte length of a leading number such as `1`, `1.`, `1)` or `12:30` that precedes
/// data, or 0.
fn measure_number(code: &str) -> usize {
    let mut words = fields(code);
    let first = words.next().unwrap_or_default();
    let is_number = first.trim_end_matches(['.', ')']).split(':').all(|n| n.parse::<u64>().is_ok());
    let Some((before, after)) = code.split_once(first) else { return 0 };
    // The 2 in `2[R, U]` is not a line number.
    let is_label = is_number && words.next().is_some() && !after.starts_with('[');
    if is_label { before.len() + first.len() } else { 0 }
}

/// Returns whether `code` has words, as opposed to unspaced turns with a typing error.
fn is_title(code: &str) -> bool {
    let is_foreign = |c: char| c.is_alphabetic() && !LETTERS.contains(c) && !"wWXYZ".contains(c);
    let is_turn = |word: &str| parse_turns(word.trim_start_matches('('), 0).is_ok();
    let is_word = |word: &str| {
        let prefix = String::from_iter(word.chars().take(4));
        word.contains(is_foreign) && prefix.chars().count() > 1 && !is_turn(&prefix)
    };
    input::is_title(code, "urfdlb")
        && fields(code).any(is_word)
        && fields(code).filter(|word| is_turn(word)).count() * 2 <= fields(code).count()
}
