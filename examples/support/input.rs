//! Reads text input with any line ending, an optional byte order mark and optional title lines.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

const MAX_BYTES: u64 = 64 << 20;

/// Reads a file, or standard input for `-`, and parses it. Errors name the file.
pub fn read_and_parse<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let is_stdin = path == Path::new("-");
    let parse_source = || {
        let source: Box<dyn Read> =
            if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_BYTES, "the input is over the limit of 64 MiB");
        parse(&encoding_rs::UTF_8.decode(&bytes).0)
    };
    parse_source().with_context(|| {
        if is_stdin { "standard input".into() } else { path.display().to_string() }
    })
}

/// Returns the lines of `text`, numbered from 1. A line may end in LF, CRLF or CR.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// Returns the lines from the first data line onward, skipping the blank lines and titles before
/// it. `letters` lists, in lower case, the letters that can occur in data.
pub fn data_lines<'a>(text: &'a str, letters: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    lines(text).skip_while(move |&(number, line)| {
        let is_skipped = is_title(line, letters);
        if is_skipped {
            eprintln!("note: line {number} is skipped as a title");
        }
        is_skipped || fields(line).next().is_none() && !line.contains([' ', '|'])
    })
}

/// Returns whether `line` consists mostly of words. That is true of "Maze 3" and "8-puzzle boards",
/// but not of a mistyped data row.
pub fn is_title(line: &str, letters: &str) -> bool {
    let line = line.trim_start_matches(['#', '/', '"', ' ', '\t']);
    let is_word = |word: &str| {
        let is_non_data_letter =
            |c: &char| c.is_alphabetic() && !letters.contains(c.to_ascii_lowercase());
        word.chars().filter(is_non_data_letter).count() >= 2
    };
    let is_number = |field: &&str| field.bytes().all(|byte| byte.is_ascii_digit());
    let is_mostly_words = fields(line).filter(is_number).count()
        <= fields(line).filter(|f| is_word(f)).count()
        && line.split(|c: char| !c.is_ascii_digit()).all(|digits| digits.len() <= 4);
    let is_maze_row = line.contains('#') || line.starts_with('.');
    !is_maze_row && fields(line).take(2).any(is_word) && is_mostly_words
}

/// Splits `line` at whitespace, commas, semicolons, quotes, square brackets and vertical bars.
pub fn fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    let is_separator =
        |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '[' | ']' | '|');
    line.split(is_separator).filter(|field| !field.is_empty())
}

/// Returns a prefix of `text`, quoted and escaped for use in an error message.
pub fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}
