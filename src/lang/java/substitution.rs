//! Decides whether calling one method would certainly do what another's body does.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::headers::{after_annotation, parameter_tokens};
use super::imports::imports;
use super::locals::declarations;
use crate::lang::{Method, Obstacle, ParsedFile, Spelling, TokenKind, Visibility};

/// These annotations change nothing at run time. Any other may, as `@Transactional` does.
const INERT_ANNOTATIONS: &str = "Override SuppressWarnings SuppressLint SafeVarargs Deprecated Nullable CheckForNull \
                                 CheckReturnValue CanIgnoreReturnValue VisibleForTesting Contract Pure";
/// A nullness annotation may add a check, which is harmless if both methods have it.
const NULL_CHECKS: &str = "NonNull NotNull Nonnull";
const JAVA_LANG: &str = "Object String StringBuilder StringBuffer CharSequence Math StrictMath System Thread Runnable \
                         Class Enum Iterable Comparable Number Void Boolean Byte Character Short Integer Long Float \
                         Double Throwable Error AssertionError Exception RuntimeException IllegalArgumentException \
                         IllegalStateException NullPointerException UnsupportedOperationException \
                         IndexOutOfBoundsException NumberFormatException InterruptedException ArithmeticException";

type Declared<'a> = (&'a ParsedFile, &'a Method);

/// Returns `None` only if `original` certainly does the same as `copy`.
pub fn obstacle(original: Declared, copy: Declared, in_one_class: bool) -> Option<Obstacle> {
    let (original, copy) = (Side::new(original), Side::new(copy));
    if original.code() != copy.code() {
        return Some(Obstacle::Code);
    }
    if copy.file.has_replacement_character(copy.method.tokens.clone()) {
        return Some(Obstacle::Encoding);
    }
    if !original.exceptions().eq(copy.exceptions()) {
        return Some(Obstacle::Exceptions);
    }
    if !in_one_class && let Some(name) = ambiguous_name(&original, &copy) {
        return Some(Obstacle::Name(name));
    }
    let effects = original.effects();
    if effects != copy.effects() {
        return Some(Obstacle::Modifiers);
    }
    // Two locks are the same only on one object or class.
    let has_one_lock =
        in_one_class && original.method.declaration.access.is_static == copy.method.declaration.access.is_static;
    let is_shared = |effect: &&str| is_in(NULL_CHECKS, effect) || (*effect == "synchronized" && has_one_lock);
    if !effects.iter().all(is_shared) {
        return Some(Obstacle::Modifiers);
    }
    is_overridable(original.file, original.method).then_some(Obstacle::Overridable)
}

/// Returns true if the bodies and types of two methods differ only in the names of their own variables.
pub fn have_same_code(a: Declared, b: Declared) -> bool {
    Side::new(a).code() == Side::new(b).code()
}

pub fn only_runs_its_body(method: Declared) -> bool {
    Side::new(method).effects().is_empty()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn is_overridable(file: &ParsedFile, method: &Method) -> bool {
    let access = method.declaration.access;
    let is_final =
        (method.tokens.start..method.declaration.after_modifiers).any(|at| file.kind(at) == Some(TokenKind::Final));
    let is_in_final_class = file.classes_around(method).next().is_some_and(|class| {
        let mut before = (0..class.name).rev().take_while(|&at| {
            matches!(file.kind(at), Some(TokenKind::Class | TokenKind::Identifier))
                || file.tokens()[at].kind.is_modifier()
        });
        before.any(|at| matches!(file.written(at), "final" | "record"))
    });
    access.visibility > Visibility::Private && !access.is_static && !is_final && !is_in_final_class
}

#[derive(PartialEq)]
enum CodePart<'a> {
    /// This is one of the method's own variables, which are numbered in the order of their declarations.
    Local(usize),
    Token(Spelling<'a>),
}

/// A side is one of the two methods being compared, with its local names resolved.
struct Side<'a> {
    file: &'a ParsedFile,
    method: &'a Method,
    declarations: FxHashMap<usize, usize>,
}

impl<'a> Side<'a> {
    fn new((file, method): Declared<'a>) -> Self {
        Self { file, method, declarations: declarations(file, method) }
    }

    /// Returns the tokens of the result type, the parameters and the body, without the annotations of parameters.
    fn tokens(&self) -> Vec<usize> {
        let Self { file, method, .. } = *self;
        let mut tokens: Vec<usize> = (method.declaration.after_modifiers..method.name).collect();
        tokens.extend(parameter_tokens(file, method));
        tokens.extend(method.open_brace..method.tokens.end);
        tokens.retain(|&at| file.kind(at) != Some(TokenKind::Final));
        tokens
    }

