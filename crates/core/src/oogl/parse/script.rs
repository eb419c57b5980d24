//! gcl scripts. Geometry is taken out of them, and no command is run.

use std::collections::HashMap;

use super::text::{Text, excerpt};
use super::{Context, instances, looks, textures, tree};
use crate::oogl::{Appearance, Document, Expected, Geometry, Inst, Link, Object, Part, Transform};
use crate::{Result, limits};

/// How many of an object's latest appearances, and of its motions that cannot be multiplied
/// together, are kept. Each wraps it in one more level.
const MOST_CHANGES: usize = 8;

enum Command {
    Show {
        object: Object,
        replaces: bool,
    },
    Define(Part),
    Delete(String),
    Move {
        name: String,
        by: Transform,
        is_absolute: bool,
    },
    /// Without a name, it is for everything.
    Restyle(Option<String>, Box<Appearance>),
}

pub(super) fn read(t: &mut Text<'_>, cx: &mut Context) -> Result<Document> {
    let start = t.offset();
    cx.setting.depth += 3 * MOST_CHANGES + 2;
    let mut viewer = Viewer::default();
    commands(t, cx)?.into_iter().for_each(|command| viewer.obey(command));
    let shown = viewer.shown.into_iter().flatten().map(Shown::finish).collect();
    viewer.world.object = Object::new(t.since(start), Geometry::List(shown));
    Ok(Document {
        root: viewer.world.finish(),
        parts: viewer.parts,
        is_script: true,
        ..Document::default()
    })
}

fn commands(t: &mut Text<'_>, cx: &mut Context) -> Result<Vec<Command>> {
    let forms = t.sequence(cx, "commands", |t| t.peek() == Some(b'('), form)?;
    Ok(forms.into_iter().flatten().collect())
}

fn form(t: &mut Text<'_>, cx: &mut Context) -> Result<Vec<Command>> {
    let start = t.offset();
    limits::check_depth(cx.setting.depth, start, "commands")?;
    cx.count_entry(start)?;
    let mut name: &[u8] = &[];
    cx.setting.depth += 1;
    let outcome = t.group("command", |t| {
        t.mark(b'(');
        name = t.word();
        let mut found = Vec::new();
        if t.accept("progn", "several commands") {
            found = commands(t, cx)?;
        } else if !name.is_empty() {
            found.extend(command(t, cx)?);
        }
        skip_arguments(t)?;
        // VTK's exporter never closes its `progn`.
        if t.peek().is_none() && name == b"progn" {
            cx.warn(start, || "the file ends without the ) that closes this progn".to_owned());
            return Ok(found);
        }
        t.close(b')', "command").map(|()| found)
    });
    cx.setting.depth -= 1;
    t.title(start, || excerpt(name, 40));
    outcome
}

#[inline(never)]
fn command(t: &mut Text<'_>, cx: &mut Context) -> Result<Option<Command>> {
    let word = t.word();
    let (meaning, is_named) = match word {
        b"geometry" | b"new-geometry" | b"new-alien" => ("shows an object", true),
        b"read" | b"hdefine" => ("defines a handle", true),
        b"load" => ("reads another file", false),
        b"delete" => ("removes an object", true),
        b"xform" | b"xform-set" => ("places an object", true),
        b"merge-ap" => ("restyles an object", true),
        b"merge-baseap" => ("restyles every object", false),
        b"camera-prop" => ("the object that stands for cameras", false),
        _ => ("not run", false),
    };
    t.keyword(meaning);
    // An argument that is itself a command would have to be run.
    let is_literal = |t: &Text<'_>| !matches!(t.peek(), None | Some(b'(' | b')'));
    let name = if is_named && is_literal(t) { t.name("name")? } else { String::new() };
    if word == b"delete" {
        return Ok(Some(Command::Delete(name)));
    }
    if !is_literal(t) {
        return Ok(None);
    }
    Ok(match word {
        b"geometry" | b"new-geometry" | b"new-alien" => {
            let object = Object { label: Some(name), ..tree::object(t, cx)? };
            Some(Command::Show { object, replaces: word == b"geometry" })
        }
        b"read" => part(t, cx, &name, None)?.map(Command::Define),
        b"hdefine" => {
            let handle = t.name("handle")?;
            part(t, cx, &name, Some(handle))?.map(Command::Define)
        }
        b"load" => {
            let file = tree::reference(t, cx, Expected::Object)?;
            let (span, label) = (file.span, Some(file.name.clone()));
            let object = Object { label, ..Object::new(span, Geometry::Link(Link::File(file))) };
            Some(Command::Show { object, replaces: false })
        }
        b"xform" | b"xform-set" => Some(Command::Move {
            name,
            by: instances::transform(t, cx)?,
            is_absolute: word != b"xform",
        }),
        b"merge-ap" | b"merge-baseap" => {
            let mut appearance = Box::default();
            looks::appearance(t, cx, &mut appearance)?;
            Some(Command::Restyle(is_named.then_some(name), appearance))
        }
        b"camera-prop" => Some(Command::Define(Part::Object(tree::object(t, cx)?))),
        _ => None,
    })
}

