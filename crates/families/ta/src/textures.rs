//! Finding the GAF sequences that a model's texture names mean.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use hexcavate_core::ta::{Frame, Gaf};
use hexcavate_core::{Error, ErrorKind, Format, Image, Pixels, Result, SortOnKey, Source, limits};
use hexcavate_document::Notice;
use hexcavate_vfs::{Entry, Listing};

use crate::around::{Around, listings_around};
use crate::import::Texture;

const PLAYERS: usize = 10;
/// The palette index that Kingdoms leaves out of a texture.
const CLEAR: u8 = 5;

/// The texture files of one folder, which are read in order and only as far as they must be.
struct Shelf {
    listing: Rc<Listing>,
    known: RefCell<Known>,
}

#[derive(Default)]
struct Known {
    files_read: usize,
    /// By name in lower case: those of ordinary files, and those of team colours.
    sequences: [HashMap<String, Place>; 2],
    /// Why some could not be read, each with its place in the folder.
    failures: Vec<(usize, Error)>,
}

#[derive(Clone)]
struct Place {
    /// Among the folder's texture files.
    file: usize,
    gaf: Rc<Gaf>,
    sequence: usize,
}

fn is_stock_logos(file: &Entry) -> bool {
    file.name().eq_ignore_ascii_case("logos.gaf")
}

/// Whether it is `logos.gaf` under any name. Nearly all that one holds has a frame for each player.
pub fn holds_team_colours(file: &Entry, gaf: &Gaf) -> bool {
    let teams: Vec<_> = gaf.sequences.iter().filter(|it| it.slots.len() == PLAYERS).collect();
    let is_named = |name: &str| name.to_ascii_lowercase().contains("logo");
    is_stock_logos(file)
        || !teams.is_empty() && is_named(file.name())
        || teams.iter().any(|it| it.name.eq_ignore_ascii_case("32xlogos"))
        || teams.len() >= 4 && 4 * teams.len() >= 3 * gaf.sequences.len()
}

impl Shelf {
    fn files(&self) -> &[Entry] {
        self.listing.files_of(Format::Gaf)
    }

    /// Also says how many files the search had to pass.
    async fn find(&self, name: &str, is_team: bool) -> (Option<Place>, usize) {
        loop {
            let found = self.known.borrow().sequences[usize::from(is_team)].get(name).cloned();
            let next = self.known.borrow().files_read;
            match (found, self.files().get(next)) {
                // A later file of team colours may yet replace the game's.
                (Some(found), more) if !is_team || more.is_none() => {
                    return (Some(found.clone()), found.file);
                }
                (_, None) => return (None, next),
                (_, Some(file)) => self.learn(next, read_index(file).await),
            }
        }
    }

    fn learn(&self, file: usize, index: Result<Option<Gaf>>) {
        let known = &mut *self.known.borrow_mut();
        // Another request may have read it meanwhile.
        if known.files_read != file {
            return;
        }
        known.files_read += 1;
        let files = self.files();
        let gaf = match index {
            Ok(Some(gaf)) => Rc::new(gaf),
            Ok(None) => return,
            Err(error) => return known.failures.push((file, files[file].blame(error))),
        };
        let is_team = holds_team_colours(&files[file], &gaf);
        let sequences = &mut known.sequences[usize::from(is_team)];
        for (sequence, it) in gaf.sequences.iter().enumerate() {
            let place = Place { file, gaf: gaf.clone(), sequence };
            let first = sequences.entry(it.name.to_ascii_lowercase()).or_insert(place.clone());
            // A mod's program reads its own file in place of the game's.
            if is_team && first.file != file && is_stock_logos(&files[first.file]) {
                *first = place;
            }
        }
    }
}

/// `None` for an empty file, which is how a mod takes one of the game's away.
async fn read_index(file: &Entry) -> Result<Option<Gaf>> {
    let source = file.contents().await?;
    (source.size() > 0).then(|| Gaf::parse(&*source)).transpose()
}

/// Kingdoms goes by [`CLEAR`], whatever a frame's own key is.
pub fn cut_out_as_kingdoms(frame: &mut Frame) {
    let has_only_its_key = frame.encoding == 0 && frame.subframes == 0;
    if let Pixels::Indexed { indices, opaque, .. } = &mut frame.image.pixels {
        for (&index, opaque) in indices.iter().zip(opaque) {
            *opaque = index != CLEAR && (*opaque || has_only_its_key);
        }
    }
}

