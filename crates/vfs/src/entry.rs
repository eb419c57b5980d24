use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use futures_util::future::try_join_all;
use hexcavate_core::{
    Compression, Error, ErrorKind, Format, Layer, Result, SortOnKey, Source, limits,
};

use crate::cache::BlockCache;
use crate::decompressed::{Decompressed, Recent};
use crate::file::{Blamed, File};
use crate::host::{HostFile, HostFolder, HostKind, Pending};
use crate::listing::{Listing, safe_names};
use crate::mounted::Mounted;
use crate::{Changes, Contents, Rules, cue_sheets, disc, join};

/// A file or folder. A file that is an archive can be listed like a folder.
#[derive(Clone)]
pub struct Entry(Rc<Node>);

struct Node {
    name: String,
    /// Where it is stored, from the top of its mount, with archives spelled out.
    stored_path: String,
    key: String,
    place: Place,
    kind: Kind,
    size: Cell<Option<u64>>,
    /// Its Yaz0 or Yay0 stream, once opening it has found one.
    stream: RefCell<Option<Layer>>,
    own_listing: Kept,
    listing: Kept,
    /// The files beside a cue sheet.
    neighbours: OnceCell<Rc<Listing>>,
}

/// A listing, and the generation of the changes that it shows.
#[derive(Default)]
struct Kept(RefCell<Option<(u64, Rc<Listing>)>>);

impl Kept {
    fn get(&self, generation: u64) -> Option<Rc<Listing>> {
        self.0.borrow().clone().filter(|kept| kept.0 == generation).map(|kept| kept.1)
    }

    /// Of two that were made at once, the first stays.
    fn keep(&self, generation: u64, listing: Rc<Listing>) -> Rc<Listing> {
        let listing = self.get(generation).unwrap_or(listing);
        self.0.replace(Some((generation, listing.clone())));
        listing
    }
}

/// What neighbours have in common.
#[derive(Clone)]
pub(crate) struct Place {
    /// The mount's name, which starts the paths in messages.
    pub(crate) mount: Rc<str>,
    /// The mount's place among those that the tree was given.
    pub(crate) source: usize,
    pub(crate) cache: Rc<BlockCache>,
    pub(crate) decompressed: Rc<Recent>,
    pub(crate) rules: Rc<Rules>,
    pub(crate) changes: Rc<Changes>,
    /// The stored path of the archive that this lies in.
    pub(crate) archive: Option<Rc<str>>,
    pub(crate) nesting: usize,
    /// Of the disc that this lies on. It is set once the disc's top is listed.
    pub(crate) game_code: Rc<OnceCell<String>>,
}

#[derive(Clone)]
pub(crate) enum Kind {
    HostFolder(Rc<dyn HostFolder>),
    HostFile(Rc<dyn HostFile>),
    Member(Rc<Mounted>, usize),
    /// Folders of one name, of which the first wins.
    Merged(Vec<Entry>),
    /// It is only among the changes.
    Added {
        is_folder: bool,
    },
}

impl Entry {
    /// At the top of a mount.
    pub(crate) fn top(name: &str, place: Place, kind: Kind) -> Self {
        Self::new(name.to_owned(), String::new(), String::new(), place, kind)
    }

    fn new(name: String, stored_path: String, key: String, place: Place, kind: Kind) -> Self {
        let size = Cell::new(match &kind {
            Kind::HostFile(file) => file.known_size(),
            Kind::Member(mounted, index) => Some(mounted.member(*index).size),
            Kind::HostFolder(_) | Kind::Merged(_) | Kind::Added { .. } => Some(0),
        });
        let (stream, own_listing, listing, neighbours) = Default::default();
        Self(Rc::new(Node {
            name,
            stored_path,
            key,
            place,
            kind,
            size,
            stream,
            own_listing,
            listing,
            neighbours,
        }))
    }

    /// The same file at the top of a mount, where it has no name in paths.
    pub(crate) fn as_root(&self) -> Self {
        let place = Place { mount: self.full_path().into(), ..self.0.place.clone() };
        let root = Self::top("", place, self.0.kind.clone());
        if let Some(neighbours) = self.neighbours() {
            root.set_neighbours(neighbours.clone());
        }
        root
    }

    pub(crate) fn neighbours(&self) -> Option<&Rc<Listing>> {
        self.0.neighbours.get()
    }

    /// The first folder to list it is the one that it is stored in.
    pub(crate) fn set_neighbours(&self, neighbours: Rc<Listing>) {
        self.0.neighbours.get_or_init(|| neighbours);
    }

