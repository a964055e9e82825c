//! Simple measures of similarity, which the network has to beat to be worth its cost.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::lang::{Code, Word};
use crate::support::Merge;

/// Each measure is a share of the longer side. It is taken twice: on the words as they are, and with variables and
/// literals blanked.
#[derive(Clone, Copy, Default)]
pub struct Baselines {
    pub overlap: [f32; 2],
    pub subsequence: [f32; 2],
}

impl Baselines {
    pub fn of(a: &Code, b: &Code) -> Self {
        let views = [Word::exact, Word::api]
            .map(|view| [a, b].map(|code| code.body().iter().map(|&word| view(word)).collect::<Vec<u32>>()));
        Self {
            subsequence: views.each_ref().map(|[a, b]| subsequence(a, b)),
            overlap: views.map(|[a, b]| overlap(a, b)),
        }
    }
}

fn subsequence(a: &[u32], b: &[u32]) -> f32 {
    let common = capture_diff_slices(Algorithm::Myers, a, b).into_iter().filter(|step| step.tag() == DiffTag::Equal);
    share(common.map(|step| step.old_range().len()).sum(), a, b)
}

fn overlap(mut a: Vec<u32>, mut b: Vec<u32>) -> f32 {
    a.sort_unstable();
    b.sort_unstable();
    share(Merge::new([&a, &b]).finish() as usize, &a, &b)
}

fn share(common: usize, a: &[u32], b: &[u32]) -> f32 {
    common as f32 / a.len().max(b.len()).max(1) as f32
}
