//! Decides whether one method can call another, going by modifiers, packages and source sets.

use bstr::{BStr, ByteSlice};

use crate::lang::{MethodInFile, ParsedFile, Visibility};

/// Returns false when in doubt, since nothing here knows which modules depend on which, or which objects a caller has.
pub(super) fn can_call(caller: MethodInFile, callee: MethodInFile) -> bool {
    let MethodInFile { path, file, method } = caller;
    let MethodInFile { path: callee_path, file: callee_file, method: callee_method } = callee;
    let outermost_class = |file: &ParsedFile, method| file.classes_around(method).last().map(|class| class.open_brace);
    let (package, callee_package) = (file.package(), callee_file.package());
    let is_on_class_path = path == callee_path || {
        let (root, callee_root) = (source_root(path, package), source_root(callee_path, callee_package));
        // Every other source set of a module is compiled against its main one.
        root == callee_root || (callee_root.ends_with(b"src/main/java/") && module_of(path) == module_of(callee_path))
    };
    let access = callee_method.declaration.access;
    let is_visible = match access.visibility {
        // No other package can name a class of the unnamed one.
        Visibility::Public => package == callee_package || !callee_package.is_empty(),
        Visibility::Package => package == callee_package,
        Visibility::Private => {
            path == callee_path && outermost_class(file, method) == outermost_class(callee_file, callee_method)
        }
        Visibility::None => false,
    };
    let is_in_same_class = caller.is_in_class_of(&callee);
    let has_receiver = if access.is_static {
        is_in_same_class || callee_method.class.is_some()
    } else {
        is_in_same_class && !method.declaration.access.is_static
    };
    is_on_class_path && is_visible && has_receiver
}

/// Returns the folder above the first `src`, because Maven and Gradle keep a module's code there.
pub fn module_of(path: &BStr) -> &[u8] {
    match path.find("/src/") {
        Some(end) if !path.starts_with(b"src/") => &path[..end],
        _ => &[],
    }
}

/// Returns the root of the source tree that is compiled together with `path`, with its closing slash.
fn source_root<'a>(path: &'a BStr, package: &str) -> &'a [u8] {
    let folder = &path.as_bytes()[..path.rfind_byte(b'/').map_or(0, |slash| slash + 1)];
    let package_folders = format!("{}/", package.replace('.', "/"));
    if package.is_empty() {
        return folder;
    }
    // The folders need not follow the package, and then the usual layouts tell where the root is.
    let up_to = |name: &str| folder.rfind(name).map(|start| &folder[..start + name.len()]);
    folder
        .strip_suffix(package_folders.as_bytes())
        .or_else(|| up_to("/java/"))
        .or_else(|| up_to("src/"))
        .unwrap_or(folder)
}
