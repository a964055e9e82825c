//! Gives each method a hash of its qualified name. Findings' ids are made from these, so they must never change.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::headers::parameter_types;
use crate::lang::{ParsedFile, Token, TokenKind};

/// Sets the identities of the file and its methods. A local or anonymous class is qualified by the method around it,
/// and declarations with the same name are numbered in order.
pub(super) fn assign(file: &mut ParsedFile) {
    let package = package_hash(file);
    file.identity = hash_names(file, file.classes.first().map(|class| class.name), package);

    let mut namesakes: FxHashMap<u64, u64> = FxHashMap::default();
    let mut numbered = |hash: u64| {
        let count = namesakes.entry(hash).or_default();
        *count += 1;
        xxh3_64_with_seed(&count.to_le_bytes(), hash)
    };
    let mut classes: Vec<u64> = Vec::with_capacity(file.classes.len());
    for number in 0..file.methods.len() {
        let method = &file.methods[number];
        while let Some(class) = file.classes.get(classes.len()).filter(|class| class.open_brace < method.open_brace) {
            let scope = match (class.method.map(|around| &file.methods[around]), class.parent) {
                (Some(around), parent) if around.class == parent => around.declaration.identity,
                (_, Some(parent)) => classes[parent],
                (_, None) => package,
            };
            classes.push(numbered(hash_names(file, [class.name], scope)));
        }
        let scope = method.class.map_or(package, |class| classes[class]);
        let signature = std::iter::once(method.name).chain(parameter_types(file, method));
        file.methods[number].declaration.identity = numbered(hash_names(file, signature, scope));
    }
}

fn package_hash(file: &ParsedFile) -> u64 {
    if file.kind(0) != Some(TokenKind::Package) {
        return 0;
    }
    let is_in_clause = |token: &&Token| !matches!(token.kind, TokenKind::Semicolon | TokenKind::OpenBrace);
    hash_names(file, 0..file.tokens().iter().take_while(is_in_clause).count(), 0)
}

fn hash_names(file: &ParsedFile, tokens: impl IntoIterator<Item = usize>, scope: u64) -> u64 {
    tokens.into_iter().fold(scope, |hash, token| xxh3_64_with_seed(file.name(token).as_bytes(), hash))
}
