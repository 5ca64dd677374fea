//! A game map with floating-point costs. The example computes a unit's movement range, and then its
//! path toward an unreachable cell.

use statewalk::{Error, Search, SearchProblem, dijkstra_within, from_weighted_fn};

type Cell = (i32, i32);

/// `.` is grass, `~` is swamp and `#` is rock.
const MAP: [&str; 5] = ["....~~....", ".##.~~.###", ".#..~..#..", ".#.##..#..", ".......###"];

/// Returns the cost of entering a cell. The search ignores an edge of infinite cost.
fn edge_cost((x, y): Cell) -> f64 {
    match MAP.get(y as usize).and_then(|row| row.as_bytes().get(x as usize)) {
        Some(b'.') => 1.0,
        Some(b'~') => 2.5,
        _ => f64::INFINITY,
    }
}

fn main() -> Result<(), Error> {
    let map = from_weighted_fn(|&(x, y): &Cell| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|next| (next, edge_cost(next)))
    });
    let unit = (0, 0);
    let target = (9, 3);

    let range = dijkstra_within(map, unit, 5.5)?;
    for (y, row) in (0..).zip(MAP) {
        let render_cell =
            |(x, terrain)| if range.distance(&(x, y)).is_some() { '*' } else { terrain };
        println!("{}", String::from_iter((0..).zip(row.chars()).map(render_cell)));
    }

    let euclidean_distance =
        |&(x, y): &Cell| f64::from(x - target.0).hypot(f64::from(y - target.1));
    let mut run = Search::new().start_astar(map.with_goal(target), unit, euclidean_distance);
    while run.step(10)?.is_pending() {
        // A game would draw a frame here.
    }
    // Rock surrounds the target, so this path ends at the reachable cell that is nearest to it.
    let (path, cost) = run.nearest()?;
    println!("{:?} is nearest, and costs {cost}", path.end());
    Ok(())
}
