//! The `Fingerprinted` backend, against `Hashed` and Bellman-Ford.

use std::hash::{Hash, Hasher};

use statewalk::{Fault, Fingerprinted, Limit, Search, SearchProblem, check, from_fn};

use crate::harness::fault;

fn create_search() -> Search<Fingerprinted> {
    Search::with_backend(Fingerprinted::new())
}

#[test]
fn a_symmetry_gives_the_real_path() {
    let line = from_fn(|&n: &i32| [n - 1, n + 1]).with_goal(0).up_to_symmetry(|n| n.abs());
    assert_eq!(create_search().bfs(line, -3).unwrap().unwrap().states(), [-3, -2, -1, 0]);
}

#[test]
fn only_the_frontier_holds_states() {
    let chain =
        from_fn(|text: &String| [format!("{:>1000}", text.trim().parse::<u32>().unwrap() + 1)]);
    let mut search = create_search().max_states(5000).max_memory(500_000);
    assert_eq!(
        search.bfs(chain.with_goal_test(|_| false), "0".to_string()).err(),
        Some(Limit::States.into())
    );
    let tree = from_fn(|text: &String| [format!("{text}a"), format!("{text}b")]);
    assert_eq!(
        search.bfs(tree.with_goal_test(|_| false), " ".repeat(1000)).err(),
        Some(Limit::Memory.into())
    );
}

#[test]
fn limits_hold_on_infinitely_many_successors() {
    let searches = [
        (create_search().max_memory(99_999), Limit::Memory),
        (create_search().timeout(std::time::Duration::from_millis(1)), Limit::Time),
    ];
    for (mut search, limit) in searches {
        assert_eq!(
            search.bfs(from_fn(|&n: &u64| n..).with_goal_test(|_| false), 0).err(),
            Some(limit.into())
        );
    }
    let chain = from_fn(|&n: &u64| [n + 1]).with_goal(5);
    assert_eq!(
        [4, 5].map(|depth| create_search().max_depth(depth).bfs(chain, 0).err()),
        [Some(Limit::Depth.into()), None]
    );
}

/// `Hash` reads only the position.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Walker {
    position: u8,
    has_key: bool,
}

impl Hash for Walker {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.position.hash(hasher);
    }
}

#[test]
fn a_hash_that_reads_less_than_eq_is_an_error() {
    let corridor = from_fn(|&Walker { position, has_key }: &Walker| {
        [
            Walker { position: (position + 1) % 9, has_key },
            Walker { position, has_key: has_key || position == 4 },
        ]
    });
    let problem = corridor.with_goal_test(|walker| walker.has_key);
    let start = Walker { position: 0, has_key: false };
    assert_eq!(
        fault(create_search().bfs(problem, start.clone())),
        Some(Fault::FingerprintCollision)
    );
    assert_eq!(
        fault(check(problem, start).unwrap().fingerprints()),
        Some(Fault::FingerprintCollision)
    );
}
