//! Jobs that are linear in their input do linear work, which is counted in emitted edges and in
//! comparisons of states.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use statewalk::{
    KnownGoals, Search, SearchProblem, Starts, Weighted, all_cheapest, dijkstra_all,
    dijkstra_from_goal, from_weighted_fn, k_cheapest,
};

thread_local! {
    static CALL_COUNT: Cell<u64> = const { Cell::new(0) };
}

#[derive(Clone, Copy, Eq)]
struct Node(u32);

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        CALL_COUNT.set(CALL_COUNT.get() + 1);
        self.0 == other.0
    }
}

impl Hash for Node {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

#[derive(Clone, Copy)]
enum Shape {
    /// The nodes 0 and `size` are both joined to every node between them.
    Star,
    Chain,
}

fn create_problem(
    shape: Shape,
    size: u32,
) -> impl Weighted<State = Node, Move: Clone, Cost = u64> + KnownGoals {
    let get_edges = move |&Node(node): &Node| {
        let neighbors = match shape {
            Shape::Star if node == 0 || node == size => Vec::from_iter(1..size),
            Shape::Star => vec![0, size],
            Shape::Chain => Vec::from_iter((node < size).then_some(node + 1)),
        };
        CALL_COUNT.set(CALL_COUNT.get() + neighbors.len() as u64);
        neighbors.into_iter().map(|next| (Node(next), 1))
    };
    let get_predecessors = move |node: &Node| get_edges(node).map(|edge| edge.0);
    from_weighted_fn(get_edges).with_predecessors(get_predecessors).with_goal(Node(size))
}

/// Quadratic work would grow by a factor of 64.
#[track_caller]
fn assert_linear_growth(run_job: impl Fn(u32)) {
    let [small_count, large_count] = [300, 2400].map(|size| {
        CALL_COUNT.set(0);
        run_job(size);
        CALL_COUNT.get()
    });
    assert!(large_count <= 14 * small_count, "{small_count} calls grew to {large_count}");
}

#[test]
fn dijkstra_from_goal_is_linear_on_a_star() {
    assert_linear_growth(|size| {
        let table = dijkstra_from_goal(create_problem(Shape::Star, size)).unwrap();
        assert_eq!(table.len(), u64::from(size) + 1);
    });
}

#[test]
fn paths_to_every_state_are_linear_on_a_star() {
    assert_linear_growth(|size| {
        let map = dijkstra_all(create_problem(Shape::Star, size), Node(0)).unwrap();
        for node in 1..size {
            assert_eq!(map.path_to(&Node(node)).unwrap().unwrap().moves().len(), 1);
        }
    });
}

#[test]
fn listing_all_cheapest_paths_is_linear_on_a_star() {
    assert_linear_growth(|size| {
        let found = all_cheapest(create_problem(Shape::Star, size), Node(0), |_| 0);
        assert_eq!(found.unwrap().unwrap().0.iter().count(), size as usize - 1);
    });
}

#[test]
fn k_cheapest_is_linear_on_a_chain() {
    assert_linear_growth(|size| {
        let paths = k_cheapest(create_problem(Shape::Chain, size), Node(0), |_| 0, 2);
        assert_eq!(paths.unwrap().len(), 1);
    });
}

#[test]
fn paths_from_many_starts_are_linear() {
    assert_linear_growth(|size| {
        let starts = Starts::any((0..size).step_by(4).map(Node));
        let map = Search::new().dijkstra_all(create_problem(Shape::Chain, size), starts).unwrap();
        for node in 0..size {
            assert_eq!(map.path_to(&Node(node)).unwrap().unwrap().moves().len() as u32, node % 4);
        }
    });
}

#[test]
fn counting_paths_from_repeated_starts_is_linear() {
    assert_linear_growth(|size| {
        let starts = Starts::any((0..size).chain(0..size).map(Node));
        let count = Search::new().count_paths(create_problem(Shape::Chain, size), starts);
        assert_eq!(count, Ok(size.into()));
    });
}