impl Around {
    /// One answer for each name. The first definition of a name wins, and team colours come last.
    pub(crate) async fn textures(
        &self,
        names: &[&str],
        is_kingdoms: bool,
        notices: &mut Vec<Notice>,
    ) -> Vec<Option<Texture>> {
        let listings = listings_around(&self.entries(), "textures").await.into_iter();
        let mut shelves = Vec::new();
        for listing in listings.filter(|it| !it.files_of(Format::Gaf).is_empty()) {
            let address = format!("{listing:p}");
            let shelf = async { Shelf { listing, known: RefCell::default() } };
            shelves.push(self.sources.memo(&address, shelf).await);
        }
        let (mut wanted, mut passed) = (Vec::new(), vec![0; shelves.len()]);
        for (user, texture) in names.iter().enumerate() {
            let name = texture.to_ascii_lowercase();
            let searches = [false, true].map(|it| (0..shelves.len()).map(move |shelf| (it, shelf)));
            for (is_team, shelf) in searches.into_iter().flatten() {
                let (found, files) = shelves[shelf].find(&name, is_team).await;
                passed[shelf] = files.max(passed[shelf]);
                if let Some(place) = found {
                    wanted.push((user, shelf, place, is_team));
                    break;
                }
            }
        }
        let mut failures = Vec::new();
        for (shelf, passed) in shelves.iter().zip(passed) {
            let known = shelf.known.borrow();
            failures.extend(
                known.failures.iter().take_while(|it| it.0 < passed).map(|it| it.1.clone()),
            );
        }

        // File by file, so that each is opened once.
        wanted.sort_on_key(|(_, shelf, place, _)| (*shelf, place.file, place.sequence));
        let (mut found, mut pixels) = (vec![None; names.len()], 0);
        for from_one in wanted.chunk_by(|a, b| (a.1, a.2.file) == (b.1, b.2.file)) {
            let file = &shelves[from_one[0].1].files()[from_one[0].2.file];
            let source = file.contents().await;
            for (user, _, place, is_team) in from_one {
                let read =
                    |source: Rc<dyn Source>| decode(place, &*source, is_kingdoms, &mut pixels);
                match source.clone().and_then(read) {
                    Ok(frames) if frames.is_empty() => {}
                    Ok(frames) => {
                        let team = (is_kingdoms || *is_team) && frames.len() == PLAYERS;
                        let origin = file.stored_path().to_owned();
                        let span = place.gaf.sequences[place.sequence].span;
                        found[*user] = Some(Texture { frames, team, origin, span });
                    }
                    Err(error) => {
                        failures.push(file.blame(error.clone()));
                        if error.kind() == ErrorKind::Limit {
                            break;
                        }
                    }
                }
            }
        }
        // An archive's file is also its game's, so one can be met twice.
        let mut told = HashSet::new();
        let failures = failures.into_iter().filter(|it| told.insert(it.file().map(str::to_owned)));
        notices.extend(failures.map(Notice::skipped));
        found
    }
}

/// Each frame with its duration. `pixels` counts those of one model.
fn decode(
    place: &Place,
    source: &dyn Source,
    is_kingdoms: bool,
    pixels: &mut u64,
) -> Result<Vec<(Image, u32)>> {
    let sequence = &place.gaf.sequences[place.sequence];
    let mut frames = place.gaf.frames(source, sequence)?;
    frames.iter_mut().filter(|_| is_kingdoms).for_each(cut_out_as_kingdoms);
    *pixels +=
        frames.iter().map(|it| u64::from(it.image.width * it.image.height).max(1)).sum::<u64>();
    if *pixels > limits::PIXELS {
        let cause = format!("one model's textures are over the limit of {} pixels", limits::PIXELS);
        return Err(Error::new(ErrorKind::Limit, cause).at(sequence.span.start));
    }
    let frames = frames.into_iter().zip(&sequence.slots);
    Ok(frames.map(|(it, slot)| (it.image, slot.duration.into())).collect())
}
