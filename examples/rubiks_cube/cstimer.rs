//! Locates the scrambles in csTimer's exports, which are either a time list after statistics or
//! CSV.

use std::ops::Range;

use anyhow::{Result, ensure};

/// Returns whether `text` is only the value of a statistic, such as `9.50 (σ = 0.31)` or `11/12`.
pub fn is_statistic(text: &str) -> bool {
    let is_value = |c: char| c.is_ascii_digit() || c.is_whitespace() || ".,:+-/()=σ\";".contains(c);
    text.replace("DNF", "").chars().all(is_value)
}

/// Returns the byte range of the scramble in `3. (9.50+[comment])   R U   @date`, if `line` has
/// that form.
pub fn find_scramble(line: &str) -> Option<Range<usize>> {
    let is_digit = |c: char| c.is_ascii_digit();
    let numbered = line.trim_start_matches([' ', '\t', '"']).strip_prefix(is_digit)?;
    let time = numbered.trim_start_matches(is_digit).strip_prefix('.')?;
    let time = time.strip_prefix(char::is_whitespace)?.trim_start().trim_start_matches('(');
    let unfinished = time.strip_prefix("DNF");
    let mut rest =
        unfinished.unwrap_or(time).trim_start_matches(|c| is_digit(c) || ".,:+=()".contains(c));
    let has_fraction = time[..time.len() - rest.len()].contains(['.', ',']);
    if unfinished.is_none() && !(time.starts_with(is_digit) && has_fraction) {
        return None;
    }
    if rest.starts_with('[') {
        rest = rest.split_once(']')?.1.trim_start_matches(')');
    }
    let start = line.len() - rest.len();
    let has_date =
        |&at: &usize| rest[at + 1..].starts_with(is_digit) && is_statistic(&rest[at + 1..]);
    Some(start..start + rest.find('@').filter(has_date).unwrap_or(rest.len()))
}

/// The layout of a CSV export.
pub struct Columns {
    delimiter: char,
    scramble_index: usize,
    column_count: usize,
}

impl Columns {
    /// Returns the layout, if `line` is a header with the columns `Time` and `Scramble`.
    pub fn from_header(line: &str) -> Option<Self> {
        let delimiter = line.chars().find(|c| matches!(c, ';' | ',' | '\t'))?;
        let names = line.split(delimiter).map(|name| name.trim_matches([' ', '"']));
        let find_column = |name| names.clone().position(|other| other.eq_ignore_ascii_case(name));
        let scramble_index = find_column("time").and(find_column("scramble"))?;
        Some(Self { delimiter, scramble_index, column_count: names.count() })
    }

    /// Returns the byte range of the scramble in a row.
    pub fn find_scramble(&self, line: &str) -> Result<Range<usize>> {
        let mut is_quoted = false;
        let cells = line.split(|symbol| {
            is_quoted ^= symbol == '"';
            symbol == self.delimiter && !is_quoted
        });
        let lengths = Vec::from_iter(cells.map(str::len));
        ensure!(
            lengths.len() == self.column_count,
            "found {} columns, expected {} as in the header",
            lengths.len(),
            self.column_count
        );
        let start = lengths[..self.scramble_index].iter().map(|length| length + 1).sum();
        Ok(start..start + lengths[self.scramble_index])
    }
}
