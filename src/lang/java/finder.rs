//! Finds the methods in a token stream, in one pass with an explicit stack.
//!
//! It tracks only brackets and the few tokens that decide what a `{` opens. When it meets a
//! declaration where only code can stand, some bracket was left open: it closes the open methods
//! there and carries on.

use std::ops::Range;

use super::outline::Outline;
use crate::lang::{Class, Declaration, JAVA, Method, Spelling, Token, TokenKind};

pub(super) fn outline(text: &str, tokens: &[Token]) -> Outline {
    let mut finder = MethodFinder {
        text,
        tokens,
        frame: Frame::new(Inside::Members, 0, Context::default()),
        outer: Vec::new(),
        outline: Outline::default(),
        initialisers: Vec::new(),
        last_arrow: 0,
    };
    let mut at = 0;
    while at < tokens.len() {
        at = finder.step(at);
    }
    while finder.close(tokens.len()).is_some() {}
    finder.outline.with_initialisers(finder.initialisers)
}

/// This tells what the innermost open bracket holds.
#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Members,
    /// An enum's body holds constants up to its first `;`.
    Constants,
    Method(usize),
    Initialiser {
        open_brace: usize,
    },
    Block,
    Parens(Parens),
}

#[derive(Clone, Copy, PartialEq)]
enum Parens {
    Parameters {
        name: usize,
    },
    /// These are the arguments of `new`, which a class body may follow.
    Creation {
        supertype: usize,
    },
    /// These follow `for` or `try`, and so may hold a `;`.
    Clauses,
    Other,
}

/// A header is what the tokens since the last `;` or brace have declared so far.
#[derive(Clone, Copy, Default, PartialEq)]
enum Header {
    #[default]
    Nothing,
    Type {
        name: usize,
        is_enum: bool,
    },
    Method {
        name: usize,
        close_paren: usize,
    },
    Constant {
        name: usize,
    },
    /// A field's value or an annotation element's default is being read. `sign` is its `=` or `default`.
    Value {
        sign: usize,
    },
}

/// This holds the positions in the outline of the innermost class and method.
#[derive(Clone, Copy, Default)]
struct Context {
    class: Option<usize>,
    method: Option<usize>,
}

/// The finder keeps one frame for each open bracket, and one for the top level.
struct Frame {
    inside: Inside,
    context: Context,
    /// This is the first token of the member or statement being read.
    start: usize,
    header: Header,
    creation: Option<Creation>,
}

/// This describes a `new` whose arguments have not begun.
#[derive(Clone, Copy, Default)]
struct Creation {
    supertype: Option<usize>,
    open_angles: usize,
}

impl Frame {
    fn new(inside: Inside, start: usize, context: Context) -> Self {
        Self { inside, context, start, header: Header::Nothing, creation: None }
    }

    fn restart(&mut self, start: usize) {
        *self = Self::new(self.inside, start, self.context);
    }

    fn is_in_value(&self) -> bool {
        matches!(self.header, Header::Value { .. })
    }

    fn holds_members(&self) -> bool {
        matches!(self.inside, Inside::Members | Inside::Constants)
    }
}

struct MethodFinder<'a> {
    text: &'a str,
    tokens: &'a [Token],
    frame: Frame,
    outer: Vec<Frame>,
    outline: Outline,
    initialisers: Vec<Method>,
    /// The position of the latest `->` tells whether a field or an enum constant holds a lambda.
    last_arrow: usize,
}

