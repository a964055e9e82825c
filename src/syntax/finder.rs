//! Finds the methods in a token stream, in one pass with an explicit stack.
//!
//! It tracks only brackets and the few tokens that decide what a `{` opens. When it meets a
//! declaration where only code can stand, some bracket was left open: it closes the open methods
//! there and carries on.

use std::ops::Range;

use super::outline::Outline;
use super::{Kind, Method, Owner, Spelling, Token};

pub(super) fn outline(text: &str, tokens: &[Token]) -> Outline {
    let mut finder = Finder {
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
    finder.outline.with(finder.initialisers)
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    Members,
    /// An enum's body, up to its first `;`.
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
    /// The arguments of `new`, which a class body may follow.
    Creation {
        supertype: usize,
    },
    /// After `for` or `try`, where a `;` is at home.
    Clauses,
    Other,
}

/// What the tokens since the last `;` or brace have declared so far.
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
    /// A field's value or an annotation element's default.
    Value {
        sign: usize,
    },
}

#[derive(Clone, Copy, Default)]
struct Context {
    owner: Option<usize>,
    method: Option<usize>,
}

struct Frame {
    inside: Inside,
    context: Context,
    /// The first token of the member or statement being read.
    start: usize,
    header: Header,
    creation: Option<Creation>,
}

/// A `new` whose arguments have not begun.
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

struct Finder<'a> {
    text: &'a str,
    tokens: &'a [Token],
    frame: Frame,
    outer: Vec<Frame>,
    outline: Outline,
    initialisers: Vec<Method>,
    last_arrow: usize,
}

