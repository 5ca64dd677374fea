//! Facelet strings: nine letters for each face, in the order U, R, F, D, L, B.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};

use crate::notation::is_suffix;
use crate::stickers::{FACES, Stickers, point};
use crate::support::input::fields;

/// The facelet indices of each corner and edge. The first facelet is on U or D, or otherwise on F
/// or B, and the facelets of a corner are in clockwise order.
static PIECES: LazyLock<BTreeSet<Vec<usize>>> = LazyLock::new(|| {
    let list_facelets = |index| {
        let piece = point(index).map(i32::signum);
        let axes = if piece.iter().product::<i32>() > 0 { [1, 0, 2] } else { [1, 2, 0] };
        let find_facelet = |axis: usize| {
            (0..54).find(|&i| point(i).map(i32::signum) == piece && point(i)[axis].abs() == 3)
        };
        Vec::from_iter(axes.into_iter().filter_map(find_facelet))
    };
    (0..54).map(list_facelets).filter(|facelets| facelets.len() > 1).collect()
});

/// Returns the symbols of `text` in upper case, or `None` if it has digits, primes or brackets, as
/// turns do.
pub fn extract_letters(text: &str) -> Option<Vec<char>> {
    let symbols = fields(text).flat_map(str::chars).map(|c| c.to_ascii_uppercase());
    let has_operators = text.contains(['(', ')', ':']) || text.matches('[').count() > 1;
    (!has_operators && !text.contains(is_suffix)).then(|| symbols.collect())
}

/// Returns whether `text` is a facelet string, possibly mistyped, rather than turns or a title.
pub fn is_facelet_string(text: &str) -> bool {
    let Some(letters) = extract_letters(text) else { return false };
    let word_count = fields(text).count();
    let lengths = if word_count == letters.len() { 53..=55 } else { 45..=usize::MAX };
    let has_colors = || (5..=8).contains(&BTreeSet::from_iter(&letters).len());
    word_count == 1 && letters.len() == 54 || lengths.contains(&letters.len()) && has_colors()
}

/// Returns whether the letters of consecutive lines, joined, begin with a facelet string.
pub fn is_split_string<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut letters = Vec::new();
    let mut is_face_per_line = true;
    for line in lines.take(18).map_while(extract_letters) {
        is_face_per_line &= line.len() == 9;
        letters.extend(line);
        if letters.len() >= 54 {
            break;
        }
    }
    let has_six_centers = || BTreeSet::from_iter(letters.iter().skip(4).step_by(9)).len() == 6;
    letters.len() == 54
        && (letters.iter().all(|&letter| count_letter(&letters, letter) == 9)
            || is_face_per_line && has_six_centers())
}

fn count_letter(letters: &[char], letter: char) -> usize {
    letters.iter().filter(|&&other| other == letter).count()
}

/// Parses face letters, or any six color letters, which the centers assign to faces.
pub fn parse_facelets(text: &str) -> Result<Stickers> {
    let letters = extract_letters(text).unwrap_or_default();
    ensure!(letters.len() == 54, "found {} facelets, expected 54", letters.len());
    let miscounts = BTreeSet::from_iter(letters.iter().filter_map(|&letter| {
        let count = count_letter(&letters, letter);
        (count != 9).then(|| format!("{count} of {letter:?}"))
    }));
    ensure!(
        miscounts.is_empty(),
        "wrong colour counts: {}; expected 9 of each",
        Vec::from_iter(miscounts).join(", ")
    );
    let centers = String::from_iter(letters.iter().skip(4).step_by(9));
    let has_face_letters = FACES.iter().all(|face| letters.contains(&face.0));
    ensure!(
        !has_face_letters || centers == "URFDLB",
        "the centres are {centers:?}; expected the faces in the order URFDLB"
    );
    let find_face = |&letter: &char| centers.chars().position(|center| center == letter);
    let faces: Option<Vec<usize>> = letters.iter().map(find_face).collect();
    let faces =
        faces.with_context(|| format!("the centres are {centers:?}; expected six colours"))?;

    let mut cube = Stickers::solved();
    let corner_parity = assign_pieces(3, &letters, &faces, &mut cube)?;
    let edge_parity = assign_pieces(2, &letters, &faces, &mut cube)?;
    ensure!(
        corner_parity == edge_parity,
        "the permutation parities of the corners and edges differ: two pieces are swapped"
    );
    Ok(cube)
}

/// Writes the pieces with `size` facelets to `cube`, and returns their permutation's parity.
fn assign_pieces(
    size: usize,
    letters: &[char],
    faces: &[usize],
    cube: &mut Stickers,
) -> Result<usize> {
    let kind = if size == 3 { "corner" } else { "edge" };
    let pieces = Vec::from_iter(PIECES.iter().filter(|piece| piece.len() == size));
    let format_slot = |slot: &[usize]| String::from_iter(slot.iter().map(|i| FACES[i / 9].0));
    let mut permutation = Vec::new();
    let mut orientation_sum = 0;
    for slot in &pieces {
        let colors = String::from_iter(slot.iter().map(|&index| letters[index]));
        let mut candidates =
            (0..pieces.len()).flat_map(|piece| (0..size).map(move |shift| (piece, shift)));
        let Some((piece, shift)) = candidates.find(|&(piece, shift)| {
            (0..size).all(|i| faces[slot[(i + shift) % size]] == pieces[piece][i] / 9)
        }) else {
            bail!("nonexistent {kind} {colors:?} at {}", format_slot(slot));
        };
        if let Some(first) = permutation.iter().position(|&other| other == piece) {
            let slots = [pieces[first], slot].map(|slot| format_slot(slot)).join(" and ");
            bail!("duplicated {kind} {colors:?} at {slots}");
        }
        for (i, &index) in pieces[piece].iter().enumerate() {
            cube.0[index] = slot[(i + shift) % size] as u8;
        }
        permutation.push(piece);
        orientation_sum += shift;
    }
    let defect = if size == 3 { "a corner is twisted" } else { "an edge is flipped" };
    let remainder = orientation_sum % size;
    ensure!(remainder == 0, "{defect}: the orientations sum to {remainder} mod {size}, expected 0");
    let count_inversions = |i| permutation[..i].iter().filter(|&&p| p > permutation[i]).count();
    Ok((0..pieces.len()).map(count_inversions).sum::<usize>() % 2)
}
