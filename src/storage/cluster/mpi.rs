//! [`Peers`] on MPI.

use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::processes::{Peers, Processes};
use crate::support::error::{Error, Result};
use crate::support::sync::locked;

/// The most words of one message, well within MPI's 32-bit counts.
const MESSAGE_WORDS: usize = 1 << 24;

/// This process's part in an MPI job.
pub(crate) struct Mpi {
    /// MPI is not finalized on a failure, since finalizing waits for the other processes.
    universe: ManuallyDrop<Universe>,
    pub(crate) processes: Processes,
    /// How many of the job's processes run on this machine.
    pub(crate) on_this_machine: u64,
}

struct World {
    own: usize,
    count: usize,
    /// MPI is called from one thread at a time.
    turn: Mutex<()>,
}

impl Mpi {
    pub(crate) fn start() -> Result<Self> {
        let Some((universe, threading)) = mpi::initialize_with_threading(Threading::Serialized)
        else {
            return Err(Error::input("MPI has been started already"));
        };
        if threading < Threading::Serialized {
            return Err(Error::input("this MPI library was built without support for threads"));
        }
        let world = universe.world();
        let on_this_machine = world.split_shared(world.rank()).size() as u64;
        let world = World {
            own: world.rank() as usize,
            count: world.size() as usize,
            turn: Mutex::new(()),
        };
        let processes = Processes { peers: Some(Arc::new(world)) };
        Ok(Self { universe: ManuallyDrop::new(universe), processes, on_this_machine })
    }

    /// Waits for the other processes, and ends this one's part.
    pub(crate) fn end(self) {
        drop(ManuallyDrop::into_inner(self.universe));
    }
}

impl Peers for World {
    fn own(&self) -> usize {
        self.own
    }

    fn count(&self) -> usize {
        self.count
    }

    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]) {
        let _turn = locked(&self.turn);
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (process, words) in receives {
                let source = world.process_at_rank(*process as i32);
                for message in words.chunks_mut(MESSAGE_WORDS) {
                    requests.push(source.immediate_receive_into(scope, message));
                }
            }
            for (process, words) in sends {
                let target = world.process_at_rank(*process as i32);
                for message in words.chunks(MESSAGE_WORDS) {
                    requests.push(target.immediate_send(scope, message));
                }
            }
            for request in requests {
                request.wait_without_status();
            }
        });
    }
}
