//! A route through roads that come from a fallible source, with a `&mut` cache.

use std::collections::HashMap;
use std::error::Error;
use std::num::ParseIntError;

use statewalk::BestFirstSearch;

/// Stands in for a database. Each row is a town, and the roads from it as `town:minutes`.
const ROWS: [&str; 5] = ["1:7 2:2", "3:1", "1:3 3:9", "4:4", ""];

fn fetch_roads(town: usize) -> Result<Vec<(usize, u32)>, ParseIntError> {
    let roads = ROWS[town].split_whitespace().filter_map(|road| road.split_once(':'));
    roads.map(|(to, minutes)| Ok((to.parse()?, minutes.parse()?))).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut cache = HashMap::new();
    let mut search = BestFirstSearch::new();
    for start in [0, 2] {
        search.clear();
        // The last argument is the heuristic. With 0, this is Dijkstra's algorithm.
        search.push_start(start, 0, |_| 0)?;
        while let Some(node) = search.pop()? {
            let town = *search.state(node);
            if town == 4 {
                let route = search.solution_to(node);
                println!("{:?} takes {} minutes", route.states(), search.cost(node));
                break;
            }
            let roads = match cache.get(&town) {
                Some(roads) => roads,
                None => cache.entry(town).or_insert(fetch_roads(town)?),
            };
            for &(next, minutes) in roads {
                search.push_successor(node, (), next, minutes, |_| 0)?;
            }
        }
    }
    println!("{} rows fetched", cache.len());
    Ok(())
}
