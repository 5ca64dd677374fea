//! `BestFirstSearch`.

use statewalk::{BestFirstSearch, Error, Fault, Limit, NodeId, Search};

use crate::harness::fault;

fn drive_line(search: &mut BestFirstSearch<u32, u8>) -> Result<(), Error> {
    search.push_start(0, 0, |_| 0)?;
    while let Some(node) = search.pop()? {
        let state = *search.state(node);
        search.push_successor(
            node,
            (),
            state + 1,
            (!(5..100_000).contains(&state)).into(),
            |_| 0,
        )?;
    }
    Ok(())
}

#[test]
fn each_limit_holds_and_stays_until_clear() {
    let cases = [
        (Search::new().max_states(10), Limit::States.into()),
        (Search::new().max_depth(3), Limit::Depth.into()),
        (Search::new().max_memory(1 << 16), Limit::Memory.into()),
        (Search::new().timeout(std::time::Duration::ZERO), Limit::Time.into()),
        (Search::new(), Error::CostOverflow),
    ];
    for (settings, expected) in cases {
        let mut search = settings.start_best_first();
        for _ in 0..2 {
            assert_eq!(drive_line(&mut search).as_ref(), Err(&expected));
            assert_eq!(search.pop().as_ref(), Err(&expected));
            search.clear();
        }
    }
}

#[test]
fn initial_costs_count_and_invalid_costs_are_errors() {
    let mut search = BestFirstSearch::new();
    search.push_start('a', 2.5, |_| 0.0).unwrap();
    search.push_start('b', 1.5, |_| 0.0).unwrap();
    search.push_start('b', 2.0, |_| unreachable!("the path is no cheaper")).unwrap();
    let node = search.pop().unwrap().unwrap();
    assert_eq!((*search.state(node), search.cost(node)), ('b', 1.5));
    search
        .push_successor(node, (), 'c', f64::INFINITY, |_| unreachable!("there is no edge"))
        .unwrap();
    assert_eq!(
        fault(search.push_successor(node, (), 'c', f64::NAN, |_| 0.0)),
        Some(Fault::InvalidCost)
    );
    assert_eq!(fault(search.pop()), Some(Fault::InvalidCost));
}

fn create_started_search() -> (BestFirstSearch<u8, u8>, NodeId) {
    let mut search = BestFirstSearch::new();
    search.push_start(0, 0, |_| 0).unwrap();
    let node = search.pop().unwrap().unwrap();
    (search, node)
}

#[test]
#[should_panic = "the `NodeId` is from another search"]
fn a_node_of_another_search_is_rejected() {
    _ = create_started_search().0.solution_to(create_started_search().1);
}

#[test]
#[should_panic = "from before `clear`"]
fn a_node_from_before_clear_is_rejected() {
    let (mut search, node) = create_started_search();
    search.clear();
    search.push_start(1, 0, |_| 0).unwrap();
    _ = search.state(node);
}
