//! Renders the cube as text.

use crate::stickers::{FACES, Stickers};

/// Returns the net of the cube, with the face letter of each sticker. On a terminal, each letter
/// has its face's color.
pub fn draw_cube(cube: &Stickers) -> String {
    const COLORS: [u8; 6] = [231, 196, 34, 226, 208, 33];
    let sticker = |index: usize| {
        let face = cube.0.iter().position(|&to| usize::from(to) == index).expect("a sticker") / 9;
        console::style(format!("{} ", FACES[face].0)).black().on_color256(COLORS[face]).to_string()
    };
    let mut picture = String::new();
    for (indent, faces) in [(7, &[0][..]), (0, &[4, 2, 1, 5]), (7, &[3])] {
        for row in [0, 3, 6] {
            let part =
                |face: &usize| String::from_iter((0..3).map(|n| sticker(9 * face + row + n)));
            let parts = Vec::from_iter(faces.iter().map(part)).join(" ");
            picture += &format!("{:indent$}{parts}\n", "");
        }
    }
    picture
}