    /// One folder that shows all of `folders`, which must not be empty.
    pub(crate) fn merged(folders: Vec<Entry>) -> Self {
        let Node { name, stored_path, key, place, .. } = &*folders[0].0;
        match folders.len() {
            1 => folders[0].clone(),
            _ => Self::new(
                name.clone(),
                stored_path.clone(),
                key.clone(),
                place.clone(),
                Kind::Merged(folders),
            ),
        }
    }

    /// The root of one mount as a folder of this name, which holds nothing of the others.
    pub(crate) fn alone_as(&self, name: &str) -> Self {
        let kind = Kind::Merged(vec![self.clone()]);
        Self::top(name, self.0.place.clone(), kind)
    }

    pub(crate) fn renamed(&self, parent: &Self, name: String) -> Self {
        let Node { key, place, kind, .. } = &*self.0;
        let stored_path = join(parent.stored_path(), &name);
        Self::new(name, stored_path, key.clone(), place.clone(), kind.clone())
    }

    /// The stored folders that it shows as one, the winner first; or else itself.
    pub fn layers(&self) -> Vec<Self> {
        match &self.0.kind {
            Kind::Merged(folders) => folders.iter().flat_map(Self::layers).collect(),
            _ => vec![self.clone()],
        }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Safe as one component of a path: never empty, `.` or `..`, and free of slashes.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The path that leads to this very copy, through the archive that holds it.
    pub fn stored_path(&self) -> &str {
        &self.0.stored_path
    }

    /// Its stored path before anything was renamed.
    pub fn key(&self) -> &str {
        &self.0.key
    }

    pub(crate) fn changes(&self) -> &Changes {
        &self.0.place.changes
    }

    pub fn is_added(&self) -> bool {
        matches!(self.0.kind, Kind::Added { .. })
    }

    /// Its index among the members of the archive that stores it, and its name there.
    pub fn member(&self) -> Option<(usize, &str)> {
        let Kind::Member(mounted, index) = &self.0.kind else { return None };
        Some((*index, &mounted.member(*index).name))
    }

    /// The path to show in messages.
    pub fn full_path(&self) -> String {
        join(&self.0.place.mount, self.stored_path())
    }

    /// The name of the mount that this comes from.
    pub fn mount(&self) -> &str {
        &self.0.place.mount
    }

    /// The index of the mount that this comes from.
    pub fn source(&self) -> usize {
        self.0.place.source
    }

    /// The stored path of the archive that supplies this; `None` if it is loose.
    pub fn archive(&self) -> Option<&str> {
        self.0.place.archive.as_deref()
    }

    pub fn is_folder(&self) -> bool {
        match &self.0.kind {
            Kind::HostFolder(_) | Kind::Merged(_) => true,
            Kind::HostFile(_) => false,
            Kind::Added { is_folder } => *is_folder,
            Kind::Member(mounted, index) => mounted.member(*index).is_folder(),
        }
    }

    /// The id of the game that it is known to be of, without reading it.
    pub fn game(&self) -> Option<&'static str> {
        let Place { rules, game_code, .. } = &self.0.place;
        (rules.game_of)(game_code.get().map(String::as_str), &self.full_path())
    }

    /// The date that its archive records.
    pub fn modified(&self) -> Option<u64> {
        let Kind::Member(mounted, index) = &self.0.kind else { return None };
        mounted.member(*index).modified.map(u64::from)
    }

    pub(crate) fn beats(&self, upper: &Self) -> bool {
        self.0.place.rules.merges.iter().any(|rule| rule.beats(self, upper))
    }

    /// The size as stored, if it is known without opening the file.
    pub fn known_size(&self) -> Option<u64> {
        self.replacement().map(|it| it.bytes.size()).or(self.0.size.get())
    }

    pub async fn size(&self) -> Result<u64> {
        match self.known_size() {
            Some(size) => Ok(size),
            None => Ok(self.contents().await?.size()),
        }
    }

    fn replacement(&self) -> Option<Contents> {
        self.change()?.contents.filter(|_| !self.is_folder())
    }

    /// The file's bytes, as they would be extracted: a Yaz0 or Yay0 stream stays one, unless it
    /// has been edited. An archive's are without the changes to its members.
    pub async fn contents(&self) -> Result<Rc<dyn Source>> {
        match self.replacement() {
            Some(replacement) => Ok(replacement.bytes),
            None => self.original().await,
        }
    }

