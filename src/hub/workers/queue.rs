//! The fair queue that decides which job runs next.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;

use crate::config::Network;

/// Who is charged for a job's time on the workers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Payer {
    /// The operator's requests.
    Server,
    Address(Network),
}

impl From<IpAddr> for Payer {
    fn from(address: IpAddr) -> Self {
        Self::Address(Network::of(address))
    }
}

/// The kinds of slow work. They share a payer's time evenly, so that when a school class logs in
/// from one address, the password hashes do not block that address's other requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Read,
    Password,
    Search,
    /// Replaying stored games from their seeds. The game with the fewest steps goes first.
    Rebuild,
    Review,
    Puzzle,
}

/// A job's place in the queue, by which it can be found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub payer: Payer,
    pub kind: Kind,
    order: Order,
}

/// Orders one payer's jobs of one kind: smaller jobs first, and then earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    size: usize,
    number: u64,
}

/// The waiting jobs. The next job comes from the payer who has used the least time, and from that
/// payer's kind of work that has used the least. So a new payer waits only for the jobs that are
/// already running, however many others have queued.
pub struct Queue<J> {
    payers: Shares<Payer, Shares<Kind, BTreeMap<Order, J>>>,
    jobs_placed: u64,
}

impl<J> Default for Queue<J> {
    fn default() -> Self {
        Self {
            payers: Shares::default(),
            jobs_placed: 0,
        }
    }
}

impl<J> Queue<J> {
    /// Allocates a place behind the existing jobs of the same size.
    pub fn new_place(&mut self, payer: Payer, kind: Kind, size: usize) -> Place {
        self.jobs_placed += 1;
        Place {
            payer,
            kind,
            order: Order {
                size,
                number: self.jobs_placed,
            },
        }
    }

    pub fn insert(&mut self, place: Place, job: J) {
        let jobs = self.payers.entry(place.payer).entry(place.kind);
        jobs.insert(place.order, job);
    }

    /// Removes and returns the next job, skipping the payers for whom `may_start` is false.
    pub fn pop(&mut self, may_start: impl Fn(Payer) -> bool) -> Option<(Place, J)> {
        let (payer, kinds) = self.payers.take_turn(may_start)?;
        let (kind, jobs) = kinds.take_turn(|_| true)?;
        let order = *jobs.first_key_value()?.0;
        let place = Place { payer, kind, order };
        Some((place, self.remove(place)?))
    }

    pub fn remove(&mut self, place: Place) -> Option<J> {
        let kinds = self.payers.get_mut(place.payer)?;
        let jobs = kinds.get_mut(place.kind)?;
        let job = jobs.remove(&place.order);
        if jobs.is_empty() {
            kinds.remove(place.kind);
        }
        if kinds.is_empty() {
            self.payers.remove(place.payer);
        }
        job
    }

    /// Charges a job's running time to its payer and kind. A payer or kind with no waiting jobs
    /// delays nobody, so its time is not remembered.
    pub fn charge(&mut self, place: Place, time: Duration) {
        self.payers.charge(place.payer, time);
        if let Some(kinds) = self.payers.get_mut(place.payer) {
            kinds.charge(place.kind, time);
        }
    }
}

/// A map whose keys take turns. The key that has been charged the least time goes first.
struct Shares<K, V> {
    entries: BTreeMap<K, Share<V>>,
    order: BTreeSet<(Priority, K)>,
    /// The lowest charge when the last turn was taken. A new key starts with this charge, so it
    /// gains no credit for having been idle.
    baseline: Duration,
    arrivals: u64,
}

struct Share<V> {
    priority: Priority,
    value: V,
}

/// A key's position in the order. If two keys have the same charge, the earlier arrival goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    charged: Duration,
    arrival: u64,
}

impl<K, V> Default for Shares<K, V> {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            order: BTreeSet::new(),
            baseline: Duration::ZERO,
            arrivals: 0,
        }
    }
}

impl<K: Copy + Ord, V: Default> Shares<K, V> {
    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    fn get_mut(&mut self, key: K) -> Option<&mut V> {
        Some(&mut self.entries.get_mut(&key)?.value)
    }

