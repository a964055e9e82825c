//! This module chooses the device that runs a network.

use std::sync::{Arc, OnceLock};

use anyhow::Result;
use burn::tensor::Device;

/// On a CPU, larger batches are no faster, and they do not fit in the cache.
pub const BATCH: usize = 64;
/// With this batch, the widest tensor of any network stays below wgpu's default limit of 128 MiB.
const GPU_BATCH: usize = 1024;

/// A GPU takes up to half a second to give its first result, so `auto` uses it only for a job four times as long.
const MIN_JOB_SECONDS: f64 = 2.0;
/// A batch that the CPU finishes sooner is not worth the hundred or so kernel launches.
const MIN_BATCH_SECONDS: f64 = 0.004;
/// The backward pass costs twice the forward one.
const TRAINING_FACTOR: f64 = 3.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum DeviceChoice {
    /// A GPU where there is a real one and the work repays its start-up
    #[default]
    Auto,
    Cpu,
    /// Any adapter that wgpu finds, a software one too
    Gpu,
}

#[derive(Clone, Debug, Default)]
pub enum Processor {
    #[default]
    Cpu,
    Gpu(Device),
    /// This looks for a GPU when a job first deserves one.
    Auto(Arc<OnceLock<Option<Device>>>),
}

impl Processor {
    pub const FAILED: &str = "the device failed: try `--device cpu`";

    pub fn new(choice: DeviceChoice) -> Result<Self> {
        Ok(match choice {
            DeviceChoice::Auto => Self::Auto(Arc::default()),
            DeviceChoice::Cpu => Self::Cpu,
            DeviceChoice::Gpu => Self::Gpu(gpu::any()?),
        })
    }

    /// Returns the device, and the size of batch that suits it.
    pub(super) fn for_scoring(&self, images: usize, seconds_each: f64) -> (Device, usize) {
        let job = images as f64 * seconds_each / rayon::current_num_threads() as f64;
        match self.gpu_for(job, GPU_BATCH as f64 * seconds_each) {
            Some(gpu) => (gpu, GPU_BATCH),
            None => (Device::flex(), BATCH),
        }
    }

    pub fn for_training(&self, images: usize, seconds_each: f64) -> Device {
        let [job, batch] = [images, BATCH].map(|images| images as f64 * seconds_each * TRAINING_FACTOR);
        self.gpu_for(job, batch).unwrap_or_else(Device::flex)
    }

    /// Returns the GPU if the job should run on it. Both times are those that the CPU would take.
    fn gpu_for(&self, job_seconds: f64, batch_seconds: f64) -> Option<Device> {
        match self {
            Self::Gpu(gpu) => Some(gpu.clone()),
            Self::Auto(found) if job_seconds >= MIN_JOB_SECONDS && batch_seconds >= MIN_BATCH_SECONDS => {
                found.get_or_init(gpu::real).clone()
            }
            Self::Auto(_) | Self::Cpu => None,
        }
    }
}

#[cfg(feature = "gpu")]
mod gpu {
    use anyhow::{Result, anyhow};
    use burn::tensor::Device;

    pub fn any() -> Result<Device> {
        Device::wgpu_options().init().map_err(|error| {
            anyhow!("no GPU can be used ({error}): install its Vulkan, Metal or DirectX driver, or pass `--device cpu`")
        })
    }

    /// A software renderer is several times slower than the CPU back end.
    pub fn real() -> Option<Device> {
        any().ok().filter(|gpu| gpu.identity().is_some_and(|identity| identity.physical.is_some()))
    }
}

#[cfg(not(feature = "gpu"))]
mod gpu {
    use anyhow::{Result, bail};
    use burn::tensor::Device;

    pub fn any() -> Result<Device> {
        bail!("this clonebot was built without GPU support: install it with `--features gpu`, or pass `--device cpu`")
    }

    pub fn real() -> Option<Device> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Network, Relation};

    fn is_sought(job: impl Fn(&Processor)) -> bool {
        let processor = Processor::Auto(Arc::default());
        job(&processor);
        matches!(processor, Processor::Auto(found) if found.get().is_some())
    }

    #[test]
    fn auto_looks_for_a_gpu_only_when_the_work_would_repay_it() {
        let (small, large) = (Relation::CPU_SECONDS_AN_IMAGE, 10.0 * Relation::CPU_SECONDS_AN_IMAGE);
        assert!(!is_sought(|auto| drop(auto.for_scoring(10_000, small))));
        assert!(is_sought(|auto| drop(auto.for_scoring(1_000_000_000, small))));
        assert!(!is_sought(|auto| drop(auto.for_training(1_000_000_000, small))));
        assert!(is_sought(|auto| drop(auto.for_training(100_000, large))));
    }
}