    /// Its bytes in the source.
    pub async fn original(&self) -> Result<Rc<dyn Source>> {
        let source = match &self.0.kind {
            Kind::Member(mounted, index) if !self.is_folder() => return mounted.contents(*index),
            Kind::HostFile(file) => file.open().await.map_err(|error| self.blame(error))?,
            Kind::Added { is_folder: false } => {
                return Err(self.blame(Error::new(ErrorKind::NotFound, "the source lacks this")));
            }
            _ => return Err(self.blame(Error::new(ErrorKind::Unsupported, "this is a folder"))),
        };
        self.0.size.set(Some(source.size()));
        Ok(Blamed::on(self.full_path(), None, self.0.place.cache.wrap(source)))
    }

    /// Opens the file and recognises its format, looking through any Yaz0 or Yay0 around it.
    // Boxed and out of line, or each crate that awaits it would hold a copy.
    #[inline(never)]
    pub fn open(&self) -> Pending<'_, File> {
        Box::pin(async move {
            let replacement = self.replacement();
            let saved_under = replacement.as_ref().and_then(|it| it.compression);
            if let Some(Contents { format: Some(format), compression, bytes }) = replacement {
                (self.0.place.rules.prepare)(format).await?;
                return Ok(File { entry: self.clone(), format, compression, contents: bytes });
            }
            let (mut name, mut contents) = (self.name(), self.contents().await?);
            if saved_under.is_some() && Compression::of(Format::detect(name, &*contents)?).is_none()
            {
                name = Compression::inner_name(name);
            }
            let mut outermost = None;
            self.0.stream.take();
            for _ in 0..=limits::NESTING {
                let format = Format::detect(name, &*contents)?;
                (self.0.place.rules.prepare)(format).await?;
                let Some(compression) = Compression::of(format) else {
                    return Ok(File {
                        entry: self.clone(),
                        format,
                        compression: outermost.or(saved_under),
                        contents,
                    });
                };
                if outermost.is_none() {
                    outermost = Some(compression);
                    self.0.stream.replace(Some(compression.stored_layer(contents.clone())));
                }
                // Offsets in the stream's faults must not pass for offsets in the decoded bytes.
                let stream = format!("{} ({} stream)", self.full_path(), compression.name());
                let decoded = Decompressed::open(compression, contents, &self.0.place.decompressed);
                let decoded = decoded.map_err(|error| error.in_file(&stream))?;
                (name, contents) =
                    (Compression::inner_name(name), Blamed::on(stream, None, decoded));
            }
            let cause = format!("compression nests deeper than the limit of {}", limits::NESTING);
            Err(self.blame(Error::new(ErrorKind::Limit, cause)))
        })
    }

    /// The bytes as stored, if those differ from what [`open`](Self::open) gives. It knows of Yaz0
    /// or Yay0 only after that was called, whether or not it failed.
    pub fn packed_layer(&self) -> Option<Layer> {
        if self.replacement().is_some_and(|it| it.format.is_some()) {
            return None;
        }
        self.0.stream.borrow().clone().or_else(|| match &self.0.kind {
            _ if self.replacement().is_some() => None,
            Kind::Member(mounted, index) => mounted.stored_layer(*index),
            _ => None,
        })
    }

    /// Makes `error` name this file, unless it names one already.
    pub fn blame(&self, error: Error) -> Error {
        error.in_file(&self.full_path())
    }

    /// What the folder or archive holds. A game's folder also shows what its archives hold.
    pub fn list(&self) -> Pending<'_, Rc<Listing>> {
        Box::pin(async move {
            let generation = self.changes().generation.get();
            if let Some(listing) = self.0.listing.get(generation) {
                return Ok(listing);
            }
            let listing = match &self.0.kind {
                Kind::HostFolder(_) => self.as_its_game_sees(self.list_own().await?).await?,
                Kind::Merged(folders) => {
                    Rc::new(Listing::merge(&try_join_all(folders.iter().map(Self::list)).await?))
                }
                _ => match self.list_own().await? {
                    own if own.is_on_cd => self.as_its_game_sees(own).await?,
                    own => own,
                },
            };
            Ok(self.0.listing.keep(generation, listing))
        })
    }

    async fn as_its_game_sees(&self, own: Rc<Listing>) -> Result<Rc<Listing>> {
        match self.0.place.rules.merges.iter().find_map(|rule| rule.merge(self.name(), &own)) {
            Some(merged) => merged.await.map(Rc::new),
            None => Ok(own.clone()),
        }
    }

    /// Like [`list`](Self::list), but leaving out what a game folder's archives add to it.
    #[inline(never)]
    pub fn list_own(&self) -> Pending<'_, Rc<Listing>> {
        Box::pin(async move {
            let generation = self.changes().generation.get();
            if let Some(listing) = self.0.own_listing.get(generation) {
                return Ok(listing);
            }
            let mut place = self.0.place.clone();
            let mut listing = match &self.0.kind {
                Kind::HostFolder(folder) => self.list_host(&**folder, &mut place).await?,
                Kind::Member(mounted, index) if self.is_folder() => {
                    mounted.list(self, Some(*index))
                }
                Kind::Merged(folders) => {
                    let mut layers = Vec::new();
                    for folder in folders {
                        layers.push(Box::pin(folder.list_own()).await?);
                    }
                    Listing::merge(&layers)
                }
                Kind::Added { is_folder: true } => Listing::default(),
                _ => self.mount_archive(&mut place).await?,
            };
            if !matches!(self.0.kind, Kind::Merged(_)) && self.has_changes_inside() {
                listing = self.with_changes(listing, &place);
            }
            cue_sheets::link_cue_sheets(&listing);
            if let Some(system) =
                listing.find("sys").filter(|_| !matches!(self.0.kind, Kind::Merged(_)))
                && let Some(code) = Box::pin(disc::game_code(&system.entry)).await
            {
                system.entry.0.place.game_code.get_or_init(|| code);
            }
            Ok(self.0.own_listing.keep(generation, Rc::new(listing)))
        })
    }

    async fn list_host(&self, folder: &dyn HostFolder, place: &mut Place) -> Result<Listing> {
        let mut found = folder.list().await.map_err(|error| self.blame(error))?;
        disc::lift_partition(&mut found).await;
        // Hosts list in any order, and the game goes by upper-cased names.
        found.sort_on_key(|entry| (entry.name.to_ascii_uppercase(), entry.name.clone()));
        let names = safe_names(found.iter().map(|entry| entry.name.as_str()));
        let mut warnings = Vec::new();
        if names.iter().any(|name| name.eq_ignore_ascii_case("sys")) {
            place.game_code = Rc::default();
        }
        let listing = Listing::new(names.into_iter().zip(found).filter_map(|(name, entry)| {
            let kind = match entry.kind {
                HostKind::Folder(folder) => Kind::HostFolder(folder),
                HostKind::File(file) => Kind::HostFile(file),
                HostKind::Skipped(cause) => {
                    warnings.push(format!("skipped {}: {cause}", join(&self.full_path(), &name)));
                    return None;
                }
            };
            Some(self.child(name, place.clone(), kind))
        }));
        Ok(listing.about(Vec::new(), warnings))
    }

    pub(crate) fn child(&self, name: String, place: Place, kind: Kind) -> Self {
        let [stored_path, key] = [self.stored_path(), self.key()].map(|own| join(own, &name));
        Self::new(name, stored_path, key, place, kind)
    }

    async fn mount_archive(&self, place: &mut Place) -> Result<Listing> {
        let file = self.open().await?;
        let nesting = self.0.place.nesting + 1;
        if nesting > limits::NESTING && file.format.is_archive() {
            let cause = format!("archives nest deeper than the limit of {}", limits::NESTING);
            return Err(self.blame(Error::new(ErrorKind::Limit, cause)));
        }
        let (archive, holder) = if file.format == Format::Cue {
            let (cue, image) = cue_sheets::follow(&file)?;
            (cue.open(image.contents().await?), image)
        } else {
            (file.format.open_archive(file.contents), self.clone())
        };
        let archive = archive.map_err(|error| holder.blame(error))?;
        let path = holder.full_path();
        let warnings = archive.warnings.iter().map(|warning| format!("{path} {warning}")).collect();
        let kinds = vec![(file.format, archive.version)];
        // A disc at the top of its mount has no path, and its files pass for loose ones.
        let own_path = Some(self.stored_path()).filter(|path| !path.is_empty());
        (place.archive, place.nesting) = (own_path.map(Rc::from), nesting);
        if file.format.is_disc() {
            place.game_code = Rc::default();
        }
        let listing = Mounted::new(archive, path, place.clone(), cue_sheets::is_cd(file.format))
            .list(self, None);
        Ok(listing.about(kinds, warnings))
    }
}
