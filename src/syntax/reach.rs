//! Whether one method can call another, going by modifiers, packages and source sets.

use bstr::{BStr, ByteSlice};

use super::{Access, JavaFile, Method, Visibility};

/// Errs towards no, since nothing here knows which modules depend on which, or who has an instance of what.
pub fn can_call(caller: (&BStr, &JavaFile, &Method), callee: (&BStr, &JavaFile, &Method)) -> bool {
    let ((path, file, method), (its_path, its_file, its_method)) = (caller, callee);
    let outermost_class = |file: &JavaFile, method| file.owners_of(method).last().map(|class| class.open_brace);
    let (package, its_package) = (file.package(), its_file.package());
    let is_on_class_path = path == its_path || {
        let (root, its_root) = (source_root(path, &package), source_root(its_path, &its_package));
        // Every other source set of a module is compiled against its main one.
        root == its_root || (its_root.ends_with(b"src/main/java/") && module_of(path) == module_of(its_path))
    };
    let access = Access::of(its_file, its_method);
    let is_visible = match access.visibility {
        // No other package can name a class of the unnamed one.
        Visibility::Public => package == its_package || !its_package.is_empty(),
        Visibility::Package => package == its_package,
        Visibility::Private => {
            path == its_path && outermost_class(file, method) == outermost_class(its_file, its_method)
        }
        Visibility::None => false,
    };
    let is_in_its_class = path == its_path && method.owner == its_method.owner;
    let has_receiver = match access.is_static {
        true => is_in_its_class || its_method.owner.is_some(),
        false => is_in_its_class && !Access::of(file, method).is_static,
    };
    is_on_class_path && is_visible && has_receiver
}

/// Maven and Gradle keep a module's code in its `src`.
pub fn module_of(path: &BStr) -> &[u8] {
    path.find("/src/").filter(|_| !path.starts_with(b"src/")).map_or(&[], |end| &path[..end])
}

/// The folder that is compiled as one, with its closing slash.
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
