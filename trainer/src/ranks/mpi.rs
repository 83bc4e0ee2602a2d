//! Collective operations on the host, through MPI.

use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use mpi::collective::SystemOperation;
use mpi::datatype::PartitionMut;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};
use mpi::{Count, Threading};

use super::Ranks;

/// Values summed in one call: few enough that MPI's copies of them stay in the cache.
const SUM_CHUNK: usize = 1 << 18;

/// MPI starts once in a process. The lock also keeps calls from different threads apart.
static UNIVERSE: Mutex<Option<Universe>> = Mutex::new(None);

fn universe() -> MutexGuard<'static, Option<Universe>> {
    UNIVERSE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_world<T>(work: impl FnOnce(SimpleCommunicator) -> Result<T>) -> Result<T> {
    let universe = universe();
    work(universe.as_ref().context("MPI is not running")?.world())
}

pub fn join() -> Result<Ranks> {
    if let Some((started, threading)) = mpi::initialize_with_threading(Threading::Serialized) {
        *universe() = Some(started);
        ensure!(
            threading >= Threading::Serialized,
            "this MPI has no thread support; use Open MPI"
        );
    }
    with_world(|world| {
        Ok(Ranks {
            index: world.rank() as usize,
            count: world.size() as usize,
        })
    })
}

pub fn leave() {
    universe().take();
}

pub fn sum(values: &mut [f32]) -> Result<()> {
    with_world(|world| {
        for chunk in values.chunks_mut(SUM_CHUNK) {
            let mine = chunk.to_vec();
            world.all_reduce_into(&mine[..], chunk, SystemOperation::sum());
        }
        Ok(())
    })
}

pub fn gather(mine: &[u8]) -> Result<Vec<Vec<u8>>> {
    with_world(|world| {
        let mut sizes = vec![0u64; world.size() as usize];
        world.all_gather_into(&(mine.len() as u64), &mut sizes[..]);
        let total = Count::try_from(sizes.iter().sum::<u64>())
            .context("the ranks have over 2 GiB to exchange at once; use shorter rounds")?;
        let counts: Vec<Count> = sizes.iter().map(|&size| size as Count).collect();
        let starts: Vec<Count> = (0..counts.len())
            .map(|rank| counts[..rank].iter().sum())
            .collect();
        let mut all = vec![0u8; total as usize];
        world.all_gather_varcount_into(
            mine,
            &mut PartitionMut::new(&mut all[..], &counts[..], &starts[..]),
        );
        let part =
            |(&start, &count): (&Count, &Count)| all[start as usize..][..count as usize].to_vec();
        Ok(starts.iter().zip(&counts).map(part).collect())
    })
}
