//! `scene.bin` and `tables.bin`. Each class reads its own body in the game, and nothing in the file
//! says how, so a body is taken for what it fits.

use crate::error::warn;
use crate::read::Reader;
use crate::{Encoding, Result, Span, TextEncoding, Warning, limits};

/// A tree of named objects.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// Each comes before its children. The first is the root.
    pub nodes: Vec<Node>,
    /// What is odd about the file.
    pub warnings: Vec<Warning>,
}

/// One object, or a group of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// What the game finds its code by.
    pub class: String,
    /// Its own, mostly in Japanese.
    pub name: String,
    /// An index into [`Tree::nodes`].
    pub parent: Option<u32>,
    /// Where it is, if it is anywhere. A light has only a position.
    pub placement: Option<Placement>,
    /// After a placement: its kind or its manager's name, and perhaps its rail's.
    pub keys: Vec<String>,
    /// A light's, or an ambient colour's.
    pub colour: Option<[u8; 4]>,
    /// Its bytes, with its children's.
    pub span: Span,
}

/// Where a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placement {
    /// In world space.
    pub position: [f32; 3],
    /// In degrees, of which x is applied first.
    pub rotation: [f32; 3],
    /// Along its own axes.
    pub scale: [f32; 3],
}

impl Tree {
    /// Reads a whole file.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        read(&mut Reader::new(bytes))
    }
}

pub(super) fn hash(text: &[u8]) -> u16 {
    text.iter().fold(0, |hash: u16, &byte| hash.wrapping_mul(3).wrapping_add(byte.into()))
}

/// The string at the start of `bytes`, if there is one that could be a name.
pub(super) fn sniff_string(bytes: &[u8]) -> Option<&[u8]> {
    let (len, rest) = bytes.split_first_chunk()?;
    let text = rest.get(..u16::from_be_bytes(*len).into())?;
    (!text.is_empty() && text.iter().all(|&byte| byte >= b' ')).then_some(text)
}

/// Whether a node starts here, by its class's hash.
pub(crate) fn sniff(bytes: &[u8]) -> bool {
    let class = bytes.get(6..).and_then(sniff_string);
    class.is_some_and(|it| it.len() > 3 && it.is_ascii() && bytes[4..6] == hash(it).to_be_bytes())
}

pub(crate) fn read(r: &mut Reader<'_>) -> Result<Tree> {
    let (r, mut tree) = (&mut r.big_endian_shift_jis(), Tree::default());
    read_node(r, &mut tree, None, [0, 0])?;
    r.claim_padding(r.extent());
    Ok(tree)
}

fn string(r: &mut Reader<'_>, name: &'static str) -> Result<String> {
    let len = r.u16("length")?;
    let text = r.padded_str(name, len.into())?;
    // That is, it can be given any length.
    r.trace.amend(|field| field.encoding = Encoding::Terminated(TextEncoding::SHIFT_JIS));
    Ok(text)
}

fn read_node(
    outer: &mut Reader<'_>,
    tree: &mut Tree,
    parent: Option<u32>,
    [depth, place]: [usize; 2],
) -> Result<()> {
    let (start, own) = (outer.offset(), tree.nodes.len());
    limits::check_depth(depth, start, "nodes")?;
    limits::check_entries(own as u64 + 1, start)?;
    let size = outer.quiet().u32("size")?;
    let span = Span::new(start, size.into());
    let outcome = outer.within(span).record("nodes", |r| {
        r.u32("size")?;
        let mut hashed = |name| r.u16("hash").and_then(|_| string(r, name));
        let (class, name) = (hashed("class")?, hashed("name")?);
        tree.nodes.push(Node { class, name, parent, span, ..Node::default() });
        if let Some(count) = child_count(r, &tree.nodes[own].class)? {
            for place in 0..count as usize {
                read_node(r, tree, Some(own as u32), [depth + 1, place])?;
            }
        } else {
            read_body(r, &mut tree.nodes[own])?;
        }
        r.bytes("parameters", r.rest().len()).map(drop)
    });
    if let Some(node) = tree.nodes.get(own) {
        outer.trace.title(Some(place), &node.name);
        outer.means(|| node.class.clone());
    }
    let remain = outer.rest().len();
    match outcome {
        // Its size still leads to the next.
        Err(error) if depth > 0 && tree.nodes.len() > own && size as usize <= remain => {
            if error.kind() == crate::ErrorKind::Limit {
                return Err(error);
            }
            let at = error.offset().unwrap_or(start);
            warn(&mut tree.warnings, at, || format!("a node is cut short: {}", error.cause()));
        }
        outcome => outcome?,
    }
    if size as usize > remain {
        bail!(malformed, start, "size is {size}, and {remain} bytes remain");
    }
    outer.skip(size as usize)
}

fn child_count(r: &mut Reader<'_>, class: &str) -> Result<Option<u32>> {
    if matches!(class, "IdxGroup" | "MarScene") {
        r.u32("index")?;
    } else if !matches!(class, "GroupObj" | "Strategy" | "AmbAry" | "LightAry" | "NameRefGrp")
        && !r.rest().get(4..).is_some_and(sniff)
    {
        return Ok(None);
    }
    r.u32("child_count").map(Some)
}

fn read_placement(r: &mut Reader<'_>) -> Result<Option<Placement>> {
    let (position, rotation) = (r.floats("position")?, r.floats("rotation")?);
    Ok(Some(Placement { position, rotation, scale: r.floats("scale")? }))
}

fn read_body(r: &mut Reader<'_>, node: &mut Node) -> Result<()> {
    let body = r.rest();
    let character = body.get(36..).and_then(sniff_string);
    let is_placed = character.is_some_and(|it| body[38 + it.len()..].starts_with(&[0; 4]));
    match &*node.class {
        "AmbColor" => node.colour = Some(r.colour("colour")?),
        "Light" => {
            let (position, rotation, scale) = (r.floats("position")?, [0.0; 3], [1.0; 3]);
            node.placement = Some(Placement { position, rotation, scale });
            node.colour = Some(r.colour("colour")?);
            r.f32("range")?;
        }
        "CubeGeneralInfo" | "CameraCubeInfo" | "CubeStreamInfo" => {
            node.placement = read_placement(r)?
        }
        _ if is_placed => {
            node.placement = read_placement(r)?;
            string(r, "character")?;
            r.u32("light_count")?;
            while node.keys.len() < 2 && sniff_string(r.rest()).is_some() {
                node.keys.push(string(r, ["key", "rail"][node.keys.len()])?);
            }
        }
        _ if sniff_string(body).is_some() => _ = string(r, "character")?,
        _ => {}
    }
    Ok(())
}
