//! The methods of a file, and the classes that hold them.

use std::ops::Range;

/// A method or constructor with a body, or an initialiser. All positions are token indices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    /// The whole declaration, from its first annotation to its closing brace.
    pub tokens: Range<usize>,
    pub name: usize,
    /// Between the parentheses; empty for a compact constructor.
    pub parameters: Range<usize>,
    /// For a field its `=`, and for an enum constant its `(`.
    pub open_brace: usize,
    /// The index of its [`Owner`]; none at the top level of a compact source file.
    pub owner: Option<usize>,
    /// How many methods stand around it.
    pub depth: usize,
    /// An initialiser block, or a field or enum constant with a lambda: no method to Java, but code all the same.
    pub is_initialiser: bool,
}

impl Method {
    /// With the closing brace.
    pub fn body(&self) -> Range<usize> {
        self.open_brace + 1..self.tokens.end
    }
}

/// A body that can hold methods: of a class or the like, an enum constant or an anonymous class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owner {
    /// The token of its name, or of an anonymous class's supertype.
    pub name: usize,
    pub open_brace: usize,
    pub parent: Option<usize>,
    /// The innermost method around it that is no initialiser.
    pub method: Option<usize>,
    pub anonymous: bool,
}

/// Methods and owners, each in the order in which their bodies open.
#[derive(Default)]
pub(super) struct Outline {
    pub methods: Vec<Method>,
    pub owners: Vec<Owner>,
}

impl Outline {
    /// Initialisers are known only when they end, and so are sorted in afterwards.
    pub fn with(mut self, initialisers: Vec<Method>) -> Self {
        if initialisers.is_empty() {
            return self;
        }
        self.methods.extend(initialisers);
        self.methods.sort_by_key(|method| method.open_brace);
        let (mut numbers, mut open_until) = (Vec::new(), Vec::new());
        for (number, method) in self.methods.iter_mut().enumerate() {
            while open_until.pop_if(|end| *end <= method.open_brace).is_some() {}
            method.depth += open_until.len();
            if method.is_initialiser { open_until.push(method.tokens.end) } else { numbers.push(number) }
        }
        for owner in &mut self.owners {
            owner.method = owner.method.map(|method| numbers[method]);
        }
        self
    }
}
