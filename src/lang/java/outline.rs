//! Holds what the method finder returns.

use crate::lang::{Class, Method};

/// An outline lists methods and classes, each in the order in which their bodies open.
#[derive(Default)]
pub(super) struct Outline {
    pub methods: Vec<Method>,
    pub classes: Vec<Class>,
}

impl Outline {
    /// Adds the initialisers. The finder knows them only when they end, so they are sorted in afterwards.
    pub fn with_initialisers(mut self, initialisers: Vec<Method>) -> Self {
        if initialisers.is_empty() {
            return self;
        }
        self.methods.extend(initialisers);
        self.methods.sort_by_key(|method| method.open_brace);
        // Sorting moves the methods, so each one's new position is listed under its old one.
        let mut new_numbers = Vec::new();
        let mut initialiser_ends = Vec::new();
        for (number, method) in self.methods.iter_mut().enumerate() {
            while initialiser_ends.pop_if(|end| *end <= method.open_brace).is_some() {}
            method.depth += initialiser_ends.len();
            if method.is_initialiser {
                initialiser_ends.push(method.tokens.end);
            } else {
                new_numbers.push(number);
            }
        }
        for class in &mut self.classes {
            class.method = class.method.map(|method| new_numbers[method]);
        }
        self
    }
}
