//! Describes the methods of a file and the classes that hold them. All positions are token indices.

use std::ops::Range;

/// A nested method is also part of each method around it, so the cost would be quadratic in the depth without a limit.
const MAX_DEPTH: usize = 4;

/// This describes a method or constructor with a body, or an initialiser.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Method {
    /// These cover the whole declaration, from its first annotation to its closing brace.
    pub tokens: Range<usize>,
    pub name: usize,
    /// These are the tokens between the parentheses, if there are any.
    pub parameters: Range<usize>,
    /// This is the token before the body. For a field that is its `=`, and for an enum constant its `(`.
    pub open_brace: usize,
    /// This is the position of its class among the file's classes, or `None` at the top level.
    pub class: Option<usize>,
    /// This counts the methods around it.
    pub depth: usize,
    /// This is true for an initialiser block, and for a field or enum constant with a lambda.
    pub is_initialiser: bool,
    pub declaration: Declaration,
}

impl Method {
    /// The body includes its closing brace.
    pub fn body(&self) -> Range<usize> {
        self.open_brace + 1..self.tokens.end
    }

    /// Returns true if the method is nested so deeply that it is compared only as a part of those around it.
    pub fn is_deeply_nested(&self) -> bool {
        self.depth > MAX_DEPTH
    }
}

/// This is what a method's header says about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Declaration {
    /// This is the first token that is neither a modifier nor part of an annotation.
    pub after_modifiers: usize,
    /// This is a hash of the qualified class, the name and the parameter types. A finding's id is made from it.
    pub identity: u64,
    pub access: Access,
    pub overrides: bool,
}

/// A class is any body that can hold methods: that of a class or the like, an enum constant or an anonymous class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// This is the token of its name, or of an anonymous class's supertype.
    pub name: usize,
    pub open_brace: usize,
    pub parent: Option<usize>,
    /// This is the innermost method around it, not counting initialisers.
    pub method: Option<usize>,
    pub anonymous: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub visibility: Visibility,
    pub is_static: bool,
}

/// This tells from where a method can be called, going by its own modifiers and those of its classes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visibility {
    /// No call can stand in for a copy of a constructor, or of a method of an anonymous or local class.
    #[default]
    None,
    Private,
    /// Protected methods count as this too.
    Package,
    Public,
}

impl Access {
    pub fn to_byte(self) -> u8 {
        (self.visibility as u8) << 1 | u8::from(self.is_static)
    }

    pub fn from_byte(byte: u8) -> Option<Self> {
        let visibilities = [Visibility::None, Visibility::Private, Visibility::Package, Visibility::Public];
        Some(Self { visibility: *visibilities.get(usize::from(byte >> 1))?, is_static: byte & 1 == 1 })
    }
}
