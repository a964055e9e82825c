//! This module counts the items that two sorted lists have in common.

#[derive(Clone, Copy)]
pub struct Merge<'a, T = u32> {
    lists: [&'a [T]; 2],
    next: [usize; 2],
    common: u32,
}

impl<'a, T: Ord + Copy> Merge<'a, T> {
    pub fn new(lists: [&'a [T]; 2]) -> Self {
        Self { lists, next: [0; 2], common: 0 }
    }

    /// Compares the next two items, or returns false at the end of either list. It does not branch on the items,
    /// because the processor could not predict that branch.
    pub fn step(&mut self) -> bool {
        let (Some(&a), Some(&b)) = (self.lists[0].get(self.next[0]), self.lists[1].get(self.next[1])) else {
            return false;
        };
        self.common += u32::from(a == b);
        self.next[0] += usize::from(a <= b);
        self.next[1] += usize::from(b <= a);
        true
    }

    pub fn finish(mut self) -> u32 {
        while self.step() {}
        self.common
    }
}
