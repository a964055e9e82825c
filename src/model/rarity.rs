//! This module measures how rare the code is that a pair shares. Code that many methods have is the project's idiom,
//! and code that only these two have was copied.

use crate::lang::{Feature, Frequencies, rarity};

/// The totals for one level of features.
#[derive(Clone, Copy, Default)]
pub(super) struct SharedRarity {
    pub count: f32,
    pub weight: f32,
    /// This counts the features that no third method has.
    pub exclusive: f32,
    /// The weight of a side includes the features that it shares.
    pub weight_of_a: f32,
    pub weight_of_b: f32,
}

pub(super) fn shared_rarity(a: &Frequencies, b: &Frequencies) -> [SharedRarity; Feature::LEVELS] {
    let mut levels = [SharedRarity::default(); Feature::LEVELS];
    let mut unshared_of_b = b.0.iter().copied().peekable();
    for &(feature, others) in &a.0 {
        while let Some((own, others)) = unshared_of_b.next_if(|&(own, _)| own < feature) {
            levels[own.level()].weight_of_b += rarity(others);
        }
        let level = &mut levels[feature.level()];
        match unshared_of_b.next_if(|&(own, _)| own == feature) {
            None => level.weight_of_a += rarity(others),
            Some((_, others_of_b)) => {
                // Each side's count includes the other side, if that is in the snapshot.
                let third_parties = others.max(others_of_b).saturating_sub(1);
                let weight = rarity(third_parties);
                level.count += 1.0;
                level.exclusive += f32::from(third_parties == 0);
                level.weight += weight;
                level.weight_of_a += weight;
                level.weight_of_b += weight;
            }
        }
    }
    for (own, others) in unshared_of_b {
        levels[own.level()].weight_of_b += rarity(others);
    }
    levels
}
