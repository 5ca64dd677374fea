//! Timetables, whose states carry an arrival time that `Eq` ignores.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use fastrand::Rng;
use statewalk::{Search, SearchProblem, from_weighted_fn};

/// `PADDING` selects between the engine's code for small states and for large ones.
#[derive(Clone, Copy, Debug)]
struct Arrival<const PADDING: usize> {
    station: u32,
    time: u32,
    _padding: [u8; PADDING],
}

impl<const PADDING: usize> Arrival<PADDING> {
    fn new(station: u32, time: u32) -> Self {
        Self { station, time, _padding: [0; PADDING] }
    }
}

impl<const PADDING: usize> PartialEq for Arrival<PADDING> {
    fn eq(&self, other: &Self) -> bool {
        self.station == other.station
    }
}

impl<const PADDING: usize> Eq for Arrival<PADDING> {}

impl<const PADDING: usize> PartialOrd for Arrival<PADDING> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<const PADDING: usize> Ord for Arrival<PADDING> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.station.cmp(&other.station)
    }
}

impl<const PADDING: usize> Hash for Arrival<PADDING> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.station.hash(hasher);
    }
}

/// A train that departs at every multiple of `period`.
struct Train {
    destination: u32,
    period: u32,
    duration: u32,
}

impl Train {
    fn compute_arrival(&self, time: u32) -> u32 {
        time.next_multiple_of(self.period) + self.duration
    }
}

/// The earliest arrival at each station from station 0, by relaxing to a fixed point.
fn compute_earliest_arrivals(trains: &[Vec<Train>]) -> Vec<Option<u32>> {
    let mut times = vec![None; trains.len()];
    times[0] = Some(0);
    loop {
        let previous = times.clone();
        for (station, departures) in trains.iter().enumerate() {
            for train in departures {
                let arrival = times[station].map(|time| train.compute_arrival(time));
                let known = &mut times[train.destination as usize];
                *known = known.iter().copied().chain(arrival).min();
            }
        }
        if times == previous {
            return times;
        }
    }
}

fn assert_earliest_arrivals<const PADDING: usize>(seed: u64, station_count: u32) {
    let mut rng = Rng::with_seed(seed);
    let mut create_train = |_| Train {
        destination: rng.u32(..station_count),
        period: rng.u32(1..30),
        duration: rng.u32(1..40),
    };
    let trains =
        Vec::from_iter((0..station_count).map(|_| Vec::from_iter((0..4).map(&mut create_train))));
    let expected = compute_earliest_arrivals(&trains);
    let timetable = from_weighted_fn(|from: &Arrival<PADDING>| {
        let time = from.time;
        trains[from.station as usize].iter().map(move |train| {
            let arrival = train.compute_arrival(time);
            (Arrival::new(train.destination, arrival), arrival - time)
        })
    });
    let unrank = |rank| Arrival::new(rank as u32, 0);
    let problem = timetable
        .with_ranks(station_count.into(), |arrival| arrival.station.into(), unrank)
        .with_goal(Arrival::new(station_count - 1, 0));
    let start = Arrival::new(0, 0);
    let at_goal = expected[station_count as usize - 1];
    on_storing_backends!(|search| {
        let map = search().dijkstra_all(problem, start).unwrap();
        assert_eq!(map.len() as usize, expected.iter().flatten().count());
        for (arrival, cost) in map.iter() {
            assert_eq!([Some(cost), Some(arrival.time)], [expected[arrival.station as usize]; 2]);
        }
        let found = search().astar(problem, start, |_| 0).unwrap();
        assert_eq!(found.map(|(path, cost)| [path.end().time, cost]), at_goal.map(|t| [t; 2]));
    });
    if station_count < 100 {
        let mut search = Search::new();
        assert_eq!(search.idastar(problem, start, |_| 0).unwrap().map(|found| found.1), at_goal);
        let all = search.all_cheapest(problem, start, |_| 0).unwrap();
        assert_eq!(all.map(|found| found.1), at_goal);
        let first = search.k_cheapest(problem, start, |_| 0, 2).unwrap();
        assert_eq!(first.first().map(|found| found.1), at_goal);
    }
}

#[test]
fn cheaper_path_replaces_arrival_time() {
    for seed in 0..100 {
        let station_count = if seed == 0 { 40_000 } else { 20 };
        assert_earliest_arrivals::<0>(seed, station_count);
        assert_earliest_arrivals::<40>(seed, station_count);
    }
}
