//! What C++'s access control lets a shim name.

use crate::{
    ast::{
        is_accessible, is_final, is_protected, is_record,
        names::{mentioned, spelled},
        type_of,
    },
    model::Model,
};
use clang::Entity;
use std::{cmp::Reverse, collections::BTreeSet};

/// An explicit instantiation may name any type, and hands it on as the result of a friend.
const ALIASING: &str = "template <int> struct vt_key { friend auto vt_type(vt_key); };
template <int N, class T> struct vt_alias { using type = T; friend auto vt_type(vt_key<N>) { return vt_alias(); } };
";

/// The types that are not public, but part of the name of a class, as in `Cipher<Aes::Private>`.
#[derive(Default)]
pub struct Aliases(BTreeSet<(Reverse<usize>, String)>);

impl Aliases {
    pub fn add(&mut self, class: Entity<'_>) {
        let closed =
            named_by(class).into_iter().filter(|it| !is_accessible(*it) || is_protected(*it));
        // One name may hold another, so the longest goes first.
        self.0.extend(closed.map(spelled).map(|name| (Reverse(name.len()), name)));
    }

    /// The code with the aliases in place of those names, after their definitions.
    pub fn apply(&self, mut code: String) -> String {
        let mut definitions = if self.0.is_empty() { "" } else { ALIASING }.to_owned();
        for (index, (_, name)) in self.0.iter().enumerate() {
            let alias = format!("vt_closed_{index}");
            definitions += &format!(
                "template struct vt_alias<{index}, {name}>;\n\
                 using {alias} = decltype(vt_type(vt_key<{index}>()))::type;\n"
            );
            code = replace_name(&code, name, &alias);
        }
        definitions + &code
    }
}

/// Replaces whole names only. An alias takes no keyword.
fn replace_name(code: &str, name: &str, alias: &str) -> String {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut replaced, mut rest) = (String::new(), code);
    while let Some((before, after)) = rest.split_once(name) {
        let is_whole =
            !before.ends_with(|it| is_in_word(it) || it == ':') && !after.starts_with(is_in_word);
        let keywords = ["class ", "struct ", "union ", "enum "];
        let bare = keywords.iter().find_map(|it| before.strip_suffix(it)).unwrap_or(before);
        replaced.extend(if is_whole { [bare, alias] } else { [before, name] });
        rest = after;
    }
    replaced + rest
}

/// The classes and enums in the spelling of its type, and the classes that they lie in.
pub fn named_by(entity: Entity<'_>) -> Vec<Entity<'_>> {
    let tags = mentioned(type_of(entity));
    let outer = tags.iter().filter_map(Entity::get_semantic_parent).filter(|it| is_record(*it));
    let outer: Vec<_> = outer.flat_map(named_by).collect();
    [outer, tags].concat()
}

fn is_assignment(function: Entity<'_>) -> bool {
    function.get_name().is_some_and(|name| name == "operator=")
}

pub fn is_hidden_assignment(function: Entity<'_>) -> bool {
    is_assignment(function)
        && !function.is_virtual_method()
        && (is_protected(function) || named_by(function).into_iter().any(is_protected))
}

/// Why a shim could not name the function.
pub fn obstacle<'tu>(
    model: &Model<'_, 'tu>,
    class: Entity<'tu>,
    function: Entity<'tu>,
) -> Option<String> {
    let is_inherited = |tag: Entity<'tu>| {
        let owner = tag.get_semantic_parent();
        !is_final(class)
            && owner.is_some_and(|it| it == class || model.ancestors(class).contains(&it))
    };
    let is_closed =
        |tag: &Entity<'tu>| !is_accessible(*tag) || (is_protected(*tag) && !is_inherited(*tag));
    let aliased = named_by(class);
    if let Some(tag) =
        named_by(function).into_iter().find(|it| is_closed(it) && !aliased.contains(it))
    {
        return Some(format!("it is inline, and no shim may name `{}`", spelled(tag)));
    }
    let is_private = |member: &Entity<'tu>| is_assignment(*member) && !is_accessible(*member);
    (is_hidden_assignment(function) && model[class].members.iter().any(is_private))
        .then(|| "it is inline, and a private overload keeps a shim from naming it".into())
}