impl Finder<'_> {
    /// Reads the token at `at`, and returns the next one to read.
    fn step(&mut self, at: usize) -> usize {
        let previous = self.kind_before(at, 1);
        match self.tokens[at].kind {
            Kind::At if self.kind(at + 1) == Some(Kind::Identifier) => return self.annotation(at),
            kind @ (Kind::Class | Kind::Interface | Kind::Enum)
                if previous != Some(Kind::Dot) && self.kind(at + 1) == Some(Kind::Identifier) =>
            {
                self.frame.header = Header::Type { name: at + 1, is_enum: kind == Kind::Enum };
            }
            Kind::Identifier => self.identifier(at),
            Kind::Public | Kind::Protected | Kind::Private => self.access_modifier(at),
            Kind::New if previous != Some(Kind::ColonColon) => {
                self.frame.creation = Some(Creation::default());
            }
            kind @ (Kind::Less | Kind::Greater) => {
                if let Some(creation) = &mut self.frame.creation {
                    let step = if kind == Kind::Less { 1 } else { -1 };
                    creation.open_angles = creation.open_angles.saturating_add_signed(step);
                }
            }
            kind @ (Kind::Assign | Kind::Arrow | Kind::Colon) => {
                if kind == Kind::Arrow {
                    self.last_arrow = at;
                }
                if !self.frame.holds_members() {
                    self.frame.header = Header::Nothing;
                } else if kind == Kind::Assign && !self.frame.is_in_value() {
                    self.frame.header = Header::Value { sign: at };
                }
            }
            Kind::Default if matches!(previous, Some(Kind::CloseParen | Kind::CloseBracket)) => {
                // `int[] sizes() default {1}` has a value; `@Tag(1) default void run() {` does not.
                if matches!(self.frame.header, Header::Method { .. }) {
                    self.frame.header = Header::Value { sign: at };
                }
            }
            Kind::Comma if self.frame.inside == Inside::Constants => self.frame.restart(at + 1),
            Kind::OpenParen => self.open_paren(at),
            Kind::CloseParen => return self.close_paren(at),
            Kind::OpenBrace => self.open_brace(at),
            Kind::CloseBrace => self.close_brace(at),
            Kind::Semicolon => self.semicolon(at),
            _ => {}
        }
        at + 1
    }

    fn annotation(&mut self, at: usize) -> usize {
        let mut next = at + 2;
        while self.kind(next) == Some(Kind::Dot) && self.kind(next + 1) == Some(Kind::Identifier) {
            next += 2;
        }
        if self.kind(next) != Some(Kind::OpenParen) {
            return next;
        }
        self.open(Inside::Parens(Parens::Other), next, self.frame.context);
        next + 1
    }

    fn identifier(&mut self, at: usize) {
        if let Some(creation) = self.frame.creation.as_mut().filter(|new| new.open_angles == 0) {
            creation.supertype = Some(at);
        } else if self.kind(at + 1) == Some(Kind::Identifier)
            && matches!(self.kind(at + 2), Some(Kind::OpenParen | Kind::Less))
            && &self.text[self.tokens[at].span()] == "record"
        {
            self.frame.header = Header::Type { name: at + 1, is_enum: false };
        } else if self.frame.inside == Inside::Constants && self.frame.header == Header::Nothing {
            self.frame.header = Header::Constant { name: at };
        }
    }

    /// These words only ever open a member, so whatever was being read is over.
    fn access_modifier(&mut self, at: usize) {
        let first = self.tokens[self.frame.start].kind;
        let only_modifiers_so_far = self.frame.header == Header::Nothing && (first == Kind::At || first.is_modifier());
        self.resume_members(if only_modifiers_so_far { self.frame.start } else { at });
    }

    fn open_paren(&mut self, at: usize) {
        let previous = self.kind_before(at, 1);
        let named = previous == Some(Kind::Identifier);
        let supertype = self.frame.creation.take().and_then(|new| new.supertype);
        let declares = match self.frame.header {
            Header::Type { .. } | Header::Value { .. } => false,
            Header::Constant { name } if name + 1 == at => false,
            _ if self.frame.inside == Inside::Members => named,
            _ => named && self.kind_before(at, 2).is_some_and(Kind::ends_type),
        };
        let parens = match supertype {
            Some(supertype) if named || previous == Some(Kind::Greater) => Parens::Creation { supertype },
            _ if declares => Parens::Parameters { name: at - 1 },
            _ if matches!(previous, Some(Kind::For | Kind::Try)) => Parens::Clauses,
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
            (Parens::Creation { supertype }, Some(Kind::OpenBrace)) => {
                self.open_owner(Inside::Members, supertype, at + 1, true);
                return at + 2;
            }
            // In code, `a > b(c)` looks like a declaration until the next token.
            (Parens::Parameters { name }, next)
                if self.frame.inside == Inside::Members || matches!(next, Some(Kind::OpenBrace | Kind::Throws)) =>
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
                self.open_owner(inside, name, at, false);
            }
            Header::Constant { name } => self.open_owner(Inside::Members, name, at, false),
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
        let latest = [&self.outline.methods, &self.initialisers].map(|found| found.last());
        latest.into_iter().flatten().any(|inner| inner.tokens.start >= self.frame.start)
    }

    fn opens_initialiser(&self, at: usize) -> bool {
        let is_alone =
            at == self.frame.start || (at == self.frame.start + 1 && self.kind(at - 1) == Some(Kind::Static));
        is_alone && self.frame.inside == Inside::Members && self.frame.context.owner.is_some()
    }

    /// Ends the member being read. Inside a method it is a part of that, and no more.
    fn add_initialiser(&mut self, name: usize, open_brace: usize, end: usize) {
        let Frame { start, context: Context { owner, method }, .. } = self.frame;
        if method.is_none() && start <= name && self.initialisers.last().is_none_or(|last| last.tokens.start != start) {
            let (tokens, parameters) = (start..end, open_brace..open_brace);
            self.initialisers.push(Method {
                tokens,
                name,
                parameters,
                open_brace,
                owner,
                depth: 0,
                is_initialiser: true,
            });
        }
    }

    fn opens_compact_constructor(&self, at: usize) -> bool {
        self.frame.inside == Inside::Members
            && self.frame.context.owner.is_some_and(|owner| {
                let class = self.tokens[self.outline.owners[owner].name];
                Spelling::of(&class, self.text) == Spelling::of(&self.tokens[at - 1], self.text)
            })
    }

    fn open_owner(&mut self, inside: Inside, name: usize, open_brace: usize, anonymous: bool) {
        let Context { owner: parent, method } = self.frame.context;
        let owner = Some(self.outline.owners.len());
        self.outline.owners.push(Owner { name, open_brace, parent, method, anonymous });
        self.open(inside, open_brace, Context { owner, method });
    }

    fn open_method(&mut self, name: usize, parameters: Range<usize>, open_brace: usize) {
        let start = self.frame.start;
        self.resume_members(start);
        let Context { owner, method: around } = self.frame.context;
        let methods = &mut self.outline.methods;
        let depth = around.map_or(0, |around| methods[around].depth + 1);
        let index = methods.len();
        let tokens = start..open_brace + 1;
        methods.push(Method { tokens, name, parameters, open_brace, owner, depth, is_initialiser: false });
        self.open(Inside::Method(index), open_brace, Context { owner, method: Some(index) });
    }

    fn close_brace(&mut self, at: usize) {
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

    fn kind(&self, at: usize) -> Option<Kind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    fn kind_before(&self, at: usize, distance: usize) -> Option<Kind> {
        self.kind(at.checked_sub(distance)?)
    }
}
