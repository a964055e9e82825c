//! Defines what clonebot needs to know about a programming language.

use std::borrow::Cow;
use std::ops::Range;

use bstr::BStr;

use super::{Fragment, Ignored, Marks, Method, ParsedFile, PlacedWord, Signature, Statement, Token, TokenKind};

/// A language must implement the first five methods. The defaults of the others are cautious: they leave nothing out,
/// and never advise a call.
pub trait Language: Sync {
    /// Returns the tokens of `text`, which must be shorter than 4 GiB. It never fails, since broken source is ordinary
    /// input.
    fn tokenize(&self, text: &str) -> Vec<Token>;

    /// Finds the classes and methods, and gives each token its role. It never fails either.
    ///
    /// A language that is scanned must also fill in each method's [`Declaration`](super::Declaration), and the file's
    /// package and identity. Findings' ids and the search for a method's former self depend on the identities.
    fn parse(&self, text: String) -> ParsedFile;

    fn signatures(&self, text: &str) -> Vec<Signature>;

    fn is_reserved(&self, word: &str) -> bool;

    /// Returns true if a statement that begins with this word only imports names.
    fn opens_import(&self, word: &str) -> bool;

    /// By default an import ends at a semicolon. A language without semicolons needs its own version.
    fn tokens_without_imports(&self, text: &str) -> Vec<Token> {
        let opens_import = |token: &Token| {
            matches!(token.kind, TokenKind::Import | TokenKind::Package | TokenKind::Identifier)
                && self.opens_import(&self.canonical_text(&text[token.span()]))
        };
        let mut tokens = self.tokenize(text);
        let mut is_in_import = false;
        tokens.retain(|token| {
            // A brace ends an import whose semicolon is missing.
            let is_dropped = token.kind != TokenKind::OpenBrace && (is_in_import || opens_import(token));
            is_in_import = is_dropped && token.kind != TokenKind::Semicolon;
            !is_dropped
        });
        tokens
    }

    /// Cuts a run of tokens into flat statements, as ranges of that run.
    fn statements(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        std::iter::once(0..tokens.len()).collect()
    }

    /// Returns a token's text as the compiler reads it, for example with escapes replaced.
    fn canonical_text<'a>(&self, written: &'a str) -> Cow<'a, str> {
        written.into()
    }

    /// Returns the name by which findings call a method.
    fn method_name<'a>(&self, file: &'a ParsedFile, method: &Method) -> Cow<'a, str> {
        file.name(method.name)
    }

    /// Returns the parameters' types as a reader would write them, to tell overloads apart.
    fn parameter_list(&self, _file: &ParsedFile, _method: &Method) -> String {
        String::new()
    }

    // These methods decide what is left out.

    fn path_kind(&self, _path: &BStr) -> PathKind {
        PathKind::Product
    }

    /// Returns true if the content shows that a file at a [`PathKind::MaybeTest`] path is a test.
    fn is_test(&self, _file: &ParsedFile) -> bool {
        false
    }

    /// Finds the code that comments and annotations call suppressed, deprecated or generated.
    fn marks(&self, _file: &ParsedFile) -> Marks {
        Marks::default()
    }

    /// Returns a reason to ignore the code if convention dictates its shape, so that all code of its kind looks alike.
    fn boilerplate(&self, _code: Fragment) -> Option<Ignored> {
        None
    }

    /// Ignores each method that has no verdict yet, and that repeats an earlier one for another primitive type.
    fn ignore_overloads(&self, _file: &ParsedFile, _verdicts: &mut [Option<Ignored>]) {}

    /// Returns a bit for each primitive type among the tokens.
    fn primitive_types(&self, _tokens: &[Token]) -> u8 {
        0
    }

    /// Returns true if two names differ only in the primitive types that they mention, as `readInt` and `readLong` do.
    fn differ_only_in_primitives(&self, _a: &str, _b: &str) -> bool {
        false
    }

    /// Returns true if two paths that hold the same qualified class are its variants for different builds.
    fn are_mirrors(&self, _a: &BStr, _b: &BStr) -> bool {
        false
    }

    // These methods decide what a finding advises.

    /// Returns the folder of the module that holds `path`, which is empty for the root.
    fn module_of<'a>(&self, _path: &'a BStr) -> &'a [u8] {
        &[]
    }

    /// Returns true if a call would certainly compile.
    fn can_call(&self, _caller: MethodInFile, _callee: MethodInFile) -> bool {
        false
    }

    /// Returns a reason why the methods may behave differently, or `None` if they certainly do the same.
    fn obstacle(&self, _original: MethodInFile, _copy: MethodInFile) -> Option<Obstacle> {
        Some(Obstacle::Code)
    }

    /// Returns true if a call of the method does nothing but run its body. A method that takes a lock does more.
    fn only_runs_its_body(&self, _method: Fragment) -> bool {
        false
    }

    // These methods decide whether an edit matters.

    /// Returns true if two methods differ only in the names of their own variables.
    fn have_same_code(&self, _a: Fragment, _b: Fragment) -> bool {
        false
    }

    /// Returns the statements without what cannot change a result, such as annotations and logging.
    fn working_statements(&self, code: Fragment) -> Vec<Statement> {
        code.statements()
    }

    /// Returns a statement without the words that only restate something, such as casts.
    fn normalize(&self, _file: &ParsedFile, statement: &Statement) -> Statement {
        statement.clone()
    }

    /// Returns the part that a word plays in an edit. `is_known` tells whether the method had this word before the
    /// edit.
    fn edit_class(&self, _file: &ParsedFile, _word: PlacedWord, _is_known: bool) -> EditClass {
        EditClass::Other
    }

    /// Returns a literal's value, without notation such as quotes and digit separators.
    fn literal_value(&self, written: &str) -> String {
        written.to_owned()
    }
}

/// This is what a file's path says about its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathKind {
    Product,
    /// A name on the path suggests a test, but product code may have that name too.
    MaybeTest,
    Test,
    Generated,
}

/// This pairs a method with its path, which tells its module and its source set.
#[derive(Clone, Copy)]
pub struct MethodInFile<'a> {
    pub path: &'a BStr,
    pub file: &'a ParsedFile,
    pub method: &'a Method,
}

impl MethodInFile<'_> {
    pub fn is_in_class_of(&self, other: &Self) -> bool {
        self.path == other.path && self.method.class == other.method.class
    }
}

/// An obstacle is a reason why two methods may behave differently.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// They differ in more than the names of their own variables.
    Code,
    Exceptions,
    /// One takes a lock, or has an annotation that may have an effect.
    Modifiers,
    /// In the two classes, this name may stand for two things.
    Name(String),
    Overridable,
    /// Some characters were lost in decoding, so strings that look the same may differ.
    Encoding,
}

/// This is the part that a word plays in an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditClass {
    /// The word is `if`, `try` or the like.
    Control,
    /// The word is `return`, `throw` or the like.
    Jump,
    /// The word is a comparison or a logical operator.
    Test,
    Arithmetic,
    Literal,
    Call,
    /// The word is a call that compares values, which must not be taken for another way to write `==`.
    Equals,
    Type,
    Constant,
    /// The word is a variable that the method used before the edit.
    Variable,
    /// The word is a variable that the edit declares, or whose declaration it removes.
    Declaration,
    Other,
}
