//! Finding the GAF sequences that a model's texture names mean.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hexcavate_core::ta::{Frame, Gaf, Sequence, TextureName};
use hexcavate_core::{Error, ErrorKind, Format, Pixels, Result, limits};
use hexcavate_scene::ta::Texture;
use hexcavate_vfs::Entry;

use super::{listings_around, once_each};
use crate::{Level, Notice};

const PLAYERS: usize = 10;
/// The palette index that Kingdoms leaves out of a texture.
const CLEAR: u8 = 5;

/// The sequences of each texture file that has been looked into, by the file's full path.
#[derive(Default)]
pub(super) struct Indexes(RefCell<HashMap<String, Rc<Gaf>>>);

fn is_logos(file: &Entry) -> bool {
    file.name().eq_ignore_ascii_case("logos.gaf")
}

/// Kingdoms goes by [`CLEAR`], whatever a frame's own key is.
pub(super) fn cut_out_as_kingdoms(frame: &mut Frame) {
    let has_only_its_key = frame.encoding == 0 && frame.subframes == 0;
    if let Pixels::Indexed { indices, opaque, .. } = &mut frame.image.pixels {
        for (&index, opaque) in indices.iter().zip(opaque) {
            *opaque = index != CLEAR && (*opaque || has_only_its_key);
        }
    }
}

impl Indexes {
    /// One answer for each name. The first definition of a name wins, so the search reads no
    /// further than it must.
    pub(super) async fn find(
        &self,
        names: &[TextureName],
        around: &[Entry],
        is_kingdoms: bool,
        notices: &mut Vec<Notice>,
    ) -> Vec<Option<Texture>> {
        let mut wanted: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, texture) in names.iter().enumerate() {
            wanted.entry(texture.name.to_ascii_lowercase()).or_default().push(index);
        }
        let mut found = vec![None; names.len()];
        let mut pixels = 0;
        let listings = listings_around(around, "textures").await;
        let files = || listings.iter().flat_map(|listing| listing.files_of(Format::Gaf));
        let logos_last =
            files().filter(|it| !is_logos(it)).chain(files().filter(|it| is_logos(it)));
        for file in once_each(logos_last) {
            if wanted.is_empty() {
                break;
            }
            if let Err(error) =
                self.search(file, is_kingdoms, &mut wanted, &mut found, &mut pixels).await
            {
                notices.push(Notice::new(Level::Warning, format!("skipped {}", file.blame(error))));
            }
        }
        found
    }

    async fn search(
        &self,
        file: &Entry,
        is_kingdoms: bool,
        wanted: &mut HashMap<String, Vec<usize>>,
        found: &mut [Option<Texture>],
        pixels: &mut u64,
    ) -> Result<()> {
        let Some(gaf) = self.index(file).await? else { return Ok(()) };
        let is_wanted = |it: &&Sequence| wanted.contains_key(&it.name.to_ascii_lowercase());
        let sequences: Vec<_> = gaf.sequences.iter().filter(is_wanted).collect();
        if sequences.is_empty() {
            return Ok(());
        }
        let source = file.contents().await?;
        let mut outcome = Ok(());
        for sequence in sequences {
            let Some(users) = wanted.remove(&sequence.name.to_ascii_lowercase()) else { continue };
            let frames = gaf.frames(&*source, sequence).and_then(|mut frames| {
                frames.iter_mut().filter(|_| is_kingdoms).for_each(cut_out_as_kingdoms);
                let timed = frames.into_iter().zip(&sequence.slots);
                let timed: Vec<_> =
                    timed.map(|(it, slot)| (it.image, slot.duration.into())).collect();
                let sizes = timed.iter().map(|(it, _)| u64::from(it.width * it.height).max(1));
                *pixels += sizes.sum::<u64>() * users.len() as u64;
                if *pixels > limits::PIXELS {
                    let cause = format!(
                        "one model's textures are over the limit of {} pixels",
                        limits::PIXELS
                    );
                    return Err(Error::new(ErrorKind::Limit, cause).at(sequence.span.start));
                }
                Ok(timed)
            });
            match frames {
                Ok(frames) if frames.is_empty() => {}
                Ok(frames) => {
                    let team = (is_kingdoms || is_logos(file)) && frames.len() == PLAYERS;
                    let origin = file.stored_path().to_owned();
                    let texture = Texture { frames, team, origin, span: sequence.span };
                    users.iter().for_each(|&user| found[user] = Some(texture.clone()));
                }
                Err(error) if error.kind() == ErrorKind::Limit => return Err(error),
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        outcome
    }

    /// `None` for an empty file, which is how a mod takes one of the game's away.
    async fn index(&self, file: &Entry) -> Result<Option<Rc<Gaf>>> {
        let path = file.full_path();
        if let Some(gaf) = self.0.borrow().get(&path) {
            return Ok(Some(gaf.clone()));
        }
        let source = file.contents().await?;
        if source.size() == 0 {
            return Ok(None);
        }
        let gaf = Rc::new(Gaf::parse(&*source)?);
        self.0.borrow_mut().insert(path, gaf.clone());
        Ok(Some(gaf))
    }
}
