//! How the hub gets a task's attention. It carries no queue: whoever is rung comes and looks.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use futures::task::AtomicWaker;

use crate::model::Farewell;

/// Wakes one task. It can be rung from any thread, and a ring is never lost.
#[derive(Debug, Default)]
pub struct Doorbell {
    rung: AtomicBool,
    waker: AtomicWaker,
    farewell: OnceLock<Farewell>,
}

impl Doorbell {
    /// Any number of rings before the next look count as one.
    pub fn ring(&self) {
        if !self.rung.swap(true, Ordering::AcqRel) {
            self.waker.wake();
        }
    }

    /// Tells the connection to end. The first reason stands.
    pub fn send_away(&self, farewell: Farewell) {
        let _ = self.farewell.set(farewell);
        self.ring();
    }

    /// Why the connection must end, if it must.
    pub fn farewell(&self) -> Option<Farewell> {
        self.farewell.get().copied()
    }

    /// Ready if it has rung since it was last ready.
    pub fn poll_rung(&self, context: &Context) -> Poll<()> {
        self.waker.register(context.waker());
        if self.rung.swap(false, Ordering::AcqRel) {
            Poll::Ready(())
        } else {
            Poll::Pending
        }
    }
}
