//! [`Peers`] on MPI.

use std::sync::{Arc, Mutex};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};

use super::options::Search;
use super::peers::Peers;
use crate::support::error::{Error, Result};
use crate::support::memory::default_limit;
use crate::support::sync::locked;

/// The most words of one message, well within MPI's 32-bit counts.
const MESSAGE: usize = 1 << 24;

/// This process's part in an MPI job.
///
/// A process that ends without [`leave`](Self::leave) makes the launcher end the whole job.
pub(crate) struct Cluster {
    universe: std::mem::ManuallyDrop<Universe>,
    world: Arc<World>,
    /// How many ranks share this machine.
    neighbours: u64,
}

struct World {
    rank: usize,
    size: usize,
    /// MPI is called from one thread at a time.
    turn: Mutex<()>,
}

impl Cluster {
    /// Joins the job that a launcher started this process in.
    pub(crate) fn join() -> Result<Self> {
        let joined = mpi::initialize_with_threading(Threading::Serialized);
        let (universe, threading) =
            joined.ok_or_else(|| Error::input("MPI has been started already"))?;
        if threading < Threading::Serialized {
            return Err(Error::input("this MPI library was built without support for threads"));
        }
        let world = universe.world();
        let neighbours = world.split_shared(world.rank()).size() as u64;
        let world = Arc::new(World {
            rank: world.rank() as usize,
            size: world.size() as usize,
            turn: Mutex::new(()),
        });
        Ok(Self { universe: std::mem::ManuallyDrop::new(universe), world, neighbours })
    }

    /// The settings with which all ranks make the same plan: the least memory of any.
    pub(crate) fn share(&self, search: Search) -> Search {
        let peers: Arc<dyn Peers> = self.world.clone();
        let own = search.memory.unwrap_or_else(|| default_limit() / self.neighbours);
        let memory = peers.gather(own.saturating_sub(Search::overhead())).into_iter().min();
        let mut search = search.memory(memory.unwrap_or(0) + Search::overhead());
        search.peers = (peers.size() > 1).then_some(peers);
        search
    }

    /// Waits for the other ranks, and ends this one's part.
    pub(crate) fn leave(self) {
        drop(std::mem::ManuallyDrop::into_inner(self.universe));
    }
}

impl Peers for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn exchange(&self, sends: &[(usize, &[u64])], receives: &mut [(usize, &mut [u64])]) {
        let _turn = locked(&self.turn);
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, buffer) in receives {
                let source = world.process_at_rank(*rank as i32);
                requests.extend(
                    buffer
                        .chunks_mut(MESSAGE)
                        .map(|part| source.immediate_receive_into(scope, part)),
                );
            }
            for (rank, buffer) in sends {
                let target = world.process_at_rank(*rank as i32);
                requests
                    .extend(buffer.chunks(MESSAGE).map(|part| target.immediate_send(scope, part)));
            }
            for request in requests {
                request.wait_without_status();
            }
        });
    }
}