    fn code(&self) -> Vec<CodePart<'a>> {
        let mut numbers = FxHashMap::default();
        let tokens = self.tokens();
        let mut code = Vec::with_capacity(tokens.len());
        for at in tokens {
            if let Some(declaration) = self.declarations.get(&at) {
                let next = numbers.len();
                code.push(CodePart::Local(*numbers.entry(declaration).or_insert(next)));
            } else {
                code.push(CodePart::Token(self.file.spelling(at)));
            }
        }
        code
    }

    fn throws_clause(&self) -> Range<usize> {
        self.method.parameters.end..self.method.open_brace
    }

    fn exceptions(&self) -> impl Iterator<Item = Spelling<'a>> {
        self.throws_clause().map(|at| self.file.spelling(at))
    }

    /// Returns the modifiers and annotations of the method and its parameters that may change what a call does.
    fn effects(&self) -> Vec<&'a str> {
        let Self { file, method, .. } = *self;
        let mut effects = Vec::new();
        for at in method.tokens.start..method.open_brace {
            match file.tokens()[at].kind {
                TokenKind::Synchronized => effects.push("synchronized"),
                TokenKind::At => {
                    let end = after_annotation(file, at, method.open_brace);
                    let name_end = (at..end).find(|&at| file.kind(at) == Some(TokenKind::OpenParen)).unwrap_or(end);
                    let name = file.written(name_end - 1);
                    if !is_in(INERT_ANNOTATIONS, name) {
                        effects.push(name);
                    }
                }
                _ => {}
            }
        }
        effects
    }
}

/// Returns the first name from outside the methods that may not mean the same in both places.
fn ambiguous_name(original: &Side, copy: &Side) -> Option<String> {
    let (in_original, in_copy) = (Namespace::new(original), Namespace::new(copy));
    let file = original.file;
    let mut seen = FxHashSet::default();
    for at in original.tokens().into_iter().chain(original.throws_clause()) {
        let is_qualified = matches!(file.kind_before(at, 1), Some(TokenKind::Dot | TokenKind::ColonColon));
        let name = file.written(at);
        match file.tokens()[at].kind {
            TokenKind::This => return Some(name.to_owned()),
            TokenKind::Super if matches!(file.kind(at + 1), Some(TokenKind::Dot | TokenKind::ColonColon)) => {
                return Some(name.to_owned());
            }
            TokenKind::Identifier if !is_qualified && !original.declarations.contains_key(&at) && seen.insert(name) => {
                let meaning = in_original.meaning(name);
                if meaning.is_none() || meaning != in_copy.meaning(name) {
                    return Some(name.to_owned());
                }
            }
            _ => {}
        }
    }
    None
}

/// This is what a simple name stands for.
#[derive(PartialEq)]
enum Meaning<'a> {
    Qualified(String),
    /// The language gives it its meaning, as with `String` or `var`.
    BuiltIn,
    /// The name is a type in the file's package, or in one of the packages that the file imports on demand.
    Searched {
        package: &'a str,
        on_demand: &'a [String],
    },
}

/// A namespace holds the names that a method can see, as far as its file tells.
struct Namespace<'a> {
    package: String,
    imports: Vec<String>,
    on_demand: Vec<String>,
    top_level_types: FxHashSet<&'a str>,
    /// These are the fields, methods, nested types and type parameters that the file declares.
    members: FxHashSet<&'a str>,
    may_inherit_types: bool,
}

impl<'a> Namespace<'a> {
    fn new(&Side { file, method, .. }: &Side<'a>) -> Self {
        let (mut on_demand, imports): (Vec<_>, Vec<_>) = imports(file).partition(|name| name.ends_with('*'));
        on_demand.sort();
        let (top_level, nested): (Vec<_>, Vec<_>) =
            file.classes().iter().filter(|class| !class.anonymous).partition(|class| class.parent.is_none());
        let top_level_types: FxHashSet<&str> = top_level.iter().map(|class| file.written(class.name)).collect();
        let declared =
            (0..file.tokens().len()).filter(|&at| file.kind(at) == Some(TokenKind::Identifier) && file.declares(at));
        let mut members: FxHashSet<&str> = declared.map(|at| file.written(at)).collect();
        members.retain(|name| !top_level_types.contains(name));
        members.extend(nested.iter().map(|class| file.written(class.name)));

        let mut may_inherit_types = false;
        for class in file.classes_around(method) {
            let type_parameters =
                (class.name + 1..class.open_brace).take_while(|&at| file.kind(at) != Some(TokenKind::Greater));
            if file.kind(class.name + 1) == Some(TokenKind::Less) {
                members.extend(type_parameters.map(|at| file.written(at)));
            }
            let is_supertype = |at: usize| matches!(file.kind(at), Some(TokenKind::Extends | TokenKind::Implements));
            may_inherit_types |= class.anonymous || (class.name..class.open_brace).any(is_supertype);
        }
        Self { package: file.package().to_owned(), imports, on_demand, top_level_types, members, may_inherit_types }
    }

