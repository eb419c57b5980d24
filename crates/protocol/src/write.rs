//! Answers the requests that change and save files.

use std::rc::Rc;

use hexcavate_core::{Compression, Error, ErrorKind, Format, Layer, Result, Source, Span};
use hexcavate_document::{Incoming, Purpose, Rewritten, out_of_line};
use hexcavate_engine::{Explorer, edit};
use hexcavate_vfs::{Contents, File, file_name};

use crate::document::editable;
use crate::messages::{
    Change, Download, Editable, Review, Revision, Splice, Spot, Target, WriteReply, WriteRequest,
};
use crate::{Memory, Session, save};

/// Equal bytes between two that differ are cheaper to carry than another splice, up to this many.
const WIDEST_GAP: usize = 3;
/// So many equal bytes show that nothing has moved yet.
const BLOCK: usize = 256;

impl Session {
    pub async fn write(
        &self,
        request: WriteRequest,
        attached: Option<Rc<dyn Source>>,
    ) -> Result<WriteReply> {
        let memory = self.0.borrow().clone();
        let explorer = &memory.explorer;
        let missing = || Error::new(ErrorKind::NotFound, "no file came with the request");
        Ok(match request {
            WriteRequest::Change { source, change } => {
                lay_over(explorer, source, change, attached)?;
                // It may change what was learnt from any file.
                self.0.replace(Rc::new(Memory::new(Explorer(explorer.afresh()))));
                WriteReply::Change(())
            }
            WriteRequest::Spot { path, below } => {
                let spot = explorer.spot(explorer.find(&path).await?, &below, true).await?;
                WriteReply::Spot(described(spot))
            }
            WriteRequest::Fingerprint { source, key } => {
                WriteReply::Fingerprint(explorer.fingerprint(source, &key).await?)
            }
            WriteRequest::Spell { file, span } => {
                let (file, field) = memory.field(file, span.into()).await?;
                WriteReply::Spell(edit::spell(&file, &field)?)
            }
            WriteRequest::Encode { file, span, text } => {
                let path = file.path.clone();
                let (file, field) = memory.field(file, span.into()).await?;
                let mut edited = edit::with_value(&file, &field, &text)?;
                edited.summary = format!("{} = {text}", field.label);
                WriteReply::Encode(revision(explorer, file, path, edited).await?)
            }
            WriteRequest::Mend { path, splice } => {
                let file = explorer.open(&path).await?;
                let edited = edit::edited(&file, &[(splice.span.into(), splice.bytes)])?;
                WriteReply::Mend(revision(explorer, file, path, edited).await?)
            }
            WriteRequest::Move { path, span, by } => {
                let file = explorer.open(&path).await?;
                let edited = edit::moved(&file, span.into(), by)?;
                WriteReply::Move(revision(explorer, file, path, edited).await?)
            }
            WriteRequest::Text { path } => {
                WriteReply::Text(edit::text(&explorer.open(&path).await?)?)
            }
            WriteRequest::Retype { path, text } => {
                let file = explorer.open(&path).await?;
                let edited =
                    Rewritten { summary: "Typed".into(), ..edit::with_text(&file, &text)? };
                WriteReply::Retype(revision(explorer, file, path, edited).await?)
            }
            WriteRequest::Import { path, name, options } => {
                let incoming = Incoming::new(&name, attached.ok_or_else(missing)?);
                let cx = explorer.context(&path, &options, Purpose::Page);
                let edited = explorer.import(&incoming, &cx).await?;
                let file = explorer.open(&path).await?;
                let review = match edited.needs_review {
                    true => Some(review(explorer.review(&file, &edited.bytes, &cx).await?)?),
                    false => None,
                };
                WriteReply::Import(Revision {
                    review,
                    ..revision(explorer, file, path, edited).await?
                })
            }
            WriteRequest::Listing { path } => {
                let cx = explorer.context(&path, &Default::default(), Purpose::Page);
                WriteReply::Listing(explorer.listing(&cx).await?)
            }
            WriteRequest::Ways { keys } => {
                let mut ways = Vec::new();
                for (source, key) in keys {
                    let found = explorer
                        .tree
                        .way_by_key(source, &key)
                        .await
                        .ok()
                        .and_then(|mut it| it.pop());
                    ways.push(match found {
                        Some(entry) => explorer.tree.path_to(&entry).await,
                        None => String::new(),
                    });
                }
                WriteReply::Ways(ways)
            }
            WriteRequest::Offers { names } => WriteReply::Offers(explorer.offers(&names).await?),
            WriteRequest::Outermost { path } => {
                WriteReply::Outermost(save::outermost(explorer, &path).await?)
            }
            WriteRequest::Save { offer } => {
                WriteReply::Save(out_of_line(save::make(&memory, offer, attached)).await?)
            }
            WriteRequest::Piece { after } => WriteReply::Piece(save::piece(&memory, after)?),
            WriteRequest::Checksum => {
                WriteReply::Checksum(save::checksum(&*attached.ok_or_else(missing)?)?)
            }
        })
    }
}