    fn entry(&mut self, key: K) -> &mut V {
        let share = self.entries.entry(key).or_insert_with(|| {
            self.arrivals += 1;
            let priority = Priority {
                charged: self.baseline,
                arrival: self.arrivals,
            };
            self.order.insert((priority, key));
            Share {
                priority,
                value: V::default(),
            }
        });
        &mut share.value
    }

    fn remove(&mut self, key: K) {
        if let Some(share) = self.entries.remove(&key) {
            self.order.remove(&(share.priority, key));
        }
    }

    fn take_turn(&mut self, is_ready: impl Fn(K) -> bool) -> Option<(K, &mut V)> {
        let &(_, key) = self.order.iter().find(|&&(_, key)| is_ready(key))?;
        self.baseline = self.order.first()?.0.charged;
        Some((key, self.get_mut(key)?))
    }

    fn charge(&mut self, key: K, time: Duration) {
        match self.entries.get_mut(&key) {
            Some(share) => {
                self.order.remove(&(share.priority, key));
                share.priority.charged += time;
                self.order.insert((share.priority, key));
            }
            // Without this, keys that each submit one job at a time would never raise the baseline,
            // and keys with a backlog would starve.
            None => self.baseline += time / self.entries.len().max(1) as u32,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn payer(last: u8) -> Payer {
        IpAddr::from([192, 0, 2, last]).into()
    }

    /// A job is its label, and how many milliseconds it runs.
    fn add(
        queue: &mut Queue<(char, u64)>,
        from: u8,
        kind: Kind,
        size: usize,
        job: (char, u64),
    ) -> Place {
        let place = queue.new_place(payer(from), kind, size);
        queue.insert(place, job);
        place
    }

    fn run(queue: &mut Queue<(char, u64)>, count: usize) -> String {
        let run_one = |_| {
            let (place, (label, ms)) = queue.pop(|_| true)?;
            queue.charge(place, Duration::from_millis(ms));
            Some(label)
        };
        (0..count).map_while(run_one).collect()
    }

    #[test]
    fn a_newcomer_is_next_however_much_another_address_has_queued() {
        let mut queue = Queue::default();
        for _ in 0..60 {
            add(&mut queue, 1, Kind::Password, 0, ('a', 20));
        }
        assert_eq!(run(&mut queue, 3), "aaa");
        add(&mut queue, 2, Kind::Password, 0, ('b', 20));
        assert_eq!(run(&mut queue, 3), "baa");
    }

    #[test]
    fn addresses_get_equal_time_and_not_equal_turns() {
        let mut queue = Queue::default();
        for _ in 0..100 {
            add(&mut queue, 1, Kind::Password, 0, ('a', 20));
            add(&mut queue, 2, Kind::Rebuild, 0, ('b', 5));
        }
        let order = run(&mut queue, 50);
        assert_eq!(order.matches('a').count(), 10, "{order}");
    }

    #[test]
    fn within_an_address_other_kinds_and_shorter_jobs_go_ahead() {
        let mut queue = Queue::default();
        for _ in 0..9 {
            add(&mut queue, 1, Kind::Rebuild, 2_000_000, ('L', 5));
        }
        assert_eq!(run(&mut queue, 1), "L");
        add(&mut queue, 1, Kind::Rebuild, 300, ('s', 1));
        add(&mut queue, 1, Kind::Read, 0, ('r', 1));
        assert_eq!(run(&mut queue, 3), "rsL");
    }

    #[test]
    fn an_address_that_asks_for_one_job_at_a_time_starves_nobody() {
        let mut queue = Queue::default();
        for _ in 0..20 {
            add(&mut queue, 1, Kind::Password, 0, ('a', 20));
        }
        let mut order = run(&mut queue, 1);
        while order.len() < 20 {
            if !order.ends_with('a') || order.len() == 1 {
                add(&mut queue, 2, Kind::Password, 0, ('b', 20));
            }
            order += &run(&mut queue, 1);
        }
        assert!((8..=12).contains(&order.matches('a').count()), "{order}");
    }

    #[test]
    fn a_job_that_is_taken_back_leaves_nothing() {
        let mut queue = Queue::default();
        let place = add(&mut queue, 1, Kind::Search, 0, ('a', 1));
        assert_eq!(queue.remove(place), Some(('a', 1)));
        assert!(queue.pop(|_| true).is_none() && queue.payers.is_empty());
    }
}