    /// Returns `None` for a member of the class, and where the file does not tell.
    fn meaning(&self, name: &str) -> Option<Meaning<'_>> {
        if self.members.contains(name) {
            return None;
        }
        if let Some(import) = self.imports.iter().find(|import| import.rsplit('.').next() == Some(name)) {
            return Some(Meaning::Qualified(import.clone()));
        }
        let is_from_java_lang = is_in(JAVA_LANG, name) && !self.top_level_types.contains(name);
        if is_from_java_lang || matches!(name, "var" | "yield" | "java") {
            return Some(Meaning::BuiltIn);
        }
        let looks_like_a_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        let is_type = self.top_level_types.contains(name) || (looks_like_a_type && !self.may_inherit_types);
        is_type.then_some(Meaning::Searched { package: &self.package, on_demand: &self.on_demand })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lang::JAVA;

    /// Compares the last method of one file with that of the other, or the two last methods of one file.
    fn between(original: &str, copy: &str) -> Option<Obstacle> {
        let [original, copy] = [original, copy].map(|text| JAVA.parse(text.to_owned()));
        match (original.methods(), copy.methods()) {
            ([.., first, second], []) => obstacle((&original, first), (&original, second), true),
            ([.., first], [.., second]) => obstacle((&original, first), (&copy, second), false),
            _ => unreachable!(),
        }
    }

    fn in_one_class(first: &str, second: &str) -> Option<Obstacle> {
        between(&format!("final class A {{ int days; {first} {second} }}"), "")
    }

    fn name(name: &str) -> Option<Obstacle> {
        Some(Obstacle::Name(name.to_owned()))
    }

    #[test]
    fn renamed_locals_are_no_obstacle() {
        let original =
            "<T> int f(List<T> xs) { int n = days; for (T x : xs) { n++; } xs.forEach((a, b) -> g(a, b)); return n; }";
        let copy = "@Override <U> int h(final List<U> ys) { int m = days; for (U y : ys) { m++; } ys.forEach((c, d) -> g(c, d)); return m; }";
        assert_eq!(in_one_class(original, copy), None);
    }

    #[test]
    fn a_field_is_not_a_local_of_the_same_name() {
        for (original, copy) in [
            ("void f(int days) { this.days = days; }", "void g(int days) { days = this.days; }"),
            ("int f(int days) { return days; }", "int g(int other) { return days; }"),
            ("int f() { for (int i : all) { g(i); } return i; }", "int g() { for (int j : all) { g(j); } return j; }"),
            ("void f() { run(x -> x, x); }", "void g() { run(y -> y, y); }"),
        ] {
            assert_eq!(in_one_class(original, copy), Some(Obstacle::Code), "{copy}");
        }
    }

    #[test]
    fn locks_annotations_exceptions_and_overriding_are_obstacles() {
        let body = "() { return days; }";
        let with =
            |first: &str, second: &str| in_one_class(&format!("{first} int f{body}"), &format!("{second} int g{body}"));
        assert_eq!(with("", "synchronized"), Some(Obstacle::Modifiers));
        assert_eq!(with("synchronized", "synchronized"), None);
        assert_eq!(with("static synchronized", "synchronized"), Some(Obstacle::Modifiers));
        assert_eq!(with("@Cacheable", "@Cacheable"), Some(Obstacle::Modifiers));
        assert_eq!(in_one_class("void f() throws E { g(); }", "void h() { g(); }"), Some(Obstacle::Exceptions));
        assert_eq!(between(&format!("class A {{ int f{body} int g{body} }}"), ""), Some(Obstacle::Overridable));
    }

    #[test]
    fn a_name_must_mean_the_same_in_both_files() {
        let file = |header: &str, members: &str| {
            format!("{header} {{ {members} static Object f() {{ return new Date(); }} }}")
        };
        let util = file("package p; import java.util.Date; class A", "");
        assert_eq!(between(&util, &file("package q; import java.util.Date; class B", "")), None);
        assert_eq!(between(&util, &file("package p; import java.sql.Date; class B", "")), name("Date"));
        assert_eq!(between(&util, &file("package p; import java.util.Date; class B", "class Date {}")), name("Date"));
        let own = file("package p; class A", "");
        assert_eq!(between(&own, &file("package p; class B", "")), None);
        for other in [
            "package q; class B",
            "package p; import java.sql.*; class B",
            "package p; class B extends C",
            "package p; class B<Date>",
        ] {
            assert_eq!(between(&own, &file(other, "")), name("Date"), "{other}");
        }
        let with_constant = "class A { static int f() { return LIMIT; } }";
        assert_eq!(between(with_constant, with_constant), name("LIMIT"));
    }
}