impl Memory {
    async fn field(&self, target: Target, span: Span) -> Result<(File, edit::Slot)> {
        let file = self.explorer.open(&target.path).await?;
        let dissected = self.dissected(Target { layer: Layer::DECODED.into(), ..target }).await?;
        let none = || Error::new(ErrorKind::NotFound, "no field has these bytes");
        Ok((file, dissected.field_at(span).ok_or_else(none)?))
    }
}

fn described(edit::Spot { source, key, name, found, compression }: edit::Spot) -> Spot {
    let editable = |source, key: &str| {
        let (compression, copy_name) =
            (compression.map(|it| it.name().into()), file_name(key).into());
        Editable { source, key: key.into(), compression, copy_name }
    };
    let layers = found.iter().flat_map(|it| it.layers()).skip(1);
    let namesakes = layers.map(|it| editable(it.source(), it.key())).collect();
    let (is_taken, is_folder) = (found.is_some(), found.is_some_and(|it| it.is_folder()));
    Spot { file: editable(source, &key), namesakes, name, is_taken, is_folder }
}

/// The page supplies the bytes that were edited, so that edits outlive any change to the disk.
fn lay_over(
    explorer: &Explorer,
    source: usize,
    change: Change,
    attached: Option<Rc<dyn Source>>,
) -> Result<()> {
    let Change { key, compression, name, is_removed, splices, is_in_place } = change;
    let known = [Compression::Yaz0, Compression::Yay0];
    let compression = known.into_iter().find(|it| Some(it.name()) == compression.as_deref());
    let mut contents = attached.map(|bytes| Contents { bytes, compression, format: None });
    if let Some(contents) = contents.as_mut().filter(|_| !splices.is_empty()) {
        let own = name.as_deref().unwrap_or(file_name(&key));
        let own = if compression.is_some() { Compression::inner_name(own) } else { own };
        let mut bytes = contents.bytes.read_all()?.into_owned();
        contents.format = Some(Format::detect(own, &bytes)?);
        for Splice { span, bytes: new } in splices {
            edit::splice(&mut bytes, span.into(), &new).map_err(|error| error.in_file(&key))?;
        }
        contents.bytes = Rc::new(bytes);
    }
    let is_any = name.is_some() || is_removed || contents.is_some();
    let change = is_any.then_some(hexcavate_vfs::Change { name, is_removed, contents });
    match is_in_place {
        true => explorer.tree.changes().set_in_place(source, &key, change),
        false => explorer.tree.changes().set(source, &key, change),
    }
    Ok(())
}

async fn revision(
    explorer: &Explorer,
    mut file: File,
    mut way: String,
    edited: Rewritten,
) -> Result<Revision> {
    let Rewritten { bytes, elsewhere, beside, summary, warnings, controls, .. } = edited;
    if let Some(other) = elsewhere {
        (way, file) = (explorer.tree.path_to(&other.entry).await, other);
    }
    let splices = file.parse(|before| Ok(difference(before, &bytes)))?;
    let (file, beside) = (editable(&file), beside.into_iter().map(download).collect());
    Ok(Revision { file, way, splices, summary, warnings, controls, beside, review: None })
}

fn download((name, bytes): (String, Vec<u8>)) -> Download {
    Download { name, bytes, notes: Vec::new() }
}

fn review(edit::Review { rows, scenes }: edit::Review) -> Result<Review> {
    let named = ["Now", "After"].into_iter().zip(scenes).filter_map(|it| Some((it.0, it.1?)));
    let views = named.map(|(name, scene)| Ok(download((name.into(), scene.to_bytes()?))));
    Ok(Review {
        rows: rows.into_iter().map(Into::into).collect(),
        views: views.collect::<Result<_>>()?,
    })
}

fn difference(before: &[u8], after: &[u8]) -> Vec<Splice> {
    let splice = |start: usize, end: usize, new_end: usize| Splice {
        span: Span::between(start as u64, end as u64).into(),
        bytes: after[start..new_end].to_vec(),
    };
    let (mut aligned, mut rest) = (before.len(), None);
    if before.len() != after.len() {
        let same = |a: &(&u8, &u8)| a.0 == a.1;
        let head = before.iter().zip(after).take_while(same).count();
        let tail =
            before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(same).count();
        // A header may give the new size, long before the place where the rest moves.
        let blocks = before[..before.len() - tail]
            .chunks_exact(BLOCK)
            .zip(after[..after.len() - tail].chunks_exact(BLOCK));
        let last_same =
            blocks.enumerate().rfind(|(_, (a, b))| a == b).map_or(0, |it| (it.0 + 1) * BLOCK);
        aligned = head.max(last_same);
        rest = Some(splice(aligned, before.len() - tail, after.len() - tail));
    }
    let mut runs = Vec::<(usize, usize)>::new();
    for at in (0..aligned).filter(|&at| before[at] != after[at]) {
        // A new picture differs here and there throughout.
        let gap = WIDEST_GAP + runs.len();
        match runs.last_mut() {
            Some(last) if at - last.1 <= gap => last.1 = at + 1,
            _ => runs.push((at, at + 1)),
        }
    }
    runs.into_iter().map(|(start, end)| splice(start, end, end)).chain(rest).collect()
}
