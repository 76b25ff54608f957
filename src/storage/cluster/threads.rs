//! Threads that stand in for processes, for tests.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::processes::{Peers, Processes};

struct Channels {
    own: usize,
    outgoing: Vec<Sender<Vec<u64>>>,
    incoming: Vec<Mutex<Receiver<Vec<u64>>>>,
}

impl Peers for Channels {
    fn own(&self) -> usize {
        self.own
    }

    fn count(&self) -> usize {
        self.outgoing.len()
    }

    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]) {
        for (process, words) in sends {
            self.outgoing[*process].send(words.to_vec()).unwrap();
        }
        for (process, words) in receives {
            words.copy_from_slice(&self.incoming[*process].lock().unwrap().recv().unwrap());
        }
    }
}

/// Runs `work` as each of `count` processes, and waits for all.
pub(crate) fn threads_as_processes(count: usize, work: impl Fn(Processes) + Sync) {
    let mut all = (0..count)
        .map(|own| Channels { own, outgoing: Vec::new(), incoming: Vec::new() })
        .collect_vec();
    for (from, to) in (0..count).cartesian_product(0..count) {
        let (sender, receiver) = channel();
        all[from].outgoing.push(sender);
        all[to].incoming.push(Mutex::new(receiver));
    }
    std::thread::scope(|scope| {
        for channels in all {
            scope.spawn(|| work(Processes { peers: Some(Arc::new(channels)) }));
        }
    });
}
