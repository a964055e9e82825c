//! A lexed and outlined Java file, and the names of what it holds.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::escapes::Unescaped;
use super::finder::outline;
use super::lines::Lines;
use super::outline::Outline;
use super::{Kind, Method, Owner, Spelling, Token, Word, statements, tokenize};

pub struct JavaFile {
    text: String,
    tokens: Vec<Token>,
    lines: Lines,
    outline: Outline,
    /// Whether a name or a literal holds bytes that are invalid in the encoding that the file was read with.
    pub is_misdecoded: bool,
}

impl JavaFile {
    pub fn parse(text: String) -> Self {
        let tokens = tokenize(&text);
        Self { outline: outline(&text, &tokens), lines: Lines::new(&text), tokens, text, is_misdecoded: false }
    }

    pub fn has_replacement_character(&self, mut tokens: Range<usize>) -> bool {
        tokens.any(|at| self.written(at).contains(char::REPLACEMENT_CHARACTER))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// Every method with a body, nested ones and initialisers too, in the order in which they open.
    pub fn methods(&self) -> &[Method] {
        &self.outline.methods
    }

    pub fn owners(&self) -> &[Owner] {
        &self.outline.owners
    }

    pub fn kind(&self, token: usize) -> Option<Kind> {
        self.tokens.get(token).map(|token| token.kind)
    }

    pub fn kind_before(&self, token: usize, distance: usize) -> Option<Kind> {
        self.kind(token.checked_sub(distance)?)
    }

    pub fn written(&self, token: usize) -> &str {
        &self.text[self.tokens[token].span()]
    }

    pub fn spelling(&self, token: usize) -> Spelling<'_> {
        Spelling::of(&self.tokens[token], &self.text)
    }