impl MethodFinder<'_> {
    /// Reads the token at `at`, and returns the next one to read.
    fn step(&mut self, at: usize) -> usize {
        let previous = self.kind_before(at, 1);
        match self.tokens[at].kind {
            TokenKind::At if self.kind(at + 1) == Some(TokenKind::Identifier) => return self.annotation(at),
            kind @ (TokenKind::Class | TokenKind::Interface | TokenKind::Enum)
                if previous != Some(TokenKind::Dot) && self.kind(at + 1) == Some(TokenKind::Identifier) =>
            {
                self.frame.header = Header::Type { name: at + 1, is_enum: kind == TokenKind::Enum };
            }
            TokenKind::Identifier => self.identifier(at),
            TokenKind::Public | TokenKind::Protected | TokenKind::Private => self.access_modifier(at),
            TokenKind::New if previous != Some(TokenKind::ColonColon) => {
                self.frame.creation = Some(Creation::default());
            }
            kind @ (TokenKind::Less | TokenKind::Greater) => {
                if let Some(creation) = &mut self.frame.creation {
                    let step = if kind == TokenKind::Less { 1 } else { -1 };
                    creation.open_angles = creation.open_angles.saturating_add_signed(step);
                }
            }
            kind @ (TokenKind::Assign | TokenKind::Arrow | TokenKind::Colon) => {
                if kind == TokenKind::Arrow {
                    self.last_arrow = at;
                }
                if !self.frame.holds_members() {
                    self.frame.header = Header::Nothing;
                } else if kind == TokenKind::Assign && !self.frame.is_in_value() {
                    self.frame.header = Header::Value { sign: at };
                }
            }
            TokenKind::Default if matches!(previous, Some(TokenKind::CloseParen | TokenKind::CloseBracket)) => {
                // `int[] sizes() default {1}` has a value; `@Tag(1) default void run() {` does not.
                if matches!(self.frame.header, Header::Method { .. }) {
                    self.frame.header = Header::Value { sign: at };
                }
            }
            TokenKind::Comma if self.frame.inside == Inside::Constants => self.frame.restart(at + 1),
            TokenKind::OpenParen => self.open_paren(at),
            TokenKind::CloseParen => return self.close_paren(at),
            TokenKind::OpenBrace => self.open_brace(at),
            TokenKind::CloseBrace => self.close_brace(at),
            TokenKind::Semicolon => self.semicolon(at),
            _ => {}
        }
        at + 1
    }

    fn annotation(&mut self, at: usize) -> usize {
        let mut next = at + 2;
        while self.kind(next) == Some(TokenKind::Dot) && self.kind(next + 1) == Some(TokenKind::Identifier) {
            next += 2;
        }
        if self.kind(next) != Some(TokenKind::OpenParen) {
            return next;
        }
        self.open(Inside::Parens(Parens::Other), next, self.frame.context);
        next + 1
    }

    fn identifier(&mut self, at: usize) {
        if let Some(creation) = &mut self.frame.creation
            && creation.open_angles == 0
        {
            creation.supertype = Some(at);
        } else if self.kind(at + 1) == Some(TokenKind::Identifier)
            && matches!(self.kind(at + 2), Some(TokenKind::OpenParen | TokenKind::Less))
            && &self.text[self.tokens[at].span()] == "record"
        {
            self.frame.header = Header::Type { name: at + 1, is_enum: false };
        } else if self.frame.inside == Inside::Constants && self.frame.header == Header::Nothing {
            self.frame.header = Header::Constant { name: at };
        }
    }

    /// An access modifier can only open a member, so whatever was being read is over.
    fn access_modifier(&mut self, at: usize) {
        let first = self.tokens[self.frame.start].kind;
        let only_modifiers_so_far =
            self.frame.header == Header::Nothing && (first == TokenKind::At || first.is_modifier());
        self.resume_members(if only_modifiers_so_far { self.frame.start } else { at });
    }

    fn open_paren(&mut self, at: usize) {
        let previous = self.kind_before(at, 1);
        let named = previous == Some(TokenKind::Identifier);
        let supertype = self.frame.creation.take().and_then(|new| new.supertype);
        let declares = match self.frame.header {
            Header::Type { .. } | Header::Value { .. } => false,
            Header::Constant { name } if name + 1 == at => false,
            _ if self.frame.inside == Inside::Members => named,
            _ => named && self.kind_before(at, 2).is_some_and(TokenKind::ends_type),
        };
        let parens = match supertype {
            Some(supertype) if named || previous == Some(TokenKind::Greater) => Parens::Creation { supertype },
            _ if declares => Parens::Parameters { name: at - 1 },
            _ if matches!(previous, Some(TokenKind::For | TokenKind::Try)) => Parens::Clauses,
            _ => Parens::Other,
        };
        self.open(Inside::Parens(parens), at, self.frame.context);
    }

    fn close_paren(&mut self, at: usize) -> usize {
        let Inside::Parens(parens) = self.frame.inside else { return at + 1 };
        self.close(at);
        if let Header::Constant { name } = self.frame.header
            && self.last_arrow > name
        {
            self.add_initialiser(name, name + 1, at + 1);
        }
        match (parens, self.kind(at + 1)) {
            (Parens::Creation { supertype }, Some(TokenKind::OpenBrace)) => {
                self.open_class(Inside::Members, supertype, at + 1, true);
                return at + 2;
            }
            // In code, `a > b(c)` looks like a declaration until the next token.
            (Parens::Parameters { name }, next)
                if self.frame.inside == Inside::Members
                    || matches!(next, Some(TokenKind::OpenBrace | TokenKind::Throws)) =>
            {
                self.frame.header = Header::Method { name, close_paren: at };
            }
            _ => {}
        }
        at + 1
    }

    fn open_brace(&mut self, at: usize) {
        match self.frame.header {
            Header::Type { name, is_enum } => {
                let inside = if is_enum { Inside::Constants } else { Inside::Members };
                self.open_class(inside, name, at, false);
            }
            Header::Constant { name } => self.open_class(Inside::Members, name, at, false),
            Header::Method { .. } if self.has_bodies_in_header() => self.open(Inside::Block, at, self.frame.context),
            Header::Method { name, close_paren } => self.open_method(name, name + 2..close_paren, at),
            Header::Nothing if self.opens_compact_constructor(at) => self.open_method(at - 1, at..at, at),
            Header::Nothing if self.opens_initialiser(at) => {
                self.open(Inside::Initialiser { open_brace: at }, at, self.frame.context);
            }
            Header::Nothing | Header::Value { .. } => {
                self.frame.creation = None;
                self.open(Inside::Block, at, self.frame.context);
            }
        }
    }

    /// Only broken code has a body inside a header, and then the brace after it opens no method.
    fn has_bodies_in_header(&self) -> bool {
        let is_in_header = |method: &Method| method.tokens.start >= self.frame.start;
        self.outline.methods.last().is_some_and(is_in_header) || self.initialisers.last().is_some_and(is_in_header)
    }

    fn opens_initialiser(&self, at: usize) -> bool {
        let is_alone =
            at == self.frame.start || (at == self.frame.start + 1 && self.kind(at - 1) == Some(TokenKind::Static));
        is_alone && self.frame.inside == Inside::Members && self.frame.context.class.is_some()
    }

    /// Records the member being read as an initialiser. One inside a method is only a part of that method.
    fn add_initialiser(&mut self, name: usize, open_brace: usize, end: usize) {
        let Frame { start, context: Context { class, method }, .. } = self.frame;
        if method.is_none() && start <= name && self.initialisers.last().is_none_or(|last| last.tokens.start != start) {
            let (tokens, parameters) = (start..end, open_brace..open_brace);
            self.initialisers.push(Method {
                tokens,
                name,
                parameters,
                open_brace,
                class,
                depth: 0,
                is_initialiser: true,
                declaration: Declaration::default(),
            });
        }
    }

    /// Returns true for the inner `{` of `record Point(int x) { Point { … } }`.
    fn opens_compact_constructor(&self, at: usize) -> bool {
        let Some(class) = self.frame.context.class else { return false };
        let spelling = |at: usize| Spelling::of(&self.tokens[at], self.text, JAVA);
        self.frame.inside == Inside::Members && spelling(self.outline.classes[class].name) == spelling(at - 1)
    }

    fn open_class(&mut self, inside: Inside, name: usize, open_brace: usize, anonymous: bool) {
        let Context { class: parent, method } = self.frame.context;
        let class = Some(self.outline.classes.len());
        self.outline.classes.push(Class { name, open_brace, parent, method, anonymous });
        self.open(inside, open_brace, Context { class, method });
    }

    fn open_method(&mut self, name: usize, parameters: Range<usize>, open_brace: usize) {
        let start = self.frame.start;
        self.resume_members(start);
        let Context { class, method: around } = self.frame.context;
        let methods = &mut self.outline.methods;
        let depth = around.map_or(0, |around| methods[around].depth + 1);
        let index = methods.len();
        let tokens = start..open_brace + 1;
        methods.push(Method {
            tokens,
            name,
            parameters,
            open_brace,
            class,
            depth,
            is_initialiser: false,
            declaration: Declaration::default(),
        });
        self.open(Inside::Method(index), open_brace, Context { class, method: Some(index) });
    }

    fn close_brace(&mut self, at: usize) {
        // The brace also closes any parentheses that were left open inside it.
        while let Some(Inside::Parens(_)) = self.close(at + 1) {}
        if !self.frame.is_in_value() {
            self.frame.restart(at + 1);
        }
    }

    fn semicolon(&mut self, at: usize) {
        while matches!(self.frame.inside, Inside::Parens(parens) if parens != Parens::Clauses) {
            self.close(at);
        }
        if let Header::Value { sign } = self.frame.header
            && self.last_arrow > sign
        {
            self.add_initialiser(sign.saturating_sub(1), sign, at + 1);
        }
        if self.frame.inside == Inside::Constants {
            self.frame.inside = Inside::Members;
        }
        self.frame.restart(at + 1);
    }

    /// Closes whatever is open down to the nearest class body, where a member begins at `start`.
    fn resume_members(&mut self, start: usize) {
        while !self.frame.holds_members() {
            self.close(start);
        }
        self.frame.inside = Inside::Members;
        self.frame.restart(start);
    }

    fn open(&mut self, inside: Inside, bracket: usize, context: Context) {
        let inner = Frame::new(inside, bracket + 1, context);
        self.outer.push(std::mem::replace(&mut self.frame, inner));
    }

    /// Leaves the innermost frame, which ends before the token `end`. The top level stays open.
    fn close(&mut self, end: usize) -> Option<Inside> {
        let closed = std::mem::replace(&mut self.frame, self.outer.pop()?).inside;
        match closed {
            Inside::Method(index) => self.outline.methods[index].tokens.end = end,
            Inside::Initialiser { open_brace } => self.add_initialiser(self.frame.start, open_brace, end),
            _ => {}
        }
        Some(closed)
    }

    fn kind(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn kind_before(&self, at: usize, distance: usize) -> Option<TokenKind> {
        self.kind(at.checked_sub(distance)?)
    }
}
