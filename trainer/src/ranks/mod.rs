//! The processes that train one model together: one, unless `mpirun` started several.

#[cfg(feature = "mpi")]
mod mpi;
#[cfg(all(feature = "mpi", feature = "cuda"))]
mod nccl;

use std::ops::Range;

use anyhow::{Result, ensure};
use candle_core::Tensor;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Every rank must make the same calls to `gather` and the sums, in the same order.
#[derive(Clone)]
pub struct Ranks {
    index: usize,
    count: usize,
}

impl Ranks {
    /// Joins the other ranks, if a launcher started any. The process must then end with [`finish`].
    pub fn start() -> Result<Self> {
        #[cfg(feature = "mpi")]
        if from_launcher(&["PMIX_RANK", "PMI_RANK"]).is_some() {
            return mpi::join();
        }
        let launched = from_launcher(&["OMPI_COMM_WORLD_SIZE", "PMI_SIZE"]).unwrap_or(1);
        ensure!(
            launched == 1,
            "{launched} ranks were started, but this build has no MPI: install Open MPI and run \
             `cargo install --path trainer --features mpi`, or start restyle without mpirun"
        );
        Ok(Self::single())
    }

    pub fn single() -> Self {
        Self { index: 0, count: 1 }
    }

    pub fn index(&self) -> usize {
        self.index
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// This rank's part of `total` items. Parts follow each other in rank order.
    pub fn share(&self, total: usize) -> Range<usize> {
        total * self.index / self.count..total * (self.index + 1) / self.count
    }

    /// Every rank's value, in rank order. Values travel as JSON, so their numbers must be finite.
    pub fn gather<T: Serialize + DeserializeOwned>(&self, mine: T) -> Result<Vec<T>> {
        #[cfg(feature = "mpi")]
        if self.count > 1 {
            let all = mpi::gather(&serde_json::to_vec(&mine)?)?;
            return all
                .iter()
                .map(|bytes| Ok(serde_json::from_slice(bytes)?))
                .collect();
        }
        Ok(vec![mine])
    }

    /// Replaces `values` by their sums over the ranks.
    #[cfg_attr(not(feature = "mpi"), expect(unused_variables))]
    pub fn sum(&self, values: &mut [f32]) -> Result<()> {
        #[cfg(feature = "mpi")]
        if self.count > 1 {
            mpi::sum(values)?;
        }
        Ok(())
    }

    /// The sum over the ranks of a tensor on a GPU.
    pub fn sum_tensor(&self, tensor: &Tensor) -> Result<Tensor> {
        #[cfg(all(feature = "mpi", feature = "cuda"))]
        if self.count > 1 {
            return nccl::sum(self, tensor);
        }
        ensure!(self.count == 1, "this build cannot sum tensors over ranks");
        Ok(tensor.clone())
    }
}

/// Waits for the other ranks after a success. A rank that failed must exit without this: the
/// launcher then ends the others, which would else wait for it for ever.
pub fn finish() {
    #[cfg(feature = "mpi")]
    mpi::leave();
}

/// This rank's place among those on its machine.
pub fn local_index() -> usize {
    from_launcher(&["OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID"]).unwrap_or(0)
}

fn from_launcher(variables: &[&str]) -> Option<usize> {
    variables
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok())
}