    /// An identifier with its Unicode escapes replaced.
    pub fn name(&self, token: usize) -> Cow<'_, str> {
        Unescaped::new(self.written(token)).into_text()
    }

    /// An initialiser block goes by its name in a stack trace.
    pub fn method_name(&self, method: &Method) -> Cow<'_, str> {
        match self.tokens[method.name].kind {
            Kind::Static => "<clinit>".into(),
            Kind::OpenBrace => "<init>".into(),
            _ => self.name(method.name),
        }
    }

    /// The tokens of each statement that [`Code`] has for these tokens.
    ///
    /// [`Code`]: super::Code
    pub fn statements(&self, tokens: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let ranges = statements(&self.tokens[tokens.clone()]).into_iter();
        ranges
            .map(move |range| tokens.start + range.start..tokens.start + range.end)
            .filter(|range| range.clone().any(|at| Word::at(self, at).is_some()))
    }

    /// The tokens of some of a method's [`Self::statements`], with the `;` and the braces that close them.
    pub fn block(&self, method: &Method, statements: &[Range<usize>]) -> Option<Range<usize>> {
        let (start, end) = (statements.first()?.start, statements.last()?.end);
        let mut open_braces = self.tokens[start..end].iter().fold(0usize, |open, token| match token.kind {
            Kind::OpenBrace => open + 1,
            Kind::CloseBrace => open.saturating_sub(1),
            _ => open,
        });
        let closers = self.tokens[end..method.tokens.end].iter().take_while(|token| match token.kind {
            Kind::CloseBrace => open_braces.checked_sub(1).map(|left| open_braces = left).is_some(),
            kind => matches!(kind, Kind::Semicolon | Kind::CloseParen),
        });
        Some(start..end + closers.count())
    }

    /// The bytes of a range of tokens that is not empty.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].span().start..self.tokens[tokens.end - 1].span().end
    }

    pub fn line_count(&self) -> u32 {
        self.text.len().checked_sub(1).map_or(0, |last| self.line_at(last))
    }

    /// The bodies around `method`, innermost first. A few are enough to name it, however deep it is.
    pub fn owners_of(&self, method: &Method) -> impl Iterator<Item = &Owner> {
        let owner = |number: Option<usize>| Some(&self.owners()[number?]);
        std::iter::successors(owner(method.owner), move |inner| owner(inner.parent)).take(8)
    }

    /// Such as `Outer.Builder`; anonymous classes are passed over.
    pub fn class_name(&self, method: &Method) -> String {
        let mut names: Vec<_> =
            self.owners_of(method).filter(|owner| !owner.anonymous).map(|owner| self.name(owner.name)).collect();
        names.reverse();
        names.join(".")
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_at(offset)
    }

    /// The first and last line of a range of tokens that is not empty.
    pub fn lines(&self, tokens: &Range<usize>) -> RangeInclusive<u32> {
        let span = self.span(tokens);
        self.line_at(span.start)..=self.line_at(span.end - 1)
    }

    /// The first token of `method` that is neither a modifier nor part of an annotation.
    pub fn after_modifiers(&self, method: &Method) -> usize {
        let mut at = method.tokens.start;
        while at < method.name {
            at = match self.tokens[at].kind {
                Kind::At => self.after_annotation(at, method.name),
                kind if kind.is_modifier() => at + 1,
                _ => break,
            };
        }
        at
    }

    /// The token after the annotation whose `@` is at `at`, or `limit` if that comes first.
    pub fn after_annotation(&self, at: usize, limit: usize) -> usize {
        let mut next = at + 2;
        while next < limit && self.kind(next) == Some(Kind::Dot) {
            next += 2;
        }
        if self.kind(next) != Some(Kind::OpenParen) {
            return next.min(limit);
        }
        let mut open_parens = 0;
        let close = (next..limit).find(|&at| {
            let kind = self.tokens[at].kind;
            open_parens += i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
            open_parens == 0
        });
        close.map_or(limit, |close| close + 1)
    }

    /// For each method, a hash of its qualified class, its name and its parameter types.
    ///
    /// A local or anonymous class is qualified by the method around it, and namesakes by their order.
    pub fn identities(&self) -> Vec<u64> {
        let package = self.package_hash();
        let mut namesakes: FxHashMap<u64, u64> = FxHashMap::default();
        let mut numbered = |hash: u64| {
            let earlier = namesakes.entry(hash).or_default();
            *earlier += 1;
            xxh3_64_with_seed(&earlier.to_le_bytes(), hash)
        };
        let mut owners: Vec<u64> = Vec::with_capacity(self.owners().len());
        let mut methods: Vec<u64> = Vec::with_capacity(self.methods().len());
        for method in self.methods() {
            let opened = self.owners()[owners.len()..].iter();
            for owner in opened.take_while(|owner| owner.open_brace < method.open_brace) {
                let around = owner.method.filter(|&around| self.methods()[around].owner == owner.parent);
                let scope = around.map(|around| methods[around]).or(owner.parent.map(|parent| owners[parent]));
                owners.push(numbered(self.hash_names([owner.name], scope.unwrap_or(package))));
            }
            let scope = method.owner.map_or(package, |owner| owners[owner]);
            let signature = std::iter::once(method.name).chain(self.parameter_types(method));
            methods.push(numbered(self.hash_names(signature, scope)));
        }
        methods
    }

    /// The tokens of the parameter list, less names, annotations and `final`.
    pub fn parameter_types(&self, method: &Method) -> Vec<usize> {
        let Range { start: mut at, end } = method.parameters;
        let mut types = Vec::new();
        let mut open_angles = 0;
        while at < end {
            let kind = self.tokens[at].kind;
            if kind == Kind::At {
                at = self.after_annotation(at, end);
                continue;
            }
            open_angles += i32::from(kind == Kind::Less) - i32::from(kind == Kind::Greater);
            let is_name = kind == Kind::Identifier
                && open_angles == 0
                && (at + 1 == end || self.kind(at + 1) == Some(Kind::Comma));
            if !is_name && kind != Kind::Final {
                types.push(at);
            }
            at += 1;
        }
        types
    }

    /// A hash of the first class's qualified name.
    pub fn identity(&self) -> u64 {
        self.hash_names(self.owners().first().map(|owner| owner.name), self.package_hash())
    }

    fn package_hash(&self) -> u64 {
        let kinds = self.tokens.iter().map(|token| token.kind);
        let first_clause = kinds.take_while(|&kind| !matches!(kind, Kind::Semicolon | Kind::OpenBrace));
        let length = if self.kind(0) == Some(Kind::Package) { first_clause.count() } else { 0 };
        self.hash_names(0..length, 0)
    }

    fn hash_names(&self, tokens: impl IntoIterator<Item = usize>, scope: u64) -> u64 {
        tokens.into_iter().fold(scope, |hash, token| xxh3_64_with_seed(self.name(token).as_bytes(), hash))
    }
}
