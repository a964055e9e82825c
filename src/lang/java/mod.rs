//! Holds all that clonebot knows about Java, and about how Maven, Gradle and Android lay out a project.

mod access;
mod boilerplate;
mod closers;
mod declarations;
mod escapes;
mod finder;
mod generated;
mod headers;
mod identities;
mod imports;
mod lexeme;
mod lexer;
mod locals;
mod marks;
mod mirrors;
mod normalize;
mod outline;
mod primitives;
mod reach;
mod roles;
mod statements;
mod substitution;
mod test_code;

use std::borrow::Cow;
use std::ops::Range;

use bstr::{BStr, ByteSlice};
pub(super) use lexer::kind_of;

use crate::lang::{
    EditClass, Fragment, Ignored, Language, Marks, Method, MethodInFile, Obstacle, ParsedFile, PathKind, PlacedWord,
    Signature, Statement, Token, TokenKind,
};

pub(super) struct Java;

impl Language for Java {
    fn tokenize(&self, text: &str) -> Vec<Token> {
        lexer::tokenize(text)
    }

    fn parse(&self, text: String) -> ParsedFile {
        let mut file = ParsedFile::new(&Java, text);
        let outline = finder::outline(file.text(), file.tokens());
        (file.methods, file.classes) = (outline.methods, outline.classes);
        file.package = imports::package(&file);
        roles::assign(&mut file);
        headers::describe_methods(&mut file);
        identities::assign(&mut file);
        file
    }

    fn signatures(&self, text: &str) -> Vec<Signature> {
        let file = self.parse(text.to_owned());
        let methods = file.methods().iter().filter(|method| !method.is_initialiser);
        methods.map(|method| headers::signature(&file, method)).collect()
    }

    fn is_reserved(&self, word: &str) -> bool {
        lexer::is_reserved(word)
    }

    fn opens_import(&self, word: &str) -> bool {
        matches!(word, "import" | "package")
    }

    fn statements(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        statements::statements(tokens)
    }

    fn canonical_text<'a>(&self, written: &'a str) -> Cow<'a, str> {
        lexer::canonical_text(written)
    }

    /// An initialiser block gets the name that it has in a stack trace.
    fn method_name<'a>(&self, file: &'a ParsedFile, method: &Method) -> Cow<'a, str> {
        match file.tokens()[method.name].kind {
            TokenKind::Static => "<clinit>".into(),
            TokenKind::OpenBrace => "<init>".into(),
            _ => file.name(method.name),
        }
    }

    fn parameter_list(&self, file: &ParsedFile, method: &Method) -> String {
        headers::parameter_list(file, method)
    }

    fn path_kind(&self, path: &BStr) -> PathKind {
        let path = path.to_str_lossy();
        if generated::is_in_output_folder(&path) { PathKind::Generated } else { test_code::path_kind(&path) }
    }

    fn is_test(&self, file: &ParsedFile) -> bool {
        test_code::uses_test_framework(file)
    }

    fn marks(&self, file: &ParsedFile) -> Marks {
        marks::marks(file)
    }

    fn boilerplate(&self, code: Fragment) -> Option<Ignored> {
        if code.is_whole() {
            boilerplate::boilerplate(code.file, code.method)
        } else {
            boilerplate::boilerplate_block(code.file, code.tokens())
        }
    }

    fn ignore_overloads(&self, file: &ParsedFile, verdicts: &mut [Option<Ignored>]) {
        let mut families = primitives::Families::default();
        for (method, verdict) in file.methods().iter().zip(verdicts) {
            if verdict.is_none() && families.repeats_earlier(file, method) {
                *verdict = Some(Ignored::PrimitiveOverload);
            }
        }
    }

    fn primitive_types(&self, tokens: &[Token]) -> u8 {
        primitives::bits(tokens)
    }

    fn differ_only_in_primitives(&self, a: &str, b: &str) -> bool {
        primitives::without_types(a) == primitives::without_types(b)
    }

    fn are_mirrors(&self, a: &BStr, b: &BStr) -> bool {
        mirrors::are_mirrors(a, b)
    }

    fn module_of<'a>(&self, path: &'a BStr) -> &'a [u8] {
        reach::module_of(path)
    }

    fn can_call(&self, caller: MethodInFile, callee: MethodInFile) -> bool {
        reach::can_call(caller, callee)
    }

    fn obstacle(&self, original: MethodInFile, copy: MethodInFile) -> Option<Obstacle> {
        substitution::obstacle(
            (original.file, original.method),
            (copy.file, copy.method),
            original.is_in_class_of(&copy),
        )
    }

    fn only_runs_its_body(&self, method: Fragment) -> bool {
        substitution::only_runs_its_body((method.file, method.method))
    }

    fn have_same_code(&self, a: Fragment, b: Fragment) -> bool {
        substitution::have_same_code((a.file, a.method), (b.file, b.method))
    }

    fn working_statements(&self, code: Fragment) -> Vec<Statement> {
        normalize::working_statements(code)
    }

    fn normalize(&self, file: &ParsedFile, statement: &Statement) -> Statement {
        normalize::normalize(file, statement)
    }

    fn edit_class(&self, file: &ParsedFile, word: PlacedWord, is_known: bool) -> EditClass {
        normalize::edit_class(file, word, is_known)
    }

    fn literal_value(&self, written: &str) -> String {
        match written.strip_prefix('"') {
            Some(text) => text.strip_suffix('"').unwrap_or(text).to_owned(),
            None => written.trim_end_matches(['L', 'l']).replace('_', ""),
        }
    }
}
