//! Parsing and formatting of turn notation. A sequence is evaluated to a permutation as it is
//! parsed, so no group is ever expanded.

use std::sync::LazyLock;

use anyhow::{Result, anyhow, bail, ensure};

use crate::stickers::{FACES, Stickers, Turn};
use crate::support::input::quote;

/// Face turns, wide turns, slice turns and rotations.
pub const LETTERS: &str = "URFDLBurfdlbMESxyz";
const PRIMES: [char; 7] = ['\'', '’', '‘', '′', 'ʼ', '´', '`'];
const MAX_DEPTH: usize = 100;
/// A multiple of the order of every sequence: the least common multiple of 16, 9, 5, 7 and 11.
const GROUP_EXPONENT: u32 = 55_440;

/// The quarter turn for each letter of [`LETTERS`].
static QUARTER_TURNS: LazyLock<Vec<Stickers>> = LazyLock::new(|| {
    let faces = (0..6).map(|face| (face, 2..=3));
    let wide = (0..6).map(|face| (face, 0..=3));
    // M, E and S follow L, D and F; x, y and z follow R, U and F.
    let slices = [4, 3, 2].map(|face| (face, 0..=0));
    let rotations = [1, 0, 2].map(|face| (face, -3..=3));
    let layers = faces.chain(wide).chain(slices).chain(rotations);
    layers.map(|(face, heights)| Stickers::turn_layers(face, heights)).collect()
});

/// Evaluates `line` from byte offset `start`. Returns `None` if it has no turn.
pub fn parse_turns(line: &str, start: usize) -> Result<Option<Stickers>> {
    let mut parser = Parser { rest: &line[start..], turn_count: 0 };
    match parser.parse_group(None, 0) {
        Ok(cube) => Ok((parser.turn_count > 0).then_some(cube)),
        Err(error) => {
            let column = line[..line.len() - parser.rest.len()].chars().count() + 1;
            Err(anyhow!("column {column}: {error}"))
        }
    }
}

pub fn format_turns(turns: &[Turn]) -> String {
    let name = |turn: usize| format!("{}{}", FACES[turn / 3].0, ["", "2", "'"][turn % 3]);
    Vec::from_iter(turns.iter().map(|&turn| name(turn.into()))).join(" ")
}

struct Parser<'a> {
    /// The unparsed input. After an error, it starts at the cause.
    rest: &'a str,
    turn_count: usize,
}

impl<'a> Parser<'a> {
    fn consume_char(&mut self, expected: &[char]) -> bool {
        self.rest.strip_prefix(expected).inspect(|rest| self.rest = rest).is_some()
    }

