//! No text makes an example's parser panic, and a maze that parses can be searched.

#![no_main]
#![allow(dead_code, reason = "only the parsers of the examples are used")]

#[path = "../../examples/maze/moving_ai.rs"]
mod moving_ai;
#[path = "../../examples/maze/pacman.rs"]
mod pacman;
#[path = "../../examples/maze/parse.rs"]
mod parse;
#[path = "../../examples/puzzles/mod.rs"]
mod puzzles;
#[path = "../../examples/support"]
mod support {
    pub mod boards;
    pub mod input;
}
#[path = "../../examples/rubiks_cube/cstimer.rs"]
mod cstimer;
#[path = "../../examples/rubiks_cube/facelets.rs"]
mod facelets;
#[path = "../../examples/rubiks_cube/notation.rs"]
mod notation;
#[path = "../../examples/rubiks_cube/stickers.rs"]
mod stickers;
#[path = "../../examples/rubiks_cube/text.rs"]
mod text;

use statewalk::SearchProblem;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for side in [3, 4] {
        for board in support::boards::parse(text, side).unwrap_or_default() {
            let tiles = (0..side * side).fold(0u32, |seen, cell| seen | 1 << board.tile(cell));
            assert_eq!(tiles, (1 << (side * side)) - 1);
        }
    }
    for cube in text::parse_cubes(text).unwrap_or_default() {
        assert_eq!(cube.then(&cube.inverse()), stickers::Stickers::solved());
    }
    if let Ok(maze) = parse::maze(text)
        && maze.grid.rows * maze.grid.columns < 10_000
    {
        statewalk::dbfs(maze.grid.with_goal(maze.goal), maze.start).expect("both ends are open");
    }
    if let Ok(map) = moving_ai::map(text.split('\0').next().unwrap_or_default()) {
        let scenarios = moving_ai::scenarios(text.rsplit('\0').next().unwrap_or_default(), &map);
        for &cell in scenarios.unwrap_or_default().as_flattened() {
            // It must lie on the map, though it may be blocked.
            map.is_open(cell);
        }
    }
});