fn part(
    t: &mut Text<'_>,
    cx: &mut Context,
    kind: &str,
    handle: Option<String>,
) -> Result<Option<Part>> {
    Ok(Some(match kind {
        "geometry" => {
            let object = tree::object(t, cx)?;
            Part::Object(match (handle, &object.name) {
                (None, _) => object,
                (name, None) => Object { name, ..object },
                (name, Some(_)) => Object { name, ..wrap(object) },
            })
        }
        "transform" => {
            let transform = instances::transform(t, cx)?;
            Part::Transform(Transform { name: handle.or(transform.name), ..transform })
        }
        "appearance" => {
            let mut appearance = Box::<Appearance>::default();
            looks::appearance(t, cx, &mut appearance)?;
            appearance.name = handle.or(appearance.name);
            Part::Appearance(appearance)
        }
        "image" => {
            let mut image = textures::image(t, cx)?;
            image.name = handle.or(image.name);
            Part::Image(image)
        }
        _ => return Ok(None),
    }))
}

/// Steps to the `)` that closes the command, minding quotes, comments and inner commands.
pub(super) fn skip_arguments(t: &mut Text<'_>) -> Result<()> {
    let (mut end, mut depth) = (t.quiet(), 0_usize);
    loop {
        match end.peek() {
            None => break,
            Some(b')') if depth == 0 => break,
            Some(mark @ (b'(' | b')' | ..=b' ')) => {
                depth = depth + usize::from(mark == b'(') - usize::from(mark == b')');
                end.take("", 1, "");
            }
            Some(_) => drop(end.name_until("argument", b"()")?),
        }
    }
    if end.at > t.at {
        t.take("arguments", (end.token_end() - t.offset()) as usize, "");
    }
    Ok(())
}

fn wrap(object: Object) -> Object {
    Object::new(object.span, Geometry::List(vec![object]))
}

/// An object, and what later commands did to it.
#[derive(Default)]
struct Shown {
    object: Object,
    motions: Vec<Transform>,
    appearances: Vec<Appearance>,
}

impl Shown {
    fn finish(self) -> Object {
        let Self { mut object, motions, appearances } = self;
        let label = object.label.take();
        // The latest is innermost, where it wins.
        for appearance in appearances.into_iter().rev().take(MOST_CHANGES) {
            object = Object { appearance: Some(Box::new(appearance)), ..wrap(object) };
        }
        let skipped = motions.len().saturating_sub(MOST_CHANGES);
        for motion in motions.into_iter().skip(skipped) {
            let span = object.span;
            let inst = Inst { child: Some(object), transform: Some(motion), ..Inst::default() };
            object = Object::new(span, Geometry::Inst(Box::new(inst)));
        }
        Object { label, ..object }
    }
}

#[derive(Default)]
struct Viewer {
    world: Shown,
    shown: Vec<Option<Shown>>,
    places: HashMap<String, usize>,
    parts: Vec<Part>,
}

impl Viewer {
    fn find(&mut self, name: &str) -> Option<&mut Shown> {
        self.shown[*self.places.get(name)?].as_mut()
    }

    /// An object that is no longer shown still has its handle.
    fn retire(&mut self, object: Object) {
        self.parts.extend(object.name.is_some().then_some(Part::Object(object)));
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Show { object, replaces } => {
                let name = object.label.clone().unwrap_or_default();
                if let Some(shown) = self.find(&name).filter(|_| replaces) {
                    let earlier = std::mem::replace(&mut shown.object, object);
                    return self.retire(earlier);
                }
                self.places.insert(name, self.shown.len());
                self.shown.push(Some(Shown { object, ..Shown::default() }));
            }
            Command::Define(part) => self.parts.push(part),
            Command::Delete(name) => {
                if let Some(shown) = self.places.remove(&name).and_then(|at| self.shown[at].take())
                {
                    self.retire(shown.object);
                }
            }
            Command::Move { name, mut by, is_absolute } => {
                if by.name.is_some() {
                    self.parts.push(Part::Transform(by.clone()));
                    by.name = None;
                }
                let Some(Shown { motions, .. }) = self.find(&name) else { return };
                if is_absolute {
                    motions.clear();
                }
                match motions.last_mut() {
                    Some(last) if last.link.is_none() && by.link.is_none() => {
                        last.matrix = product(&last.matrix, &by.matrix);
                    }
                    _ => motions.push(by),
                }
            }
            Command::Restyle(name, appearance) => match name.as_deref() {
                None | Some("world" | "World" | "worldgeom" | "g0" | "allgeoms") => {
                    self.world.appearances.push(*appearance);
                }
                Some(name) => {
                    if let Some(shown) = self.find(name) {
                        shown.appearances.push(*appearance);
                    }
                }
            },
        }
    }
}

/// For row vectors: `first`, then `second`.
fn product(first: &[f32; 16], second: &[f32; 16]) -> [f32; 16] {
    std::array::from_fn(|at| (0..4).map(|k| first[at / 4 * 4 + k] * second[k * 4 + at % 4]).sum())
}