    fn consume_digits(&mut self) -> &'a str {
        let text = self.rest;
        self.rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        &text[..text.len() - self.rest.len()]
    }

    /// Parses up to and including `closer`, or to the end of the input for `None`.
    fn parse_group(&mut self, closer: Option<char>, depth: usize) -> Result<Stickers> {
        ensure!(depth <= MAX_DEPTH, "brackets are nested more than {MAX_DEPTH} deep");
        // The operator, its left operand and that operand's item count.
        let mut operation: Option<(char, Stickers, usize)> = None;
        let mut cube = Stickers::solved();
        let mut item_count = 0;
        // `[R, U, F]` and `["R", "U"]` are lists of turns, not commutators.
        let mut is_list = closer != Some(']');
        while let Some(next) = self.rest.chars().next().filter(|&next| Some(next) != closer) {
            match (next, operation) {
                ('"', None) if item_count == 0 => is_list = true,
                (',', _) if is_list => {}
                (',' | ':', None) if !is_list => {
                    ensure!(item_count > 0, "expected a turn before {next:?}");
                    operation = Some((next, cube, item_count));
                    cube = Stickers::solved();
                    item_count = 0;
                }
                (',', Some((',', left, 1))) if item_count == 1 => {
                    cube = left.then(&cube);
                    operation = None;
                    is_list = true;
                }
                (',' | ':', _) => bail!(
                    "unexpected {next:?}; each commutator [A, B] and conjugate [A: B] needs its own \
                     square brackets"
                ),
                (')' | ']', _) => bail!("{next:?} has no matching opening bracket"),
                (';' | '|', _) => ensure!(is_list, "{next:?} in square brackets; expected , or :"),
                _ if next.is_whitespace() || next == '"' => {}
                _ => {
                    cube = cube.then(&self.parse_item(depth)?);
                    item_count += 1;
                    continue;
                }
            }
            self.consume_char(&[next]);
        }
        if let Some(closer) = closer {
            ensure!(operation.is_none() || item_count > 0, "expected a turn after , or :");
            ensure!(self.consume_char(&[closer]), "expected {closer:?} before the end of the line");
        }
        Ok(match operation {
            None => cube,
            Some((':', left, _)) => left.then(&cube).then(&left.inverse()),
            Some((_, left, _)) => left.then(&cube).then(&left.inverse()).then(&cube.inverse()),
        })
    }

    /// Parses a turn or a group, with its repeat count and prime in either order.
    fn parse_item(&mut self, depth: usize) -> Result<Stickers> {
        let start = self.rest;
        let is_group = start.starts_with(['(', '[']);
        let base = if self.consume_char(&['(']) {
            self.parse_group(Some(')'), depth + 1)?
        } else if self.consume_char(&['[']) {
            let after_letter = self.rest.strip_prefix(['u', 'r', 'f', 'd', 'l', 'b']);
            let after_turn = after_letter.map(|rest| rest.trim_start_matches(is_suffix));
            ensure!(
                !after_turn.is_some_and(|rest| rest.starts_with(']')),
                "a lower-case face in square brackets is ambiguous; write x, y or z for a \
                 rotation, or remove the brackets for a wide turn"
            );
            self.parse_group(Some(']'), depth + 1)?
        } else {
            self.parse_letter()?
        };
        let has_early_prime = self.consume_char(&PRIMES);
        let has_operator = is_group && self.consume_char(&['*', '×', '^']);
        let digits = if self.consume_char(&['²']) { "2" } else { self.consume_digits() };
        let is_inverted = has_early_prime || self.consume_char(&PRIMES);
        ensure!(!has_operator || !digits.is_empty(), "expected a repeat count");
        let after_x = self.rest.strip_prefix(['x', 'X']).filter(|_| is_group);
        ensure!(
            !after_x.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())),
            "x after a group is ambiguous; write (R U)2 to repeat it, or (R U) x2 for a rotation"
        );
        // `x3` is more often a repeat count than a rotation.
        let is_amount = matches!(digits, "" | "2")
            || matches!(digits, "1" | "3") && !start.starts_with(['x', 'X']);
        if !is_group && !is_amount {
            let turn = quote(&start[..start.len() - self.rest.len()]);
            self.rest = start;
            bail!("{turn} has an invalid amount; expected 2 or ', or a group as in (R U)5");
        }
        let append_digit = |count, digit| (count * 10 + u32::from(digit - b'0')) % GROUP_EXPONENT;
        let count = if digits.is_empty() { 1 } else { digits.bytes().fold(0, append_digit) };
        Ok(if is_inverted { base.inverse() } else { base }.pow(count))
    }

    fn parse_letter(&mut self) -> Result<Stickers> {
        let letter = self.rest.chars().next().unwrap_or_default();
        let is_rotation = matches!(letter, 'X' | 'Y' | 'Z');
        let Some(index) =
            LETTERS.find(if is_rotation { letter.to_ascii_lowercase() } else { letter })
        else {
            let word = quote(self.rest.split_whitespace().next().unwrap_or_default());
            bail!("{word} is not a turn; expected one of U R F D L B, Rw or r, M E S or x y z");
        };
        self.consume_char(&[letter]);
        self.turn_count += 1;
        let is_wide = index < 6 && self.consume_char(&['w', 'W']);
        Ok(QUARTER_TURNS[if is_wide { index + 6 } else { index }])
    }
}

/// Returns whether `symbol` is a digit or a prime.
pub fn is_suffix(symbol: char) -> bool {
    symbol.is_numeric() || PRIMES.contains(&symbol)
}
