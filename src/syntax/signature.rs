//! A function's types and names, in Java or C.

use super::{JavaFile, Kind, Method, Token};

/// Types are written without spaces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Empty for a constructor.
    pub result: String,
    pub name: String,
    /// Each one's type and name; C allows either to be absent.
    pub parameters: Vec<(String, String)>,
}

impl Signature {
    pub fn of_method(file: &JavaFile, method: &Method) -> Self {
        let mut result = &file.tokens()[file.after_modifiers(method)..method.name];
        if result.first().is_some_and(|token| token.kind == Kind::Less) {
            result = &result[with_depths(result).take_while(|&(_, depth)| depth > 0).count()..];
        }
        let (mut parameters, mut at) = (Vec::new(), method.parameters.start);
        while at < method.parameters.end {
            let token = file.tokens()[at];
            parameters.extend((!matches!(token.kind, Kind::At | Kind::Final)).then_some(token));
            at = if token.kind == Kind::At { file.after_annotation(at, method.parameters.end) } else { at + 1 };
        }
        Self::new(file.text(), result, file.written(method.name).to_owned(), &parameters)
    }

    pub(super) fn new<'a>(
        text: &str,
        result: impl IntoIterator<Item = &'a Token>,
        name: String,
        list: &[Token],
    ) -> Self {
        let list: Vec<(&Token, usize)> = with_depths(list).collect();
        let declarations = list.split(|&(token, depth)| token.kind == Kind::Comma && depth == 0);
        let declared = declarations.filter(|tokens| !matches!(tokens, [] | [(Token { kind: Kind::Void, .. }, _)]));
        Self {
            result: result.into_iter().map(|token| &text[token.span()]).collect(),
            name,
            parameters: declared.map(|tokens| parameter(text, tokens)).collect(),
        }
    }
}

/// The name is the last identifier outside brackets, if a type stands before it. A default value is dropped.
fn parameter(text: &str, tokens: &[(&Token, usize)]) -> (String, String) {
    let tokens = tokens.split(|(token, _)| token.kind == Kind::Assign).next().unwrap_or_default();
    let written = |at: usize| &text[tokens[at].0.span()];
    let follows_type =
        |at: usize| (0..at).any(|at| !matches!(written(at), "const" | "struct")) && written(at - 1) != "::";
    let last = tokens.iter().rposition(|&(token, depth)| token.kind == Kind::Identifier && depth == 0);
    let name = last
        .filter(|&at| follows_type(at) && tokens.get(at + 1).is_none_or(|(next, _)| next.kind == Kind::OpenBracket));
    (
        (0..tokens.len()).filter(|&at| Some(at) != name).map(written).collect(),
        name.map(written).unwrap_or_default().to_owned(),
    )
}

/// A bracket counts as inside itself.
fn with_depths(tokens: &[Token]) -> impl Iterator<Item = (&Token, usize)> {
    tokens.iter().scan(0usize, |open, token| {
        *open += usize::from(matches!(token.kind, Kind::Less | Kind::OpenParen | Kind::OpenBracket));
        let depth = *open;
        *open = open
            .saturating_sub(usize::from(matches!(token.kind, Kind::Greater | Kind::CloseParen | Kind::CloseBracket)));
        Some((token, depth))
    })
}
