//! Shares one job's result between everyone who asks for it.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::Deref;
use std::sync::{Arc, Weak};

use tokio::sync::OnceCell;

use super::pool::{MAX_WAIT, busy};
use crate::lock::Lock;
use crate::model::Refusal;

/// A cache of results by key. Each is kept for as long as someone waits for it or holds it.
pub struct SingleFlight<K, V> {
    table: Lock<Table<K, V>>,
}

struct Table<K, V> {
    cells: HashMap<K, Weak<OnceCell<Arc<V>>>>,
    /// When the table reaches this size, the keys that nobody holds are dropped.
    clean_at: usize,
}

/// The result of a job. While any copy of this lives, the job is not done again.
pub struct SharedResult<V> {
    value: Arc<V>,
    _cell: Arc<OnceCell<Arc<V>>>,
}

impl<V> SharedResult<V> {
    /// A result that nobody else can ask for.
    pub fn unshared(value: V) -> Self {
        Self {
            value: Arc::new(value),
            _cell: Arc::default(),
        }
    }
}

impl<V> Clone for SharedResult<V> {
    fn clone(&self) -> Self {
        Self {
            value: self.value.clone(),
            _cell: self._cell.clone(),
        }
    }
}

impl<K, V> Default for SingleFlight<K, V> {
    fn default() -> Self {
        Self {
            table: Lock::new(Table {
                cells: HashMap::new(),
                clean_at: 0,
            }),
        }
    }
}

impl<K: Eq + Hash, V> SingleFlight<K, V> {
    /// Returns the result for `key`. It runs `job` only if the result is not cached and no other
    /// caller is computing it. If that caller fails or is cancelled, the next waiter runs its own
    /// job.
    pub async fn get(
        &self,
        key: K,
        job: impl Future<Output = Result<V, Refusal>>,
    ) -> Result<SharedResult<V>, Refusal> {
        let cell = self.cell(key);
        let result = cell.get_or_try_init(|| async { job.await.map(Arc::new) });
        let value = tokio::time::timeout(MAX_WAIT, result)
            .await
            .map_err(|_| busy())??
            .clone();
        Ok(SharedResult { value, _cell: cell })
    }

    fn cell(&self, key: K) -> Arc<OnceCell<Arc<V>>> {
        self.table.with(|table| {
            if let Some(cell) = table.cells.get(&key).and_then(Weak::upgrade) {
                return cell;
            }
            if table.cells.len() >= table.clean_at {
                table.cells.retain(|_, cell| cell.strong_count() > 0);
                table.clean_at = 2 * table.cells.len() + 16;
                table.cells.shrink_to(table.clean_at);
            }
            let cell = Arc::default();
            table.cells.insert(key, Arc::downgrade(&cell));
            cell
        })
    }
}

impl<V> Deref for SharedResult<V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.value
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_job_is_done_once_while_anyone_waits_for_it_or_holds_its_result() {
        let (once, runs) = (SingleFlight::default(), Cell::new(0));
        let job = async || {
            runs.set(runs.get() + 1);
            tokio::task::yield_now().await;
            Ok(runs.get())
        };
        let (first, second) = tokio::join!(once.get('a', job()), once.get('a', job()));
        assert_eq!(*first.unwrap(), 1);
        assert_eq!(*once.get('a', job()).await.unwrap(), 1);
        assert_eq!(*once.get('b', job()).await.unwrap(), 2);
        drop(second);
        assert_eq!(*once.get('a', job()).await.unwrap(), 3);
    }

    #[tokio::test]
    async fn when_the_first_gives_up_the_next_does_the_job() {
        let once = SingleFlight::default();
        let mut first = Box::pin(once.get('a', std::future::pending()));
        let mut second = Box::pin(once.get('a', async { Ok(2) }));
        assert!(first.as_mut().now_or_never().is_none());
        assert!(second.as_mut().now_or_never().is_none());
        drop(first);
        assert_eq!(*second.await.unwrap(), 2);
    }
}
