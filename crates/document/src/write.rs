//! What the families' writers share.

use hexcavate_core::{Error, ErrorKind, Picture, Result, Rewrite};
use hexcavate_scene::{Choice, Control, Model};
use hexcavate_vfs::{File, stem};

use crate::keys::{RESIZE, TEXTURE};
use crate::{Context, FileNames, Handler, Incoming, Purpose, Rewritten, View};

const NAMES_LISTED: usize = 40;

impl From<Rewrite> for Rewritten {
    fn from(Rewrite { bytes, warnings, .. }: Rewrite) -> Self {
        Self { bytes, warnings, ..Self::default() }
    }
}

pub fn picture(incoming: &Incoming, longest_side: u32) -> Result<Picture> {
    let read = incoming.contents.read_all();
    read.and_then(|it| Picture::from_png(&it, longest_side))
        .map_err(|it| it.in_file(&incoming.name))
}

/// Its name, less any folders and its suffix.
pub fn stem_of(incoming: &Incoming) -> &str {
    stem(incoming.name.rsplit(['/', '\\']).next().unwrap_or_default())
}

pub fn wanted(cx: &Context) -> Option<&str> {
    TEXTURE.text(&cx.options).filter(|name| !name.is_empty())
}

/// The place among `names` that the `texture` option gives, by index or by name. Failing that, it
/// is of the one that `incoming` is named after, or of the only one. `distinct` are the places of
/// those that an export gives a file.
pub fn choose(
    what: &str,
    names: &[&str],
    distinct: &[usize],
    incoming: &Incoming,
    cx: &Context,
) -> Result<usize> {
    let named = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    let (found, cause) = if let Some(wanted) = wanted(cx) {
        let by_index = wanted.parse().ok().filter(|&index: &usize| index < names.len());
        (by_index.or_else(|| named(wanted)), format!("it has no {what} \"{wanted}\""))
    } else {
        let (stem, mut exported) = (stem_of(incoming), FileNames::default());
        let is_exported = |&at: &usize| exported.take(names[at]).eq_ignore_ascii_case(stem);
        let only = distinct.first().copied().filter(|_| distinct.len() == 1);
        let found = distinct.iter().copied().find(is_exported).or_else(|| named(stem)).or(only);
        (found, format!("no {what} is called \"{stem}\", so name the one to replace"))
    };
    found.ok_or_else(|| {
        let listed: Vec<_> = distinct.iter().take(NAMES_LISTED).map(|&at| names[at]).collect();
        let cause = match distinct.len() - listed.len() {
            _ if listed.is_empty() => format!("it has no {what} that can be replaced"),
            0 => format!("{cause}; it has {}", listed.join(", ")),
            more => format!("{cause}; it has {} and {more} more", listed.join(", ")),
        };
        Error::new(ErrorKind::NotFound, cause)
    })
}

/// The model that `handler` shows for `file`. Its textures have the indices that the page and an
/// export give them, and say which files hold them.
pub async fn shown_model(handler: &dyn Handler, file: &File, cx: &Context) -> Result<Model> {
    let cx = Context { purpose: Purpose::Info, ..cx.clone() };
    match handler.open(file, &cx).await?.view {
        View::Scene(mut scene) if !scene.models.is_empty() => Ok(scene.models.swap_remove(0)),
        _ => Err(Error::new(ErrorKind::Unsupported, "it has no model to put a picture on")),
    }
}

/// As in `Replaced koi_body with 64×64 CMPR, 4 levels.`
pub fn summary(is_changed: bool, part: &str, description: &str) -> String {
    match is_changed {
        true => format!("Replaced {part} with {description}."),
        false => format!("Changed nothing, since {part} shows this picture already."),
    }
}

/// Whether it is a file of this kind, by its first bytes or else by its name.
pub fn is_of_kind(incoming: &Incoming, suffixes: &[&str], magic: &[u8]) -> bool {
    let head = incoming.contents.read(hexcavate_core::Span::new(0, 8)).unwrap_or_default();
    hexcavate_vfs::has_suffix(&incoming.name, suffixes)
        || !magic.is_empty() && head.starts_with(magic)
}

pub fn resize_control() -> Control {
    let sizes = ["0.01", "0.1", "0.125", "0.5", "1", "2", "10", "100"];
    let key = RESIZE.labelled("Size", "For a model that was made in other units than metres");
    let control = key.control_of(sizes.map(|size| Choice::new(size, format!("× {size}"))));
    Control { default: key.default.into(), ..control }
}

/// As in `a, b and 3 more`.
pub fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    let mut names = names.into_iter();
    let first: Vec<_> = names.by_ref().take(12).map(|it| it.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// Adds a warning that ends with `names`, unless there are none.
pub fn warn_of<S: AsRef<str>>(
    warnings: &mut Vec<String>,
    what: &str,
    names: impl IntoIterator<Item = S>,
) {
    let names = listed(names);
    warnings.extend((!names.is_empty()).then(|| format!("{what}: {names}")));
}
