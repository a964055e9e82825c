//! Lists every method in some files, with the reason why any is not checked.

use anyhow::Result;
use bstr::{BStr, ByteSlice};
use rayon::prelude::*;

use super::Workspace;
use crate::config::Scope;
use crate::finding::{Exclusion, ListedMethod, Listing};
use crate::lang::{ParsedFile, language_of};
use crate::site::MethodName;
use crate::source::{RepositoryId, SourceFile};

pub fn list_methods(workspace: &Workspace) -> Result<Listing> {
    let (scope, files) = (Scope::new(&workspace.config), workspace.parse_cache());
    let all_files = workspace.list(&workspace.current()?)?;
    let sources: Vec<SourceFile> = all_files
        .iter()
        .filter(|file| language_of(file.path.as_bstr()).is_some())
        .filter_map(|file| Some(SourceFile::scanned(file.path.as_bstr(), file.new?)))
        .collect();
    files.expect(RepositoryId::SCANNED, &mut sources.iter().map(|file| file.content))?;
    let read = sources.par_iter().map(|file| {
        Ok(files
            .parse_once(file)?
            .map(|parsed| (methods_of(file.path.as_bstr(), &parsed, &scope), parsed.is_misdecoded)))
    });

    let marked = workspace.marked_files()?;
    let mut listing = Listing::default();
    for (SourceFile { path, .. }, read) in sources.iter().zip(read.collect::<Result<Vec<_>>>()?) {
        let (mut methods, is_misdecoded) = match read {
            Ok(read) => read,
            Err(skip) => {
                listing.skipped.push((path.clone(), skip));
                continue;
            }
        };
        match scope.left_out(path.as_bstr()).or_else(|| marked(path.as_bstr())) {
            Some(reason) => methods.iter_mut().for_each(|method| method.exclusion = Some(Exclusion::File(reason))),
            None if is_misdecoded => listing.misdecoded.push(path.clone()),
            None => {}
        }
        listing.methods.extend(methods);
    }
    listing.skipped.extend(workspace.linked_folders(&all_files, &scope));
    listing.skipped.extend(workspace.submodules(&scope));
    mark_mirrors(&mut listing.methods);
    Ok(listing)
}

fn methods_of(path: &BStr, file: &ParsedFile, scope: &Scope) -> Vec<ListedMethod> {
    let methods = file.methods().iter().zip(scope.methods.survey(path, file).verdicts);
    let listed = methods.filter(|(method, _)| !method.is_initialiser).map(|(method, ignored)| ListedMethod {
        path: path.to_owned(),
        name: MethodName::of(file, method),
        lines: file.lines(&method.tokens),
        exclusion: ignored.map(Exclusion::Method),
    });
    listed.collect()
}

/// The variant with the shortest path counts as the main one.
fn mark_mirrors(methods: &mut [ListedMethod]) {
    let mut checked: Vec<&mut ListedMethod> = methods.iter_mut().filter(|method| method.exclusion.is_none()).collect();
    checked.sort_by_key(|method| (method.name.identity, method.path.len()));
    for variants in checked.chunk_by_mut(|a, b| a.name.identity == b.name.identity) {
        let [main, others @ ..] = variants else { continue };
        let Some(language) = language_of(main.path.as_bstr()) else { continue };
        for other in others {
            if language.are_mirrors(other.path.as_bstr(), main.path.as_bstr()) {
                other.exclusion = Some(Exclusion::MirrorOf(main.path.clone()));
            }
        }
    }
}
